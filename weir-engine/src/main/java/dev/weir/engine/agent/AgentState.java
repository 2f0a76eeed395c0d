package dev.weir.engine.agent;

import dev.weir.engine.core.Refusal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where an agent that is in memory stands. {@code docs/architecture.md} has the transitions. */
sealed interface AgentState {
    /** A state that passes by itself. Callers wait until it is over. */
    sealed interface Passing extends AgentState {
        CompletableFuture<Boolean> over();
    }

    /** Its checkpoint is being read. */
    record Loading(CompletableFuture<Boolean> over) implements Passing {}

    /** It is being rebuilt, and replays what follows its checkpoint. */
    record Replaying(ActiveCode code, CompletableFuture<Boolean> over) implements Passing {}

    record Live(ActiveCode code) implements AgentState {}

    /** It gets no event while other code is tried on what it has stored. */
    record Upgrading(ActiveCode code, CompletableFuture<Boolean> over) implements Passing {}

    /**
     * @param code null if it did not get as far as to run
     * @param mayPass whether the cause may be over by itself
     * @param catalogVersion what was deployed when it paused
     */
    record Paused(
            @Nullable ActiveCode code,
            Refusal refusal,
            @Nullable Quarantine quarantine,
            boolean mayPass,
            long catalogVersion,
            long sinceMillis)
            implements AgentState {}

    record Unloaded() implements AgentState {}

    default @Nullable ActiveCode activeCode() {
        return switch (this) {
            case Replaying state -> state.code;
            case Live state -> state.code;
            case Upgrading state -> state.code;
            case Paused state -> state.code;
            case Loading _, Unloaded _ -> null;
        };
    }

    /** Returns its code unless that has stopped for good. */
    default @Nullable ActiveCode runningCode() {
        return this instanceof Paused ? null : activeCode();
    }

    default boolean mayBecome(AgentState next) {
        return next instanceof Unloaded
                || switch (this) {
                    case Loading _ -> next instanceof Replaying || next instanceof Paused;
                    case Replaying _, Live _ ->
                        next instanceof Upgrading
                                || next instanceof Paused
                                || next instanceof Loading
                                || (this instanceof Replaying && next instanceof Live);
                    case Upgrading _ -> !(next instanceof Replaying || next instanceof Upgrading);
                    case Paused _, Unloaded _ -> false;
                };
    }
}
