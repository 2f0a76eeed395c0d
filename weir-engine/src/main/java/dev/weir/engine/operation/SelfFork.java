package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Agents;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.task.Task;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An agent's fork of itself. The copy's journal ends with the step that began this, so both wait for its outcome. */
final class SelfFork extends Operation {
    final Promise<Agents.Forked> promise =
            new Promise<>(this, Task.Wait.BOUNDED, this::read, () -> operations.finish(this));
    private final @Nullable UUID ownPhantom;
    private @Nullable UUID phantom;
    private boolean inherited;
    private @Nullable Runnable stop;
    private Peers.@Nullable Answer answer;

    SelfFork(Operations operations, @Nullable UUID ownPhantom) {
        super(operations, Entry.Kind.FORK, "");
        this.ownPhantom = ownPhantom;
    }

    @Override
    void writeMemo(Out out) {
        Owner.write(out.uuid(operations.peers().newPhantomBeside()), turns.owner());
    }

    @Override
    void began(In memo, Task task) {
        phantom = memo.uuid();
        inherited = !Owner.read(memo).equals(turns.owner());
        promise.startedBy(task);
    }

    @Override
    public Entry.@Nullable Event event() {
        if (inherited) {
            // Some other fork may have been cut while this one was under way.
            return Answers.finished(
                    this, Objects.equals(phantom, ownPhantom) ? new Peers.Value(new byte[] {1}) : Answers.forked());
        }
        if (stop == null) {
            stop = operations.peers().fork(number, requireNonNull(phantom), given -> {
                answer = given;
                turns.loop().announce(this);
            });
        }
        return answer == null ? null : Answers.finished(this, answer);
    }

    @Override
    void deliver(Entry.OperationEvent event) {
        if (!(event instanceof Entry.Finished finished)) {
            throw unexpected(event);
        }
        operations.finish(this);
        promise.fulfil(finished.outcome());
    }

    private Agents.Forked read(In outcome) {
        return new Agents.Forked(Answers.valueOf(this, outcome).length > 0, requireNonNull(phantom));
    }

    @Override
    void stop() {
        if (stop != null) {
            stop.run();
        }
    }
}
