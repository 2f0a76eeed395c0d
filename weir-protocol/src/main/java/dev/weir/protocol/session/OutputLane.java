package dev.weir.protocol.session;

import dev.weir.api.Binary;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.Runs;
import dev.weir.schema.Binding;
import dev.weir.schema.SchemaType;
import dev.weir.schema.tagged.PlainBinary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One output on one connection, from its cursor to its ending. */
final class OutputLane {
    final SessionStream stream;
    private final Outputs outputs;
    private final SessionLink link;
    private final ChannelTable table;
    private final Binding element;
    private final boolean endingDelivered;
    private final Offset resumedAt;
    private long position;
    private Runs runs = Runs.NONE;
    private State state = State.UNSEEN;

    private enum State {
        /** It was mapped by a resume, and the value that holds it has yet to be sent again. */
        UNSEEN,
        SENDING,
        CANCELLING,
        ENDED
    }

    OutputLane(Outputs outputs, SessionStream stream, Tokens.@Nullable Cursor cursor) {
        this.stream = stream;
        this.outputs = outputs;
        this.link = outputs.link;
        this.table = outputs.table;
        this.element = outputs.values.elementOf(stream);
        this.resumedAt = cursor == null ? Offset.START : cursor.offset();
        this.position = resumedAt.position();
        this.endingDelivered = cursor != null && cursor.terminal();
    }

    void start() {
        if (state != State.UNSEEN) {
            return;
        }
        state = State.SENDING;
        startDelivered();
        if (endingDelivered) {
            end(null);
        } else {
            awaitMore();
        }
    }

    /** Starts the outputs in the items before the cursor, which are not sent again. */
    private void startDelivered() {
        if (element.hasStreams()) {
            outputs.within(stream.number()).stream()
                    .filter(inner -> inner.stream.position() < position)
                    .forEach(OutputLane::start);
        }
    }

    private void awaitMore() {
        link.awaitBeyond(stream.number(), element.isByte(), position, extent -> outputs.offer(this));
    }

    boolean isSending() {
        return state == State.SENDING;
    }

    boolean isCancelling() {
        return state == State.CANCELLING;
    }

    void sendPage(Runnable done) {
        link.read(stream.number(), element.isByte(), position, page -> {
            runs = page.runs();
            if (state != State.SENDING) {
                done.run();
            } else if (element.isByte()) {
                sendBytes(page);
                after(page, done);
            } else {
                sendItems(page, done);
            }
        });
    }

    private void sendBytes(Page page) {
        byte[] body = page.body();
        for (int from = 0; from < body.length; from += SessionLimits.PACKED_BYTES_MAX) {
            int to = Math.min(body.length, from + SessionLimits.PACKED_BYTES_MAX);
            long sequence = position;
            position += to - from;
            link.send(new ServerMessage.OutputBytes(
                    channel(),
                    sequence,
                    cursor(false),
                    to - from == body.length ? body : Arrays.copyOfRange(body, from, to)));
        }
    }

    private void sendItems(Page page, Runnable done) {
        Messages items = JsonBatch.splitPage(page.body());
        List<List<SessionStream>> nested = new ArrayList<>(items.count());
        List<SessionStream> fresh = new ArrayList<>();
        SessionException refusal = null;
        try {
            for (int i = 0; i < items.count(); i++) {
                List<SessionStream> inner = outputs.values.streamsIn(
                        element, items.data(), items.start(i), items.length(i), stream.number(), position + i);
                fresh.addAll(table.learn(inner));
                nested.add(inner);
            }
        } catch (SessionException e) {
            refusal = e;
        }
        SessionException afterThose = refusal;
        Runnable send = () -> {
            SessionException failure = afterThose;
            try {
                for (int i = 0; i < nested.size() && state == State.SENDING; i++) {
                    sendItem(items.data(), items.start(i), items.length(i), nested.get(i));
                }
            } catch (SessionException e) {
                failure = e;
            }
            if (failure != null) {
                cancel(SessionValues.unsendable(failure));
            }
            after(page, done);
        };
        if (fresh.isEmpty()) {
            send.run();
        } else {
            link.remember(fresh, send);
        }
    }

    private void sendItem(byte[] plain, int offset, int length, List<SessionStream> nested) {
        if (element.type() instanceof SchemaType.BinaryType) {
            Binary item = SessionValues.checked(() -> PlainBinary.fromPlain(plain, offset, length));
            link.send(new ServerMessage.OutputBinary(
                    channel(),
                    position++,
                    cursor(false),
                    item.bytes(),
                    item.mimeType().orElse(null)));
        } else {
            byte[] value = SessionValues.toSend(element, plain, offset, length, table::tokenOf);
            link.send(new ServerMessage.OutputItem(channel(), position++, cursor(false), outputs.map(nested), value));
            outputs.start(nested);
        }
    }

    private void after(Page page, Runnable done) {
        if (state == State.SENDING) {
            if (page.ending() != null) {
                end(outcomeOf(page.ending()));
            } else if (page.upToDate()) {
                awaitMore();
            } else {
                outputs.offer(this);
            }
        }
        done.run();
    }

    private ServerMessage.Outcome outcomeOf(Ending ending) {
        return switch (ending.kind()) {
            case COMPLETED -> new ServerMessage.Completed();
            case CANCELLED -> new ServerMessage.Cancelled(CancelReason.CANCELLED);
            case FAILED ->
                new ServerMessage.Failure(
                        ending.code().equals(Ending.RESOURCE_EXHAUSTED)
                                ? ErrorCode.RESOURCE_EXHAUSTED
                                : ErrorCode.PRODUCER_ERROR,
                        ending.describe(link.isAdmin()));
        };
    }

    /** Stops the producer, and ends the stream here without the items that have not been sent. */
    void cancel(ServerMessage.Outcome outcome) {
        if (state == State.UNSEEN || state == State.SENDING) {
            startDelivered();
            state = State.CANCELLING;
            link.write(stream.number(), List.of(), List.of(), Ending.CANCELLED, extent -> {
                end(endingDelivered ? null : outcome);
                outputs.discardFrom(stream, position);
            });
        }
    }

    private void end(ServerMessage.@Nullable Outcome outcome) {
        state = State.ENDED;
        if (outcome != null) {
            link.send(new ServerMessage.OutputEnd(channel(), position, cursor(true), outcome));
        }
        link.release(stream.number());
        if (element.hasStreams()) {
            // The items that hold these will never be sent, but the client has their channels.
            outputs.within(stream.number()).stream()
                    .filter(inner -> inner.state == State.UNSEEN)
                    .forEach(inner -> inner.cancel(new ServerMessage.Cancelled(CancelReason.CONSUMER_DROP)));
        }
        outputs.ended();
    }

    private long channel() {
        return table.channelOf(stream.number());
    }

    /** The stream's runs are known only once a page has been read. */
    private String cursor(boolean terminal) {
        Offset offset = position == resumedAt.position() ? resumedAt : runs.offsetAt(position);
        return table.cursor(stream.number(), offset, terminal);
    }
}
