package dev.weir.engine.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Records;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.Resident;
import dev.weir.engine.node.Residents;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamReader;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.agent.MethodSchema;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Calls of methods without streams. */
public final class Calls {
    private static final int KEY_BYTES_MAX = 1024;

    private static final Codec<Earlier> EARLIER = new Codec<>(
            (out, call) -> out.number(call.invocation()).bytes(call.request()),
            in -> new Earlier(in.number(), in.bytes()));

    private final Residents residents;

    /** The call that ran under a key, with a digest of its method and arguments. */
    private record Earlier(long invocation, byte[] request) {}

    /**
     * How a call ended.
     *
     * @param value the result as JSON, or null if the method has none or did not complete
     */
    public record Outcome(Ending ending, byte @Nullable [] value) {}

    public Calls(Residents residents) {
        this.residents = residents;
    }

    /**
     * Calls a method and waits for its outcome. Under one idempotency key of one principal it runs once, and every retry gets that
     * outcome. Cancelling the future stops the waiting, not the call.
     */
    public CompletableFuture<Outcome> call(
            AgentId agent,
            MethodSchema method,
            byte[] arguments,
            @Nullable String idempotencyKey,
            @Nullable String principal) {
        Resident resident = residents.of(agent.owner());
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        CompletableFuture<StreamReader> accepted = resident.partition().submit(() -> {
            long invocation = idempotencyKey == null
                    ? Invocations.acceptLocked(resident, agent, method, arguments)
                    : acceptOnce(resident, agent, method, arguments, keyOf(agent, idempotencyKey, principal));
            Stream stream = resident.streams().get(new StreamId(agent.owner(), StreamRef.outcomeOf(invocation)));
            if (stream.isOpen()) {
                resident.partition().requireWritable();
                resident.agents().get(agent).failOnPause(outcome);
            }
            return StreamReader.openLocked(resident.partition(), stream, MediaTypes.JSON);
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

    private static Key keyOf(AgentId agent, String key, @Nullable String principal) {
        if (key.isEmpty() || key.getBytes(UTF_8).length > KEY_BYTES_MAX) {
            throw new Refusal(Refusal.Reason.INVALID, "An idempotency key has 1 to " + KEY_BYTES_MAX + " bytes.");
        }
        return Table.IDEMPOTENCY_KEYS
                .key(agent.owner())
                .optional(principal, Out::text)
                .text(key)
                .toKey();
    }

    private static long acceptOnce(Resident resident, AgentId agent, MethodSchema method, byte[] arguments, Key key) {
        Records records = resident.partition().records();
        Earlier earlier = records.get(key, EARLIER);
        byte[] request = Invocations.digest(method, arguments);
        if (earlier == null) {
            long invocation = Invocations.acceptLocked(resident, agent, method, arguments);
            records.put(key, EARLIER, new Earlier(invocation, request));
            return invocation;
        }
        if (!Arrays.equals(request, earlier.request())) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The idempotency key was used for another method or other arguments. Use a new key for each call.");
        }
        return earlier.invocation();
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
