package dev.weir.engine.peer;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.PartitionRpc.Procedure;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.Channels;
import dev.weir.engine.session.Schedule;
import dev.weir.engine.stream.Endings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What carries the messages between agents, to this node's partitions and to others'. */
public final class Messaging {
    private static final Codec<Calls.Accepted> ACCEPTED =
            new Codec<>((out, call) -> Owner.write(out.number(call.invocation()), call.owner()), in -> {
                long invocation = in.number();
                return new Calls.Accepted(Owner.read(in), invocation);
            });
    private static final Codec<Calls.Outcome> OUTCOME = new Codec<>(
            (out, outcome) -> Endings.write(out.optional(outcome.value(), Out::bytes), outcome.ending()), in -> {
                byte[] value = in.<byte[]>optional(In::bytes);
                return new Calls.Outcome(Endings.read(in), value);
            });

    final Partitions partitions;
    final Copies copies;
    final StreamMessaging streams;
    final Procedure<Booking, Boolean> schedule;
    final Procedure<Calls.Accepted, Calls.Outcome> outcome;
    final Procedure<Leaving, Boolean> abandon;

    private final Calls calls;
    private final Procedure<Call, Calls.Accepted> accept;

    record Booking(Call call, long startMillis) {}

    record Leaving(Calls.Accepted call, List<Integer> inputs) {
        private static final Codec<Leaving> CODEC = new Codec<>(
                (out, leaving) -> {
                    ACCEPTED.writer().accept(out, leaving.call);
                    out.list(leaving.inputs, (o, number) -> o.number(number));
                },
                in -> new Leaving(ACCEPTED.reader().apply(in), in.list(i -> (int) i.number())));
    }

    public Messaging(
            Partitions partitions, PartitionRpc rpc, Calls calls, Schedule schedule, Channels channels, Copies copies) {
        this.partitions = partitions;
        this.calls = calls;
        this.copies = copies;
        this.streams = new StreamMessaging(rpc, calls, channels);
        Codec<Call> callCodec = new Codec<>(
                (out, call) -> {
                    Owner.write(out, call.agent().owner());
                    call.write(out);
                },
                in -> Call.read(partitions.catalog(), Owner.read(in), in).get());
        this.accept =
                rpc.define("accept", callCodec, ACCEPTED, call -> call.agent().owner(), calls::acceptSent);
        this.schedule = rpc.define(
                "schedule",
                new Codec<>(
                        (out, booking) -> {
                            callCodec.writer().accept(out, booking.call());
                            out.number(booking.startMillis());
                        },
                        in -> new Booking(callCodec.reader().apply(in), in.number())),
                Codec.FLAG,
                booking -> booking.call().agent().owner(),
                booking -> schedule.add(booking.call(), booking.startMillis()));
        this.outcome = rpc.define("outcome", ACCEPTED, OUTCOME, Calls.Accepted::owner, calls::outcome);
        this.abandon = rpc.define(
                "abandon",
                Leaving.CODEC,
                Codec.FLAG,
                leaving -> leaving.call().owner(),
                leaving -> calls.abandon(leaving.call(), leaving.inputs()));
    }

    public Peers peersOf(Partition partition, AgentType type, AgentRecord agent, Owner owner) {
        return new Outbox(this, partition, type, agent, owner);
    }

    /**
     * Has an agent store a call, after those before it. {@code onQueued} may be told earlier than that, under a lock, where
     * it is. Blocks if the agent is on another node.
     */
    CompletableFuture<Calls.Accepted> accept(
            Call call, boolean isFirst, RetryLoop sender, Predecessor before, Consumer<LoadedPartition> onQueued) {
        if (sender.isOver()) {
            // Its earlier calls have been given up too, and its successor sends them first.
            return CompletableFuture.failedFuture(Elsewhere.moving());
        }
        LoadedPartition loaded = partitions.of(call.agent().owner());
        boolean isHere = !partitions.isShared() || loaded.partition().isOpen();
        if (!before.settled().isDone() && !(isHere && loaded.equals(before.queuedIn()))) {
            return sender.whileWanted(before.settled().copy())
                    .thenComposeAsync(
                            _ -> accept(call, isFirst, sender, before, onQueued), loaded.partition()::runInBackground);
        }
        if (!isHere) {
            return accept.ask(call);
        }
        BooleanSupplier isTooLate = () ->
                sender.isOver() || !loaded.equals(partitions.of(call.agent().owner()));
        return calls.acceptSent(call, isFirst, isTooLate, () -> onQueued.accept(loaded));
    }
}
