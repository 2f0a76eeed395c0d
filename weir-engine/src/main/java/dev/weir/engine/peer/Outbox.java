package dev.weir.engine.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.engine.access.Address;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.session.Call;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.AgentIds;
import dev.weir.schema.agent.MethodSchema;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The messages of one run. Calls to one agent are handed over one after another, so they start in that order. */
final class Outbox implements Peers {
    private final Messaging messaging;
    private final Partition partition;
    private final AgentType type;
    private final AgentRecord agent;
    private final Owner owner;

    /** For each agent that a call is on its way to, when the next may follow. */
    private final Map<String, CompletableFuture<Predecessor>> lastTo = new ConcurrentHashMap<>();

    Outbox(Messaging messaging, Partition partition, AgentType type, AgentRecord agent, Owner owner) {
        this.messaging = messaging;
        this.partition = partition;
        this.type = type;
        this.agent = agent;
        this.owner = owner;
    }

    @Override
    public Conversation send(Message message, Consumer<Answer> onAnswer) {
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        Delivery delivery = new Delivery(messaging, partition, owner, message, answer -> {
            answered.complete(true);
            onAnswer.accept(answer);
        });
        Address to = Objects.requireNonNullElse(
                message.to(), new Address(type.schema().name(), agent.id(), agent.phantom()));
        String lane = to.type() + new String(to.id(), UTF_8) + to.phantom();
        CompletableFuture<Predecessor> queued = new CompletableFuture<>();
        CompletableFuture<Predecessor> before = Objects.requireNonNullElse(
                lastTo.put(lane, queued), CompletableFuture.completedFuture(Predecessor.NONE));
        delivery.retries.holdUntil(answered, () -> answered.complete(true));
        // A call that is given up makes room for the next once neither it nor an earlier one can still be accepted.
        delivery.retries.holdUntil(
                delivery.settled,
                () -> partition.onOutcome(
                        CompletableFuture.allOf(before, delivery.inFlight()),
                        (_, _) -> delivery.dropOut(before.join(), queued::complete)));
        partition.onOutcome(delivery.settled, (_, _) -> lastTo.remove(lane, queued));
        delivery.retries.whenDurable(() -> delivery.retries.thenAtOnce(
                message.awaited()
                        ? before
                        : before.thenCompose(earlier -> pace(answered).thenApply(_ -> earlier)),
                earlier -> {
                    try {
                        delivery.handOver(callOf(message), earlier, queued::complete);
                    } catch (Refusal | InvalidValueException e) {
                        delivery.refuse(requireNonNull(e.getMessage()));
                        delivery.dropOut(earlier, queued::complete);
                    }
                },
                failure -> {
                    if (failure instanceof Error error) {
                        partition.spoil(error);
                    }
                }));
        return delivery;
    }

    /** One turn can trigger thousands of calls, for which nobody is waiting. */
    private CompletableFuture<Boolean> pace(CompletableFuture<Boolean> answered) {
        return messaging.partitions.wakes().acquire().thenApply(permit -> {
            Futures.onOutcome(answered, (_, _) -> permit.release());
            return true;
        });
    }

    /** Runs the application's code, which decodes an id. */
    private Call callOf(Message message) {
        AgentId target = message.to() == null ? self() : idOf(message.to());
        MethodSchema method = target.type()
                .schema()
                .method(message.method())
                .orElseThrow(() -> new Refusal(Refusal.Reason.NOT_FOUND, "the deployed agent has no such method"));
        Call call = new Call(target, method, message.arguments(), new Call.Once(message.call()), message.traceparent());
        if (message.awaited() && call.agent().owner().equals(owner)) {
            throw new Refusal(
                    Refusal.Reason.INVALID,
                    "an agent cannot await itself, since its calls run one at a time. Call the method directly, or use trigger.");
        }
        return call;
    }

    /** An ephemeral agent that calls itself gets a fresh instance, as any caller does. */
    private AgentId self() {
        AgentId self = AgentId.of(type, agent, owner);
        return type.isEphemeral() ? self.phantom(null) : self;
    }

    private AgentId idOf(Address address) {
        AgentType other = messaging.partitions.catalog().at(type.qualify(address.type()), type.revision());
        if (other == null) {
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    "the application has no agent type " + address.type() + ". Add a class that implements it.");
        }
        return new AgentId(other, other.schema().id().decode(address.id()), address.phantom());
    }

    @Override
    public Runnable fork(long operation, UUID phantom, Consumer<Answer> onAnswer) {
        RetryLoop retries = new RetryLoop(partition);
        retries.whenDurable(() -> copy(retries, operation, self().phantom(phantom), onAnswer));
        return retries::stop;
    }

    private void copy(RetryLoop retries, long operation, AgentId copy, Consumer<Answer> onAnswer) {
        retries.then(
                messaging.copies.ensure(agent, owner, operation, copy),
                _ -> retries.report(() -> onAnswer.accept(new Value(new byte[0]))),
                failure -> {
                    // An agent whose rehearsal fails is not deterministic, and waiting would not mend that.
                    if (RetryLoop.isFinal(failure)
                            || (failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.PAUSED)) {
                        retries.report(() -> onAnswer.accept(
                                new Failure(AgentCallException.Reason.REFUSED, requireNonNull(failure.getMessage()))));
                    } else {
                        retries.retry(failure, () -> copy(retries, operation, copy, onAnswer));
                    }
                });
    }

    /** A copy shares its origin's items, and so its partition. One phantom id in 256 leads there. */
    @Override
    public UUID newPhantomBeside() {
        UUID phantom = partition.platform().newUuid();
        String name = agent.plainName();
        while (Owner.named(AgentIds.withPhantom(name, phantom)).partition() != owner.partition()) {
            phantom = new UUID(phantom.getMostSignificantBits() + (1L << 32), phantom.getLeastSignificantBits());
        }
        return phantom;
    }
}
