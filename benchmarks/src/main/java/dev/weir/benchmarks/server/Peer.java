package dev.weir.benchmarks.server;

/** The systems that are measured. */
public enum Peer {
    WEIR("Weir"),
    RUST("Rust server"),
    REFERENCE("Reference server"),
    RESTATE("Restate"),
    DBOS("DBOS"),
    TEMPORAL("Temporal");

    private final String title;

    Peer(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
