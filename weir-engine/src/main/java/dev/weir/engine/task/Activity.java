package dev.weir.engine.task;

import dev.weir.engine.core.Cause;
import dev.weir.engine.core.Tracer;
import org.jspecify.annotations.Nullable;

/** An invocation as logs and traces know it. Guarded by the partition's lock. */
public final class Activity {
    private final String agent;
    private final String name;
    private final long call;
    private final Cause cause;
    private final @Nullable Tracer tracer;
    private Tracer.@Nullable Span span;
    private boolean over;

    public Activity(String agent, String name, long call, Cause cause, @Nullable Tracer tracer) {
        this.agent = agent;
        this.name = name;
        this.call = call;
        this.cause = cause;
        this.tracer = tracer;
    }

    public long call() {
        return call;
    }

    /** Starts its span unless it has one. A replay never does, so a call that outlives a restart gets another. */
    public void goLive() {
        if (tracer != null && span == null && !over) {
            span = tracer.start(new Tracer.Work(false, name, agent, call, cause.session(), 0), cause.traceparent());
        }
    }

    /** Returns what the work that it sets off in the present continues, if anything. */
    public @Nullable String traceparent() {
        goLive();
        return span != null ? span.traceparent() : cause.traceparent();
    }

    public Tracer.@Nullable Span startEffect(String effect, int attempt) {
        return tracer == null
                ? null
                : tracer.start(new Tracer.Work(true, effect, agent, call, cause.session(), attempt), traceparent());
    }

    public void end(@Nullable String problem) {
        over = true;
        if (span != null) {
            span.end(problem);
        }
    }

    public LogContext logContext(boolean repeated) {
        return new LogContext(agent, call, cause.session(), repeated);
    }
}
