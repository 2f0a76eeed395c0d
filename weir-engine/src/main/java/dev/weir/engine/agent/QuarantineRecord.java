package dev.weir.engine.agent;

import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one agent's {@link Quarantine}, and puts the agent on trial before it goes on with a turn that its journal leaves
 * unfinished, since that turn may be what ended the process. The quarantine is stored ahead of the turn and lifted by its next
 * step, so it stays only if the process ends at the same place again. Guarded by the partition's lock.
 */
final class QuarantineRecord {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final Partition partition;
    private final Owner owner;
    private final AgentServices services;
    private boolean isStored;
    private boolean isSuspect;
    private @Nullable CompletableFuture<Boolean> written;
    private @Nullable Trial trial;

    private record Trial(CompletableFuture<Boolean> begun, CompletableFuture<Boolean> over) {}

    QuarantineRecord(Partition partition, Owner owner, AgentServices services) {
        this.partition = partition;
        this.owner = owner;
        this.services = services;
    }

    /** Learns what a load has found, and returns the quarantine that holds. */
    @Nullable
    Quarantine loaded(StoredAgent stored, LoadMode mode) {
        isSuspect = !mode.isNewCopy() && services.suspects().areTried();
        isStored = stored.hasQuarantineRecord();
        Quarantine holding = mode.releases() ? null : stored.quarantine();
        if (holding == null) {
            lift();
        } else {
            write(holding);
        }
        return holding;
    }

    void write(Quarantine quarantine) {
        if (partition.isWritable()) {
            isStored = true;
            partition.records().put(Quarantine.key(owner), Quarantine.CODEC, quarantine);
            written = partition.durableLocked();
            if (quarantine.presumedBy() != services.suspects().process()) {
                partition.onOutcome(partition.durableLocked(), (_, failure) -> {
                    if (failure == null) {
                        services.suspects().forget(owner);
                    }
                });
            }
        }
    }

    /** Throws {@link NotReady} until the agent may go on. */
    void awaitTrial(AgentType type, String name) {
        if (trial == null && isSuspect && partition.isWritable()) {
            CompletableFuture<Boolean> over = new CompletableFuture<>();
            trial = new Trial(
                    services.suspects()
                            .queueTrial(over)
                            .thenCompose(_ -> partition.<Quarantine>load(_ -> presume(type, name), presumed -> {
                                if (!over.isDone()) {
                                    write(presumed);
                                }
                            }))
                            .thenCompose(_ -> partition.submit(() -> true)),
                    over);
        }
        if (trial != null && trial.begun.state() != Future.State.SUCCESS) {
            throw new NotReady(trial.begun);
        }
    }

    private Quarantine presume(AgentType type, String name) {
        LOG.info(
                "{} was stopped in the middle of its code. It goes on from there after the others, in case it was the cause.",
                name);
        return new Quarantine(
                "the server's process has ended twice while its code was at the same place, so it may leak or exit",
                0,
                Quarantine.conditionsOf(type, services.limits()),
                0,
                services.suspects().process());
    }

    /** Also ends a trial, which the process has survived. */
    void lift() {
        abandonTrial();
        if (isStored && partition.isWritable()) {
            isStored = false;
            partition.records().delete(Quarantine.key(owner));
            written = partition.durableLocked();
        }
    }

    /** A load reads the store, and so has to wait for this. */
    boolean isDurable() {
        return written == null || written.isDone();
    }

    void liftIfOnTrial() {
        if (trial != null) {
            lift();
        }
    }

    /** Lets the next trial begin, and writes nothing. */
    void abandonTrial() {
        if (trial != null) {
            trial.over.complete(true);
            trial = null;
        }
    }
}
