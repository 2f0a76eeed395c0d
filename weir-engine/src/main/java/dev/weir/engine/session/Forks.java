package dev.weir.engine.session;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.access.Address;
import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.access.Lease;
import dev.weir.engine.access.StreamStatus;
import dev.weir.engine.agent.AgentCopy;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.fork.Cut;
import dev.weir.engine.fork.ForkReplay;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.stream.ForkReference;
import dev.weir.engine.stream.MessageBorders;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Forks of sessions. A rehearsal finds the cut; then one commit stores a new agent with the journal up to there and
 * streams that point at the origin's items. From there on the copy is an agent like any other, recovering from a crash.
 */
public final class Forks {
    private static final Codec<List<Owner>> FAMILY =
            new Codec<>((out, forks) -> out.list(forks, Owner::write), in -> in.list(Owner::read));

    private final Partitions partitions;
    private final ForkAdmission admission;

    public Forks(Partitions partitions, ForkAdmission admission) {
        this.partitions = partitions;
        this.admission = admission;
    }

    /** Creates the fork, unless exactly this request has created it before. */
    public CompletableFuture<StreamStatus> ensure(ForkRequest request) {
        LoadedPartition loaded = partitions.of(request.target().home());
        Messages messages = request.opening()
                .messagesFor(request.target().contentType(), loaded.streams().limits());
        return new Making(loaded, request, messages, request.digest(messages)).start();
    }

    /** The source as it was when the cut was chosen. */
    private record Source(
            AgentRecord agent,
            SessionRecord session,
            StreamId stream,
            Map<StreamRef, StreamHead> heads,
            ForkPoint point) {}

    /** What the copy takes over, apart from the forked session's own streams. */
    private record Heritage(Cut cut, Map<StreamRef, StreamHead> otherHeads, Entry.@Nullable Invoked queuedCall) {}

    /** One request on its way. Between its steps the lock is released, so the last checks again what the first did. */
    private final class Making {
        private final LoadedPartition loaded;
        private final Partition partition;
        private final ForkRequest request;
        private final SessionName name;
        private final @Nullable Messages messages;
        private final byte[] digest;

        Making(LoadedPartition loaded, ForkRequest request, @Nullable Messages messages, byte[] digest) {
            this.loaded = loaded;
            this.partition = loaded.partition();
            this.request = request;
            this.name = request.target().session();
            this.messages = messages;
            this.digest = digest;
        }

        CompletableFuture<StreamStatus> start() {
            return partition
                    .<Supplier<CompletableFuture<StreamStatus>>>submit(() -> {
                        StreamStatus earlier = earlier();
                        if (earlier != null) {
                            return () -> CompletableFuture.completedFuture(earlier);
                        }
                        Source source = source();
                        return () -> copyUnlessRemoved(source);
                    })
                    .thenComposeAsync(Supplier::get, partition::runInBackground);
        }

        private @Nullable StreamStatus earlier() {
            Session fork = Session.find(loaded, name.key());
            if (fork == null) {
                return null;
            }
            Address.Located slot = request.target().in(fork.openTo(name).requireKept());
            if (!Arrays.equals(digest, fork.record().request())
                    || !request.point().fits(slot.stream().head().runs())
                    || slot.stream().head().deleted()) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT,
                        "The fork was made by a different request, or its slot was deleted. Use a new fork name.");
            }
            return StreamStatus.of(slot, false);
        }

        private Source source() {
            Session session = Session.require(loaded, request.source()).requireKept();
            Stream stream = session.slot(request.target().slot().index());
            AgentRecord agent = loaded.agents().recordOf(session.owner());
            // The outcome counts even where it has no URL, since the copy's body may still write it.
            Map<StreamRef, StreamHead> heads = new LinkedHashMap<>();
            session.slots().forEach(slot -> heads.put(slot.id().ref(), slot.head()));
            heads.put(session.stream(0).id().ref(), session.stream(0).head());
            admission.requireRoom(family(session.record()).size());
            if (stream.head().deleted()) {
                throw new Refusal(Refusal.Reason.CONFLICT, "The source slot was deleted, so it cannot be forked.");
            }
            ForkPoint point =
                    request.point().within(stream.head().tail(), stream.head().runs());
            if (point.anchor() < stream.head().first()) {
                throw TrimPoint.passed();
            }
            partition.requireWritable();
            loaded.agents().admit(name.owner(), true);
            admission.admit(loaded.nowMillis());
            return new Source(agent, session.record(), stream.id(), heads, point);
        }

        /** The source may be removed under the rehearsal, which then fails as if on damaged data. */
        private CompletableFuture<StreamStatus> copyUnlessRemoved(Source source) {
            return CompletableFuture.completedFuture(source)
                    .thenCompose(this::copy)
                    .exceptionallyCompose(failure -> partition
                            .submit(() ->
                                    Session.require(loaded, request.source()).requireKept())
                            .thenCompose(_ -> CompletableFuture.failedFuture(failure)));
        }

        /** Runs in the background. */
        private CompletableFuture<StreamStatus> copy(Source source) {
            // What an agent emits has no borders, and could take long to search for one.
            if (source.stream().ref().isInput()) {
                StreamHead head =
                        requireNonNull(source.heads().get(source.stream().ref()));
                MessageBorders.requireOneMessage(partition.store(), source.stream(), head, source.point());
            }
            return ForkReplay.find(
                            loaded,
                            source.agent(),
                            source.stream(),
                            source.point().cut(),
                            admission)
                    .thenComposeAsync(cut -> gather(source, cut), partition::runInBackground);
        }

        private CompletableFuture<StreamStatus> gather(Source source, Cut cut) {
            Owner origin = source.stream().owner();
            Entry.Invoked queued = null;
            if (!cut.hasStarted()) {
                queued = AgentCopy.queuedCall(
                        partition.store(), origin, source.session().invocation());
                if (queued == null) {
                    // It has started since the rehearsal read the journal.
                    return copy(source);
                }
                if (queued.isWithdrawn()) {
                    throw Cut.neverRan();
                }
            }
            Heritage heritage = new Heritage(cut, cut.headsOfOtherSessions(partition.store()), queued);
            return partition.submit(() -> {
                StreamStatus earlier = earlier();
                return earlier != null ? earlier : store(source, heritage);
            });
        }

        private StreamStatus store(Source source, Heritage heritage) {
            SessionRecord origin = source.session();
            heritage.cut().requireKept(loaded.streams());
            Session.require(loaded, request.source()).requireKept();
            Map<StreamRef, StreamHead> heads = sessionHeads(source, heritage.cut());
            List<Owner> family = new ArrayList<>(family(origin));
            if (family.contains(name.owner())) {
                // Its streams would have the identity of the erased ones, under which clients have cached other items.
                throw new Refusal(Refusal.Reason.GONE, "A fork of this name was deleted. Use a new fork name.");
            }
            admission.requireRoom(family.size());
            partition.requireRoomLocked();
            if (requireNonNull(heads.get(source.stream().ref())).ending() != null && messages != null) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT,
                        "The agent had stopped reading this input at the cut. Fork at an earlier offset.");
            }

            Owner owner = name.owner();
            family.add(owner);
            partition.records().put(familyKey(origin), FAMILY, List.copyOf(family));
            heritage.otherHeads().forEach((ref, head) -> head.storeLocked(partition, new StreamId(owner, ref)));
            heads.forEach((ref, head) -> loaded.streams().create(new StreamId(owner, ref), head));
            ForkReference.takeLocked(partition, owner, heritage.otherHeads().values());
            ForkReference.takeLocked(partition, owner, heads.values());
            AgentRecord agent = name.agent()
                    .withConfig(source.agent().config())
                    .toRecord(" fork " + name.fork() + " of session " + name.id());
            loaded.agents()
                    .adopt(heritage.cut()
                            .toCopy(
                                    owner,
                                    agent.with(request.confinement(heritage.cut())),
                                    new Lineage(source.stream().owner(), name.fork()),
                                    heritage.queuedCall()));

            Expiry own = request.opening().expiry();
            Lease lease = Lease.startLocked(loaded, name.key(), own != null ? own : Lease.expiryOf(origin.lease()));
            Provenance provenance = new Provenance(request.sourcePath(), source.point());
            SessionRecord record = new SessionRecord(
                    origin.invocation(),
                    origin.revision(),
                    digest,
                    origin.slots(),
                    origin.principal(),
                    lease,
                    provenance);
            Address.Located slot = request.target().in(Session.create(loaded, name.key(), record));
            request.opening().fill(slot.stream(), messages);
            return StreamStatus.of(slot, true);
        }

        private Map<StreamRef, StreamHead> sessionHeads(Source source, Cut cut) {
            Map<StreamRef, StreamHead> heads = new LinkedHashMap<>();
            source.heads().forEach((ref, asked) -> {
                StreamId id = new StreamId(source.stream().owner(), ref);
                heads.put(
                        ref,
                        cut.headInSession(id, asked, loaded.streams().get(id).head()));
            });
            return heads;
        }

        private List<Owner> family(SessionRecord session) {
            return Objects.requireNonNullElse(partition.records().get(familyKey(session), FAMILY), List.of());
        }

        private Key familyKey(SessionRecord session) {
            return Table.FORKS
                    .key(name.agent().owner())
                    .fixed(session.invocation())
                    .toKey();
        }
    }
}
