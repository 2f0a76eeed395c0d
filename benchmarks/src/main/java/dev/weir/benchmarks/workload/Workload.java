package dev.weir.benchmarks.workload;

import java.io.IOException;

/** What can be named on the command line, in the order in which it runs. */
public enum Workload {
    APPENDS,
    STREAMS,
    TOKENS,
    BATCHES,
    COLD,
    AGENTS,
    CALLS,
    AGENTCALLS,
    EFFECTS,
    DELIVERY,
    FANOUT,
    ANSWERS,
    RELOAD,
    CATCHUP,
    UPLOAD,
    ITEMS,
    START,
    THREADS,
    SESSIONS,
    IDLE,
    RESIDENT,
    GROWTH,
    RECOVERY,
    RETENTION,
    SOAK,
    NEIGHBOURS,
    WORKFLOW,
    POSTGRES,
    CLUSTER;

    public void run(Bench bench) throws IOException {
        switch (this) {
            case APPENDS -> Throughput.fewStreams(bench);
            case STREAMS -> Throughput.manyStreams(bench);
            case TOKENS -> Throughput.tokens(bench);
            case BATCHES -> Throughput.batches(bench);
            case COLD -> StartUp.firstAppends(bench);
            case AGENTS -> Throughput.agentItems(bench);
            case CALLS -> Throughput.calls(bench);
            case AGENTCALLS -> Inside.calls(bench);
            case EFFECTS -> Inside.effects(bench);
            case DELIVERY -> Latency.delivery(bench);
            case FANOUT -> Latency.fanOut(bench);
            case ANSWERS -> Answers.run(bench);
            case RELOAD -> Reload.run(bench);
            case CATCHUP -> CatchUp.run(bench);
            case UPLOAD -> Sockets.upload(bench);
            case ITEMS -> Sockets.smallItems(bench);
            case START -> StartUp.run(bench);
            case THREADS -> Threads.run(bench);
            case SESSIONS -> Memory.sessions(bench);
            case IDLE -> Memory.idleAgents(bench);
            case RESIDENT -> Memory.resident(bench);
            case GROWTH -> Growth.run(bench);
            case RECOVERY -> OpenStream.recovery(bench);
            case RETENTION -> OpenStream.retention(bench);
            case SOAK -> Soak.run(bench);
            case NEIGHBOURS -> Neighbours.run(bench);
            case WORKFLOW -> Workflows.run(bench);
            case POSTGRES -> Shared.appends(bench);
            case CLUSTER -> Shared.cluster(bench);
        }
    }
}
