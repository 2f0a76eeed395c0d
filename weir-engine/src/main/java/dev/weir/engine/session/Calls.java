package dev.weir.engine.session;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamReader;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.agent.MethodSchema;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Calls that go by a number rather than a URL. {@link Channels} reads and writes their streams. */
public final class Calls {
    private final Partitions partitions;

    /** A call that an agent has stored. */
    public record Accepted(Owner owner, long invocation) {
        /** Names the stream that has a number in the call's arguments, its result or their items. */
        public StreamId stream(int number) {
            return new StreamId(owner, new StreamRef(invocation, number));
        }
    }

    /**
     * How a call's body ended.
     *
     * @param value the result as JSON, or null if the method has none or did not complete
     */
    public record Outcome(Ending ending, byte @Nullable [] value) {}

    public Calls(Partitions partitions) {
        this.partitions = partitions;
    }

    /**
     * Calls a method and waits for its outcome. Under one idempotency key of one principal it runs once, and every retry
     * gets that outcome. Cancelling the future stops the waiting, not the call.
     */
    public CompletableFuture<Outcome> call(
            AgentId agent,
            MethodSchema method,
            byte[] arguments,
            @Nullable String idempotencyKey,
            @Nullable String principal,
            @Nullable String traceparent) {
        Call call;
        try {
            call = idempotencyKey != null
                    ? new Call(agent, method, arguments, new Call.Once(idempotencyKey, principal, true), traceparent)
                    : new Call(
                            agent.type().isEphemeral()
                                    ? agent.forInvocation(
                                            partitions.platform().newUuid().toString())
                                    : agent,
                            method,
                            arguments,
                            null,
                            traceparent);
        } catch (Refusal refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
        return outcomeOf(call.agent().owner(), loaded -> admitLocked(loaded, call));
    }

    /** Creates an agent without a call, unless it exists. An ephemeral one exists only for a call, so it is not stored. */
    public CompletableFuture<Boolean> create(AgentId agent) {
        if (agent.type().isEphemeral()) {
            return CompletableFuture.completedFuture(true);
        }
        LoadedPartition loaded = partitions.of(agent.owner());
        return loaded.partition().submit(() -> {
            loaded.agents().create(agent);
            return true;
        });
    }

    /** Has the agent store a call from outside. */
    public CompletableFuture<Accepted> accept(Call call) {
        LoadedPartition loaded = partitions.of(call.agent().owner());
        return loaded.partition().submit(() -> new Accepted(call.agent().owner(), admitLocked(loaded, call)));
    }

    /** The same, for the call of an agent on any node, unless that has finished it. Blocks. */
    public CompletableFuture<Accepted> acceptSent(Call call) {
        LoadedPartition loaded = partitions.of(call.agent().owner());
        return CallKeys.whileUnfinished(
                loaded.partition(), call, () -> new Accepted(call.agent().owner(), admitSentLocked(loaded, call)));
    }

    private static long admitSentLocked(LoadedPartition loaded, Call call) {
        if (!wasAccepted(loaded, call)) {
            loaded.agents().admitSent(call.agent().owner());
        }
        return acceptLocked(loaded, call);
    }

    /**
     * The same for a sender on this node, so that the store need not be asked. {@code isStopped} tells whether it has stopped
     * sending the call, and {@code isFirst} that it has never been sent before. {@code onQueued} runs under the lock, as soon as the call has its place.
     */
    public CompletableFuture<Accepted> acceptSent(
            Call call, boolean isFirst, BooleanSupplier isStopped, Runnable onQueued) {
        LoadedPartition loaded = partitions.of(call.agent().owner());
        return loaded.partition().submit(() -> {
            if (isStopped.getAsBoolean()) {
                throw CallKeys.tooLate();
            }
            if (isFirst) {
                CallKeys.assumeNew(loaded.partition(), call);
            }
            long invocation = admitSentLocked(loaded, call);
            onQueued.run();
            return new Accepted(call.agent().owner(), invocation);
        });
    }

    /** Waits for the outcome of a call. Cancelling the future stops the waiting. */
    public CompletableFuture<Outcome> outcome(Accepted call) {
        return outcomeOf(call.owner(), _ -> call.invocation());
    }

    /**
     * Cancels every stream of a call that is still open, and its result if the body has not returned. The body is not
     * interrupted. {@code inputs} numbers the nested inputs, which the agent may not have come to yet.
     */
    public CompletableFuture<Boolean> abandon(Accepted call, Collection<Integer> inputs) {
        LoadedPartition loaded = partitions.of(call.owner());
        return loaded.partition().submit(() -> abandonLocked(loaded, call, inputs));
    }

    public static boolean abandonLocked(LoadedPartition loaded, Accepted call, Collection<Integer> inputs) {
        // An ephemeral agent that opened no stream may be gone.
        if (!loaded.agents().exists(call.owner())) {
            return true;
        }
        Set<StreamId> ids = new LinkedHashSet<>(List.of(call.stream(0)));
        inputs.forEach(number -> ids.add(call.stream(number)));
        loaded.agents()
                .get(call.owner())
                .invocations()
                .openStreams(call.invocation())
                .forEach(ref -> ids.add(call.stream(ref.index())));
        List<Stream> open =
                loaded.streams().getAll(ids).stream().filter(Stream::isOpen).toList();
        loaded.partition().requireRoomLocked();
        open.forEach(stream -> stream.end(Ending.CANCELLED));
        open.forEach(loaded.agents()::streamChanged);
        return true;
    }

    /** Whether a call with a key was accepted before. Refuses if another was under that key. */
    public static boolean wasAccepted(LoadedPartition loaded, Call call) {
        return CallKeys.numberOf(loaded.partition(), call) > 0;
    }

    /** Returns the number of the call that was accepted under a key, or 0. */
    public static long numberOf(LoadedPartition loaded, Owner agent, Call.Once key) {
        return CallKeys.numberOf(loaded.partition(), agent, key);
    }

    /** Turns away a message that is so late that nothing is left of its ephemeral agent, not even a trim point. */
    public CompletableFuture<Boolean> requireAgent(Owner owner) {
        LoadedPartition loaded = partitions.of(owner);
        return loaded.partition().peek(() -> requireAgentLocked(loaded, owner));
    }

    private static boolean requireAgentLocked(LoadedPartition loaded, Owner owner) {
        if (loaded.agents().inMemory(owner) == null
                && !loaded.agents().exists(owner)
                && TrimPoint.of(loaded.partition(), owner).lastCall() == 0) {
            throw TrimPoint.passed();
        }
        return true;
    }

    /** Like {@link #acceptLocked}, for a call from outside, which is refused while memory is short. */
    public static long admitLocked(LoadedPartition loaded, Call call) {
        if (!wasAccepted(loaded, call)) {
            loaded.agents().admit(call.agent().owner(), call.method().hasStreams());
        }
        return acceptLocked(loaded, call);
    }

    /** Returns the number of the call, be it new or one that was accepted under its key before. */
    public static long acceptLocked(LoadedPartition loaded, Call call) {
        long earlier = CallKeys.numberOf(loaded.partition(), call);
        if (earlier > 0) {
            return earlier;
        }
        long invocation = Invocations.acceptLocked(loaded, call.agent(), call.method(), call.arguments(), call.cause());
        if (call.key() != null) {
            CallKeys.storeLocked(loaded.partition(), call, invocation);
        }
        return invocation;
    }

    private CompletableFuture<Outcome> outcomeOf(Owner owner, ToLongFunction<LoadedPartition> invocation) {
        LoadedPartition loaded = partitions.of(owner);
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        CompletableFuture<StreamReader> accepted = loaded.partition().submit(() -> {
            Stream stream =
                    loaded.streams().get(new StreamId(owner, StreamRef.outcomeOf(invocation.applyAsLong(loaded))));
            if (stream.isOpen()) {
                loaded.partition().requireWritable();
                requireAgentLocked(loaded, owner);
                loaded.agents().get(owner).failOnPause(outcome);
            }
            return StreamReader.openLocked(loaded.partition(), stream, MediaTypes.JSON);
        });
        Futures.onOutcome(accepted, (reader, failure) -> {
            if (reader == null) {
                outcome.completeExceptionally(failure);
            } else {
                Futures.onOutcome(outcome, (_, _) -> reader.close());
                awaitOutcome(reader, outcome);
            }
        });
        return outcome;
    }

    /** The value and the ending are committed together, so the first page has both. */
    private static void awaitOutcome(StreamReader reader, CompletableFuture<Outcome> outcome) {
        Futures.onOutcome(reader.await(0, 1), (page, failure) -> {
            if (page == null) {
                outcome.completeExceptionally(failure);
            } else {
                byte[] array = page.body();
                byte[] value = page.isEmpty() ? null : Arrays.copyOfRange(array, 1, array.length - 1);
                outcome.complete(new Outcome(requireNonNull(page.ending()), value));
            }
        });
    }
}
