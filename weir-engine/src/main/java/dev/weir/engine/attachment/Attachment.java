package dev.weir.engine.attachment;

import dev.weir.engine.core.Partition;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.Channels;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.session.SessionStream;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Messages;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection's hold on a session. Once another has replaced it, nothing that it writes is taken. Thread-safe. */
public final class Attachment {
    /** If the partition leaves and returns, the session may have had other connections meanwhile. */
    private final LoadedPartition loaded;

    private final CompletableFuture<Boolean> detached = new CompletableFuture<>();
    private final Map<Calls.Accepted, Attachment> attached;
    private final Calls.Accepted call;
    private final AttachmentRecord record;
    private final Holder holder;

    /** The connection. It is told on any thread, perhaps under a lock, so it only hands off. */
    public interface Holder {
        void replaced();

        /** Another connection wanted the session, which suggests that this one is dead. */
        void contested();

        /** The partition has closed, which detaches everything. */
        void stranded();
    }

    /** A write came from a connection that no longer has the session. */
    public static final class Fenced extends RuntimeException {
        Fenced() {
            super("Another connection has the session", null, false, false);
        }
    }

    Attachment(
            LoadedPartition loaded,
            Map<Calls.Accepted, Attachment> attached,
            Calls.Accepted call,
            AttachmentRecord record,
            Holder holder) {
        this.loaded = loaded;
        this.attached = attached;
        this.call = call;
        this.record = record;
        this.holder = holder;
    }

    public Calls.Accepted call() {
        return call;
    }

    public AttachmentRecord record() {
        return record;
    }

    Holder holder() {
        return holder;
    }

    /** False from the start for the retry of an attempt whose attachment is over. */
    public boolean isCurrent() {
        return equals(attached.get(call));
    }

    public void detach() {
        attached.remove(call, this);
        detached.complete(true);
    }

    void endWithPartitionLocked() {
        loaded.partition().whileOpen(detached, _ -> {
            attached.remove(call, this);
            holder.stranded();
        });
    }

    /** Gives every stream that has been remembered. Earlier attachments can add none any more. */
    public CompletableFuture<List<SessionStream>> streams() {
        Partition partition = loaded.partition();
        return partition
                .submit(() -> true)
                .thenApplyAsync(_ -> SessionStreams.load(partition.store(), call), partition::runInBackground);
    }

    /** Remembers outputs, before the client is told of them. */
    public CompletableFuture<Boolean> remember(List<SessionStream> outputs) {
        return change(() -> {
            loaded.partition().requireRoomLocked();
            SessionStreams.storeLocked(loaded.partition(), call, outputs);
            return true;
        });
    }

    /**
     * Appends to an input that is open, remembers the streams nested in the items, and ends it if there is an ending.
     * With no items it can end an output too. Gives the head that the stream then has.
     */
    public CompletableFuture<StreamHead> write(
            int number, List<Messages> items, List<SessionStream> nested, @Nullable Ending ending) {
        return change(() -> Channels.changeLocked(loaded, call.stream(number), stream -> {
            if (Channels.appendLocked(stream, items, ending)) {
                SessionStreams.storeLocked(loaded.partition(), call, nested);
            }
        }));
    }

    /** See {@link Calls#abandon}. */
    public CompletableFuture<Boolean> abandon(List<Integer> inputs) {
        return change(() -> Calls.abandonLocked(loaded, call, inputs));
    }

    private <T> CompletableFuture<T> change(Supplier<T> change) {

        return loaded.partition().submit(() -> {
            if (!isCurrent()) {
                throw new Fenced();
            }
            return change.get();
        });
    }
}
