package dev.weir.engine.node;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.In;
import dev.weir.engine.core.NodeTransport;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.protocol.streams.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one partition asks of another, be that on this node or on another. Every procedure can be repeated. */
public final class PartitionRpc {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionRpc.class);

    private final Partitions partitions;
    private final @Nullable NodeTransport transport;

    /** Complete before the engine starts. */
    private final Map<String, Function<In, CompletableFuture<Out>>> byName = new HashMap<>();

    /** Cancelling the future stops the waiting. A courier's failure is a {@link Refusal} that may pass. */
    @FunctionalInterface
    public interface Procedure<Q, A> {
        CompletableFuture<A> ask(Q question);
    }

    public PartitionRpc(Partitions partitions, @Nullable NodeTransport transport) {
        this.partitions = partitions;
        this.transport = transport;
    }

    /** The name and the codecs are spoken between nodes of different versions during a rolling upgrade. */
    public <Q, A> Procedure<Q, A> define(
            String name, Codec<Q> questions, Codec<A> answers, Function<Q, Owner> home, Procedure<Q, A> work) {
        NodeTransport others = transport;
        if (others == null) {
            return work;
        }
        byName.put(
                name,
                in -> Futures.map(work.ask(questions.reader().apply(in)), (answer, failure) -> {
                    if (answer == null) {
                        return refusal(requireNonNull(failure));
                    }
                    Out out = new Out().flag(true);
                    answers.writer().accept(out, answer);
                    return out;
                }));
        return question -> {
            int partition = home.apply(question).partition();
            if (partitions.has(partition)) {
                return Futures.map(work.ask(question), PartitionRpc::withoutForwarding);
            }
            Out message = new Out().text(name);
            questions.writer().accept(message, question);
            return Futures.map(others.send(partition, message.toArray()), (reply, _) -> read(reply, answers));
        };
    }

    /** The request that this is a step of belongs to another partition, and must not follow this one. */
    private static <A> A withoutForwarding(@Nullable A answer, @Nullable Throwable failure) {
        if (answer == null) {
            throw new CompletionException(failure instanceof Elsewhere ? Elsewhere.moving() : failure);
        }
        return answer;
    }

    private static <A> A read(byte @Nullable [] reply, Codec<A> answers) {
        if (reply == null) {
            throw Elsewhere.moving();
        }
        In in = new In(reply);
        if (!in.flag()) {
            throw new Refusal(Refusal.Reason.valueOf(in.text()), in.text());
        }
        return answers.reader().apply(in);
    }

    /** Answers what a {@link NodeTransport} has brought. */
    public CompletableFuture<byte[]> answer(byte[] message) {
        CompletableFuture<byte[]> reply = new CompletableFuture<>();
        // Reading a call may load its code.
        partitions.platform().runInBackground(() -> {
            try {
                In in = new In(message);
                String name = in.text();
                Function<In, CompletableFuture<Out>> procedure = byName.get(name);
                if (procedure == null) {
                    throw new Refusal(
                            Refusal.Reason.UNAVAILABLE,
                            "A node's version of Weir lacks " + name + ". Upgrade all nodes.");
                }
                Futures.relay(
                        Futures.map(
                                procedure.apply(in),
                                (out, failure) -> (out != null ? out : refusal(requireNonNull(failure))).toArray()),
                        reply);
            } catch (RuntimeException e) {
                reply.complete(refusal(e).toArray());
            }
        });
        return reply;
    }

    private static Out refusal(Throwable failure) {
        Refusal refusal = switch (failure) {
            case Refusal given -> given;
            case ProtocolException bad ->
                new Refusal(
                        bad.isTooLarge() ? Refusal.Reason.TOO_LARGE : Refusal.Reason.INVALID,
                        String.valueOf(bad.getMessage()));
            case CancellationException _ -> Elsewhere.moving();
            default -> {
                LOG.warn("A request from another node failed", failure);
                yield new Refusal(Refusal.Reason.UNAVAILABLE, "Another node could not do its part. Retry later.");
            }
        };
        return new Out().flag(false).text(refusal.reason().name()).text(String.valueOf(refusal.getMessage()));
    }
}
