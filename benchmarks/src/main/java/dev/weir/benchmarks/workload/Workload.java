package dev.weir.benchmarks.workload;

import java.io.IOException;

/** What can be named on the command line, in the order in which it runs. */
public enum Workload {
    APPENDS,
    STREAMS,
    AGENTS,
    CALLS,
    DELIVERY,
    FANOUT,
    CATCHUP,
    UPLOAD,
    ITEMS,
    START,
    SESSIONS,
    IDLE,
    RESIDENT,
    GROWTH,
    RECOVERY,
    RETENTION,
    SOAK,
    NEIGHBOURS,
    POSTGRES,
    CLUSTER;

    public void run(Bench bench) throws IOException {
        switch (this) {
            case APPENDS -> Throughput.fewStreams(bench);
            case STREAMS -> Throughput.manyStreams(bench);
            case AGENTS -> Throughput.agentItems(bench);
            case CALLS -> Throughput.calls(bench);
            case DELIVERY -> Latency.delivery(bench);
            case FANOUT -> Latency.fanOut(bench);
            case CATCHUP -> CatchUp.run(bench);
            case UPLOAD -> Sockets.upload(bench);
            case ITEMS -> Sockets.smallItems(bench);
            case START -> StartUp.run(bench);
            case SESSIONS -> Memory.sessions(bench);
            case IDLE -> Memory.idleAgents(bench);
            case RESIDENT -> Memory.resident(bench);
            case GROWTH -> Growth.run(bench);
            case RECOVERY -> OpenStream.recovery(bench);
            case RETENTION -> OpenStream.retention(bench);
            case SOAK -> Soak.run(bench);
            case NEIGHBOURS -> Neighbours.run(bench);
            case POSTGRES -> Shared.appends(bench);
            case CLUSTER -> Shared.cluster(bench);
        }
    }
}
