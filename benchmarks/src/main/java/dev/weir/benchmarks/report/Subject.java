package dev.weir.benchmarks.report;

/** What a figure is of, where that is no {@link dev.weir.benchmarks.server.Peer}. */
public final class Subject {
    public static final String BARE_FILE = "Bare write and sync";
    public static final String IDLE_VERTX = "Do-nothing Vert.x";
    public static final String SMALL = "1×";
    public static final String TENFOLD = "10×";
    public static final String EARLY = "First half";
    public static final String LATE = "Second half";

    public static final String QUIET = "No neighbour";
    public static final String SPINNER = "A spinner";
    public static final String LEAK = "A leak";
    public static final String FLOOD = "A flood";
    public static final String TIMER_STORM = "A timer storm";
    public static final String ALL_NEIGHBOURS = "All four";
    public static final String PGBENCH = "pgbench";
    public static final String DIRECT = "Sent to the owner";
    public static final String FORWARDED = "Sent to another node";

    public static final String FROM_AGENTS = "Other agents";
    public static final String OVER_HTTP = "HTTP clients";
    public static final String ANSWERS_1000 = "1,000 answers";
    public static final String ANSWERS_5000 = "5,000 answers";
    public static final String APPENDS = "Plain appends";
    public static final String AGENT_ITEMS = "Items through agents";
    public static final String CALLS = "Calls";
    public static final String WEIR_ON_POSTGRES = "Weir on PostgreSQL";
    public static final String TEMPORAL_LOCAL = "Temporal, local";

    private Subject() {}
}
