package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentRef;
import dev.weir.api.Agents;
import dev.weir.api.Effect;
import dev.weir.api.Pending;
import dev.weir.api.Recovery;
import dev.weir.api.Unit;
import dev.weir.api.internal.AgentHost;
import dev.weir.api.internal.EffectOptions;
import dev.weir.api.internal.Host;
import dev.weir.api.internal.Source;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.StackHeadroom;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.port.TaskSignal;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Prologue;
import dev.weir.engine.task.Scope;
import dev.weir.engine.task.Task;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.AgentConfig;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the API calls for one run. Every method runs as the task that has the turn. */
public final class TaskHost implements AgentHost {
    private static final ClassValue<Binding> BINDINGS = new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
            return Binding.of(type);
        }
    };

    private final Operations operations;
    private final Turns turns;
    private final Self self;
    private final NotedOnce once;
    /** The configuration that the code read last, and what it was made of. */
    private @Nullable Object config;

    private byte[] configBytes = {};

    public TaskHost(Operations operations, Self self, NotedOnce once) {
        this.operations = operations;
        this.turns = operations.turns;
        this.self = self;
        this.once = once;
    }

    private In note(Entry.Fact fact, Consumer<Out> value) {
        return new In(operations.step(task -> {
            Entry.Noted noted = noteLocked(task, fact, value);
            Prologue prologue = task.prologue();
            if (prologue != null) {
                prologue.record(noted);
            }
            return noted.value();
        }));
    }

    private Entry.Noted noteLocked(Task task, Entry.Fact fact, Consumer<Out> value) {
        Prologue rerun = rerunOf(task);
        Entry.Noted earlier = rerun == null ? null : rerun.recall(fact);
        if (earlier != null) {
            return earlier;
        }
        Out out = new Out();
        if (rerun != null || turns.history().isLive()) {
            value.accept(out);
        }
        return turns.history().recall(new Entry.Noted(fact, out.toArray()));
    }

    private static @Nullable Prologue rerunOf(Task task) {
        Prologue prologue = task.prologue();
        return prologue != null && prologue.isRerun() ? prologue : null;
    }

    @Override
    public Instant now() {
        return Instant.ofEpochMilli(
                note(Entry.Fact.TIME, out -> out.number(turns.nowMillis())).number());
    }

    @Override
    public UUID randomUuid() {
        return note(
                        Entry.Fact.CHANCE,
                        out -> out.uuid(turns.partition().platform().newUuid()))
                .uuid();
    }

    @Override
    public Object config(Class<?> type) {
        AgentConfig current = self.config();
        if (current == null) {
            throw new IllegalStateException(
                    self.schema().name() + " has no configuration. Declare a record named Config in its interface.");
        }
        byte[] recorded = operations.step(task -> noteConfig(task, current));
        Prologue prologue = requireNonNull(turns.scheduler().running()).prologue();
        if (config == null || !Arrays.equals(recorded, configBytes)) {
            if (prologue != null && prologue.isRerun() && !fits(current, recorded)) {
                // The code that is run again has other settings than the code that read them.
                prologue.requireMayDraw("has another Config");
                recorded = current.recorded();
            }
            byte[] fitting = recorded;
            config = turns.values().stored("a configuration that it read", () -> current.instantiate(fitting));
            configBytes = fitting;
        }
        if (prologue != null) {
            prologue.record(new Entry.Noted(
                    Entry.Fact.CONFIG,
                    new Out().optional(configBytes, Out::bytes).toArray()));
        }
        if (!type.isInstance(config)) {
            throw new IllegalArgumentException("An agent reads only its own configuration, which is "
                    + self.schema().javaType().getSimpleName() + ".Config and not " + type.getName());
        }
        return requireNonNull(config);
    }

    /** A read that gives what the last one gave records only that. */
    private byte[] noteConfig(Task task, AgentConfig current) {
        boolean reruns = rerunOf(task) != null;
        Entry.Noted noted = noteLocked(
                task,
                Entry.Fact.CONFIG,
                out -> out.optional(
                        (!reruns && Arrays.equals(current.recorded(), once.config())) ? null : current.recorded(),
                        Out::bytes));
        byte[] changed = new In(noted.value()).optional(In::bytes);
        if (changed != null && !reruns) {
            once.setConfig(changed);
        }
        return changed != null ? changed : once.config();
    }

    private static boolean fits(AgentConfig config, byte[] recorded) {
        try {
            var _ = config.instantiate(recorded);
            return true;
        } catch (InvalidValueException _) {
            return false;
        }
    }

    @Override
    public boolean isPatched(String change) {
        Entry.Noted note =
                new Entry.Noted(Entry.Fact.PATCH, new Out().text(change).toArray());
        // It costs no quantum, or adding a guard would move the points at which a task yields.
        return turns.call(task -> {
            Prologue prologue = task.prologue();
            boolean passed = (prologue != null && prologue.isRerun()) ? prologue.had(note) : pass(change, note);
            if (passed && prologue != null) {
                prologue.record(note);
            }
            return passed;
        });
    }

    private boolean pass(String change, Entry.Noted note) {
        History history = turns.history();
        if (!once.hasPassed(change)
                && (history.isLive()
                        || (history.upcoming() instanceof Entry.Noted next
                                && next.fact() == note.fact()
                                && Arrays.equals(next.value(), note.value())))) {
            history.take(note);
            once.pass(change);
        }
        return once.hasPassed(change);
    }

    @Override
    public Pending<Unit> startTimer(Duration duration) {
        TimerOperation timer = new TimerOperation(operations, duration);
        operations.begin(timer);
        return timer.promise;
    }

    @Override
    public <T> Pending<T> startEffect(EffectOptions options, Type type, Effect.Action<T, ?> action) {
        ValueEffect<T> effect = new ValueEffect<>(operations, self, options, bind(type), action);
        operations.begin(effect);
        return effect.promise;
    }

    @Override
    public <T> Source<T> streamEffect(
            EffectOptions options, Type type, Recovery<T> recovery, Effect.StreamAction<T> action) {
        if (options.retry() != null && recovery instanceof Recovery.Fail) {
            throw new IllegalArgumentException(
                    "The effect " + options.name() + " has a retry policy, so it has to say what becomes of"
                            + " the items of a failed attempt. Pass Recovery.resume() or Recovery.restart(marker).");
        }
        return new StreamEffect<>(operations, self, options, bind(type), requireNonNull(recovery), action).items();
    }

    private static Binding bind(Type type) {
        Binding binding = type instanceof Class<?> plain ? BINDINGS.get(plain) : Binding.of(type);
        if (binding.hasStreams()) {
            throw new IllegalArgumentException(
                    "An effect cannot give a stream in a value. Use Durable.effect(name).stream.");
        }
        return binding;
    }

    @Override
    public int awaitFirst(List<? extends Pending<?>> pending) {
        return pending.indexOf(Race.first(turns, promises(pending), _ -> false));
    }

    @Override
    public int awaitFirst(List<? extends Pending<?>> pending, Host.Signal signal) {
        return ((TaskSignal) signal).during(woken -> {
            Promise<?> first = Race.first(turns, promises(pending), woken);
            return first == null ? -1 : pending.indexOf(first);
        });
    }

    @Override
    public void awaitAll(List<? extends Pending<?>> pending) {
        Race.all(turns, promises(pending));
    }

    private List<Promise<?>> promises(List<? extends Pending<?>> pending) {
        List<Promise<?>> promises = new ArrayList<>(pending.size());
        for (Pending<?> next : pending) {
            if (!(next instanceof Promise<?> promise && promise.belongsTo(operations))) {
                throw new IllegalArgumentException("An agent can wait only for what it has started itself");
            }
            promises.add(promise);
        }
        return promises;
    }

    @Override
    public <A> AgentRef<A> refer(Class<A> type, @Nullable Record id, @Nullable UUID phantomId) {
        return Reference.to(operations, type, id, phantomId);
    }

    @Override
    public <A> AgentRef<A> self(Class<A> type) {
        if (type != self.schema().javaType()) {
            throw new IllegalArgumentException(
                    "This agent is a " + self.schema().javaType().getName() + ", not a " + type.getName());
        }
        return Reference.toSelf(
                operations,
                type,
                () -> Optional.ofNullable(note(Entry.Fact.PHANTOM_ID, out -> out.optional(self.phantom(), Out::uuid))
                        .optional(In::uuid)));
    }

    @Override
    public Pending<Agents.Forked> fork() {
        SelfFork fork = new SelfFork(operations, self.phantom());
        operations.begin(fork);
        return fork.promise;
    }

    @Override
    public Runnable dropAfterCall(Runnable drop) {
        Scope scope = turns.call(task -> {
            task.scope().addDrop(drop);
            return task.scope();
        });
        return () -> {
            StackHeadroom.require();
            turns.partition().locked(() -> scope.removeDrop(drop));
        };
    }
}
