package dev.weir.benchmarks.report;

/** A quantity that is measured on several systems, or on Weir at several sizes. */
public enum Measure {
    APPENDS_64("Plain appends, 64 streams", "/s"),
    APPENDS_1("Plain appends, 1 stream", "/s"),
    APPENDS_ALONE("Plain appends, 1 connection", "/s"),
    APPENDS_10_000("Plain appends, 10,000 streams", "/s"),
    TOKENS("Single-token appends, 500 streams", "/s"),
    BATCHES("JSON records in batches of 80", "/s"),
    COLD_APPENDS("Appends in the first 3 seconds after a start", "/s"),
    AGENT_ITEMS("Items through 64 agents", "/s"),
    CALLS("Calls of 64 counters", "/s"),
    AGENT_CALLS("Calls of 64 counters, by caller", "/s"),
    EFFECT_TIME("Time for each effect in Durable.all, by their number", "µs"),
    DELIVERY_P50("Append to SSE reader, p50", "ms"),
    DELIVERY_P99("Append to SSE reader, p99", "ms"),
    FAN_OUT_P99("Append to 1,000 SSE readers, p99", "ms"),
    TOKEN_COST("Model answers: server time for a token", "µs"),
    TOKEN_BYTES("Model answers: stored for a token", "bytes"),
    TOKEN_RATE("Model answers: tokens delivered", "/s"),
    TOKEN_P50("Model answers: delay of a token, p50", "ms"),
    TOKEN_P99("Model answers: delay of a token, p99", "ms"),
    RELOAD("Reloads of a 1,500-token answer", "/s"),
    RELOAD_RESTARTED("Reloads after kill -9", "/s"),
    RELOAD_AMONG_MANY("Reloads among 100,000 answers", "/s"),
    CATCH_UP("Catch-up read of 1 GiB", "MiB/s"),
    UPLOAD("Byte upload over the WebSocket", "MiB/s"),
    SMALL_ITEMS("Small items over one WebSocket", "/s"),
    START("Start until healthy", "s"),
    CLI_CALL("A call from the CLI", "s"),
    THREAD_COST("Time of the busiest thread for a request, as on 8 cores", "µs"),
    THREAD_CAP("Requests that would fill the busiest thread", "/s"),
    SESSION_HEAP("Heap for each open session with a reader", "KiB"),
    IDLE_HEAP("Live heap with idle agents", "MiB"),
    RESIDENT("Peak resident memory under load", "MiB"),
    STREAMS_COST("Server time for an item, by streams", "µs"),
    STREAMS_HEAP("Live heap, by streams", "MiB"),
    READERS_COST("Server time for a delivery, by readers", "µs"),
    HISTORY_COST("Server time for an item, by history and stored data", "µs"),
    HISTORY_HEAP("Live heap, by history and stored data", "MiB"),
    HISTORY_RESTART("Restart, by finished history", "s"),
    FIRST_CALL("First call after kill -9, by items in an open stream", "ms"),
    LATE_FORK("Fork near the end of an open stream, by its items", "ms"),
    RETAINED_DISK("Disk of an endless conversation under retention", "MiB"),
    SOAK_RATE("Soak: appends", "/s"),
    SOAK_P99("Soak: append to SSE reader, p99", "ms"),
    SOAK_LONGEST("Soak: longest delivery", "ms"),
    SOAK_HEAP("Soak: live heap", "MiB"),
    SOAK_RESIDENT("Soak: resident memory", "MiB"),
    NEIGHBOURS_P99("Beside bad neighbours: calls and appends, p99", "ms"),
    NEIGHBOURS_LONGEST("Beside bad neighbours: longest request", "ms"),
    NEIGHBOURS_REFUSALS("Beside bad neighbours: retried after a 503", "requests"),
    WORKFLOWS_1("Ten-step workflows, 1 key", "/s"),
    WORKFLOWS_64("Ten-step workflows, 64 keys", "/s"),
    POSTGRES_APPENDS("Writes to PostgreSQL, 64 clients", "/s"),
    CLUSTER_APPENDS("Plain appends in a cluster", "/s"),
    FAILOVER("From kill -9 to the next append", "s");

    final String title;
    final String unit;

    Measure(String title, String unit) {
        this.title = title;
        this.unit = unit;
    }
}
