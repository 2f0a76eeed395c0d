package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Effect;
import dev.weir.api.Retry;
import dev.weir.api.internal.CheckedFailure;
import dev.weir.api.internal.EffectOptions;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.task.Task;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import java.util.Objects;
import java.util.concurrent.CompletionException;

/** An effect with one result, which the journal holds. */
final class ValueEffect<T> extends EffectOperation {
    private static final Retry AFTER_CRASHES = Retry.attempts(10).when(_ -> false);

    final Promise<T> promise;
    private final Binding binding;
    private final Effect.Action<T, ?> action;

    ValueEffect(Operations operations, Self self, EffectOptions options, Binding binding, Effect.Action<T, ?> action) {
        super(operations, Entry.Kind.EFFECT, self, options, Objects.requireNonNullElse(options.retry(), AFTER_CRASHES));
        this.binding = binding;
        this.action = requireNonNull(action);
        this.promise = new Promise<>(
                this,
                options.waitsForInput() ? Task.Wait.OUTSIDER : Task.Wait.BOUNDED,
                this::read,
                () -> operations.finish(this));
    }

    @Override
    int digest() {
        return self.digestOfCaptures().applyAsInt(action);
    }

    @Override
    void began(In memo, Task task) {
        super.began(memo, task);
        promise.startedBy(task);
    }

    @Override
    long prepareAttempt() {
        return 0;
    }

    @Override
    byte[] work(Attempt attempt) throws Exception {
        T result = action.run(attempt);
        try {
            byte[] json = encode(binding, result);
            redactor.requireNoSecret(json);
            return json;
        } catch (RuntimeException e) {
            throw new Attempt.Unfit(e);
        }
    }

    @Override
    Entry.Event conclude(Attempt.Outcome outcome) {
        Out out = new Out();
        switch (outcome) {
            case Attempt.Success success -> out.flag(true).bytes(success.value());
            case Attempt.Failure failure -> RecordedFailure.write(out.flag(false), failure.recorded());
        }
        return new Entry.Finished(number, out.toArray());
    }

    @Override
    void deliver(Entry.OperationEvent event) {
        if (event instanceof Entry.Finished finished) {
            operations.finish(this);
            promise.fulfil(finished.outcome());
        } else {
            super.deliver(event);
        }
    }

    /** Runs as a task. The first run gets what was recorded too, so that it cannot differ from a replay. */
    @SuppressWarnings("unchecked") // The binding is that of T.
    private T read(In outcome) {
        if (outcome.flag()) {
            byte[] json = outcome.bytes();
            return (T) turns.values()
                    .stored("the result of " + this, () -> PlainJson.decode(binding, json, 0, json.length));
        }
        throw switch (RecordedFailure.read(outcome).rebuild(self.classLoader(), turns)) {
            case RuntimeException unchecked -> unchecked;
            case Exception checked -> new CheckedFailure(checked);
            // Thrown bare, an error such as a missing class would pause the agent in every replay.
            case Throwable error -> new CompletionException(error);
        };
    }
}
