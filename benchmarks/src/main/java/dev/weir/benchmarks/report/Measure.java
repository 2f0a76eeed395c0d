package dev.weir.benchmarks.report;

/** A quantity that is measured on several systems, or on Weir at several sizes. */
public enum Measure {
    APPENDS_64("Plain appends, 64 streams", "/s"),
    APPENDS_1("Plain appends, 1 stream", "/s"),
    APPENDS_10_000("Plain appends, 10,000 streams", "/s"),
    AGENT_ITEMS("Items through 64 agents", "/s"),
    CALLS("Calls of 64 counters", "/s"),
    DELIVERY_P50("Append to SSE reader, p50", "ms"),
    DELIVERY_P99("Append to SSE reader, p99", "ms"),
    FAN_OUT_P99("Append to 1,000 SSE readers, p99", "ms"),
    CATCH_UP("Catch-up read of 1 GiB", "MiB/s"),
    UPLOAD("Byte upload over the WebSocket", "MiB/s"),
    SMALL_ITEMS("Small items over one WebSocket", "/s"),
    START("Start until healthy", "s"),
    CLI_CALL("A call from the CLI", "s"),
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
