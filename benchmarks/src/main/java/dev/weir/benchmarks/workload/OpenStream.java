package dev.weir.benchmarks.workload;

import dev.weir.benchmarks.load.AppendLoad;
import dev.weir.benchmarks.load.LedgerSession;
import dev.weir.benchmarks.load.Route;
import dev.weir.benchmarks.report.Measure;
import dev.weir.benchmarks.report.Subject;
import dev.weir.benchmarks.server.Servers;
import dev.weir.benchmarks.server.WeirNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** What it costs that one agent's stream stays open for ever. */
final class OpenStream {
    private static final int ITEMS_AFTER_FORK_POINT = 10;

    /** A fork is quick, so it takes more of them to steady a median. */
    private static final int FORKS_PER_REPEAT = 3;

    private static final int ITEMS_PER_SECOND = 50_000;
    private static final int SAMPLES_IN_A_HALF = 40;

    private OpenStream() {}

    static void recovery(Bench bench) throws IOException {
        recovery(bench, Subject.SMALL, bench.plan().size(400_000));
        recovery(bench, Subject.TENFOLD, bench.plan().size(4_000_000));
    }

    /** The forks follow the kills, so that at both sizes they meet a JVM that is equally warm. */
    private static void recovery(Bench bench, String size, int items) throws IOException {
        try (WeirNode weir = bench.servers().newWeir(Map.of())) {
            LedgerSession ledger = new LedgerSession(weir.origin());
            ledger.add(items);
            // The first start after a kill also replays the store's log, whose length is chance.
            var _ = weir.restart();
            bench.measure(Measure.FIRST_CALL, size, Duration.ZERO, _ -> {
                ledger.add(bench.plan().size(1000));
                var _ = weir.restart();
                long start = System.nanoTime();
                ledger.call();
                return 1e3 * Bench.secondsSince(start);
            });

            LedgerSession.Place nearTheEnd = ledger.end();
            ledger.add(ITEMS_AFTER_FORK_POINT);
            List<Double> millis = new ArrayList<>();
            for (int fork = 0; fork < FORKS_PER_REPEAT * bench.plan().repeats(); fork++) {
                long start = System.nanoTime();
                ledger.fork(nearTheEnd);
                millis.add(1e3 * Bench.secondsSince(start));
            }
            bench.report().add(Measure.LATE_FORK, size, millis);
            ledger.call();
        }
    }

    /** One session at a steady rate. A disk that keeps all of it is twice as full in the second half as in the first. */
    static void retention(Bench bench) throws IOException {
        Duration period = bench.plan().soak().dividedBy(600);
        int items = (int) Math.max(1, ITEMS_PER_SECOND * period.toMillis() / 1000);
        Path data = bench.servers().newFolder();
        // The reader has to stay ahead of retention, also on a stalled machine.
        String age = bench.plan().smoke() ? "1h" : "10s";
        try (WeirNode weir = bench.servers().newWeir(data, List.of("--retention=" + age), Map.of())) {
            AppendLoad load = new AppendLoad(Bench.routes(1, weir.origin(), Route::echo), 1);
            int half = bench.plan().smoke() ? 2 : SAMPLES_IN_A_HALF;
            int filling = half / 2;
            List<Double> mebibytes = new ArrayList<>();
            for (int sample = 0; sample < filling + 2 * half; sample++) {
                long end = System.nanoTime() + period.toNanos();
                load.fillTo(load.acknowledged() + items);
                load.readOn();
                LockSupport.parkNanos(end - System.nanoTime());
                mebibytes.add(Servers.bytesIn(data.toFile()) / (double) (1 << 20));
            }
            load.verify();
            bench.report().add(Measure.RETAINED_DISK, Subject.EARLY, mebibytes.subList(filling, filling + half));
            bench.report()
                    .add(Measure.RETAINED_DISK, Subject.LATE, mebibytes.subList(filling + half, mebibytes.size()));
        }
    }
}
