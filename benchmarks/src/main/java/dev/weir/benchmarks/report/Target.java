package dev.weir.benchmarks.report;

import dev.weir.benchmarks.server.Peer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ratio of two medians that Weir aims for, or without {@code other} the median itself. */
record Target(
        Measure measure,
        String subject,
        Measure yardstick,
        @Nullable String other,
        double goal,
        boolean atLeast) {
    private static final String WEIR = Peer.WEIR.title();
    private static final String RUST = Peer.RUST.title();
    private static final String REFERENCE = Peer.REFERENCE.title();
    private static final String DBOS = Peer.DBOS.title();
    private static final String TEMPORAL = Peer.TEMPORAL.title();

    static final List<Target> ALL = List.of(
            atLeast(20, Measure.APPENDS_64, REFERENCE),
            atLeast(1, Measure.APPENDS_64, RUST),
            atLeast(20, Measure.APPENDS_1, REFERENCE),
            atLeast(1.2, Measure.APPENDS_1, RUST),
            new Target(Measure.APPENDS_10_000, WEIR, Measure.APPENDS_64, REFERENCE, 20, true),
            atLeast(1, Measure.APPENDS_10_000, RUST),
            atLeast(1, Measure.APPENDS_ALONE, RUST),
            atLeast(1.3, Measure.TOKENS, RUST),
            atLeast(1.2, Measure.BATCHES, RUST),
            atLeast(0.6, Measure.COLD_APPENDS, RUST),
            new Target(Measure.AGENT_ITEMS, WEIR, Measure.APPENDS_64, WEIR, 0.5, true),
            atLeast(15, Measure.CALLS, Peer.RESTATE.title()),
            new Target(Measure.AGENT_CALLS, Subject.FROM_AGENTS, Measure.AGENT_CALLS, Subject.OVER_HTTP, 1.5, true),
            flat(Measure.EFFECT_TIME),
            atMost(1 / 3.0, Measure.DELIVERY_P50, REFERENCE),
            atMost(1 / 3.0, Measure.DELIVERY_P99, REFERENCE),
            atMost(1, Measure.DELIVERY_P50, RUST),
            atMost(0.8, Measure.FAN_OUT_P99, RUST),
            new Target(Measure.TOKEN_COST, Subject.ANSWERS_1000, Measure.TOKEN_COST, null, 22.5, false),
            atLeast(1.2, Measure.RELOAD, RUST),
            atLeast(1.2, Measure.RELOAD_RESTARTED, RUST),
            atLeast(1.2, Measure.RELOAD_AMONG_MANY, RUST),
            atLeast(10, Measure.CATCH_UP, REFERENCE),
            atLeast(1, Measure.CATCH_UP, RUST),
            atLeast(0.85, Measure.UPLOAD, Subject.BARE_FILE),
            new Target(Measure.SMALL_ITEMS, WEIR, Measure.APPENDS_64, WEIR, 5, true),
            atMost(2, Measure.START, Subject.IDLE_VERTX),
            new Target(Measure.CLI_CALL, WEIR, Measure.START, Subject.IDLE_VERTX, 1, false),
            new Target(Measure.THREAD_CAP, Subject.APPENDS, Measure.APPENDS_64, WEIR, 3, true),
            new Target(Measure.THREAD_CAP, Subject.AGENT_ITEMS, Measure.AGENT_ITEMS, WEIR, 3, true),
            new Target(Measure.THREAD_CAP, Subject.CALLS, Measure.CALLS, WEIR, 3, true),
            flat(Measure.SESSION_HEAP),
            flat(Measure.IDLE_HEAP),
            flat(Measure.STREAMS_COST),
            flat(Measure.STREAMS_HEAP),
            flat(Measure.READERS_COST),
            flat(Measure.HISTORY_COST),
            flat(Measure.HISTORY_HEAP),
            flat(Measure.HISTORY_RESTART),
            flat(Measure.FIRST_CALL),
            flat(Measure.LATE_FORK),
            level(Measure.RETAINED_DISK),
            level(Measure.SOAK_P99),
            level(Measure.SOAK_HEAP),
            beside(Subject.SPINNER),
            beside(Subject.LEAK),
            beside(Subject.FLOOD),
            beside(Subject.TIMER_STORM),
            beside(Subject.ALL_NEIGHBOURS),
            atLeast(10, Measure.WORKFLOWS_1, DBOS),
            atLeast(10, Measure.WORKFLOWS_1, TEMPORAL),
            atLeast(10, Measure.WORKFLOWS_1, Subject.TEMPORAL_LOCAL),
            new Target(Measure.WORKFLOWS_1, Subject.WEIR_ON_POSTGRES, Measure.WORKFLOWS_1, DBOS, 3, true),
            atLeast(10, Measure.WORKFLOWS_64, DBOS),
            atLeast(10, Measure.WORKFLOWS_64, TEMPORAL),
            atLeast(10, Measure.WORKFLOWS_64, Subject.TEMPORAL_LOCAL),
            new Target(Measure.WORKFLOWS_64, Subject.WEIR_ON_POSTGRES, Measure.WORKFLOWS_64, DBOS, 3, true),
            atLeast(1.5, Measure.POSTGRES_APPENDS, Subject.PGBENCH),
            new Target(Measure.CLUSTER_APPENDS, Subject.FORWARDED, Measure.CLUSTER_APPENDS, Subject.DIRECT, 0.5, true));

    private static Target atLeast(double goal, Measure measure, String other) {
        return new Target(measure, WEIR, measure, other, goal, true);
    }

    private static Target atMost(double goal, Measure measure, String other) {
        return new Target(measure, WEIR, measure, other, goal, false);
    }

    private static Target flat(Measure measure) {
        return new Target(measure, Subject.TENFOLD, measure, Subject.SMALL, 1.3, false);
    }

    private static Target level(Measure measure) {
        return new Target(measure, Subject.LATE, measure, Subject.EARLY, 1.3, false);
    }

    private static Target beside(String neighbours) {
        return new Target(Measure.NEIGHBOURS_P99, neighbours, Measure.NEIGHBOURS_P99, Subject.QUIET, 3, false);
    }

    boolean isMetBy(double ratio) {
        return atLeast ? ratio >= goal : ratio <= goal;
    }
}
