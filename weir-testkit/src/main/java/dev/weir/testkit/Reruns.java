package dev.weir.testkit;

import dev.weir.engine.core.Limits;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/** Runs a test's body again and again, under other conditions each time. */
final class Reruns {
    private final Runner runner;
    private final Executable body;

    /** Runs a body on an empty store, and returns how many commits there were. */
    @FunctionalInterface
    interface Runner {
        int run(Harness.Setup setup, Executable body) throws Throwable;
    }

    Reruns(Runner runner, Executable body) {
        this.runner = runner;
        this.body = body;
    }

    void atEveryCommit() {
        int commits = run(CrashPoint.NEVER, "The test fails without any crash.");
        if (commits == 0) {
            throw new AssertionError("The body made no commit, so there is nothing to crash at. Call an agent in it.");
        }
        for (int commit = 1; commit <= commits; commit++) {
            for (boolean stored : new boolean[] {false, true}) {
                CrashPoint point = new CrashPoint(commit, stored);
                run(
                        point,
                        "The test fails with a crash " + point + " of " + commits + ". To rerun that alone, use "
                                + point.asCall() + ".");
            }
        }
    }

    void at(CrashPoint point) {
        int commits = run(point, "The test fails with a crash " + point + ".");
        if (commits < point.commit()) {
            throw new AssertionError("There was no crash " + point + ", since the body made only " + commits + ".");
        }
    }

    void withAndWithoutSnapshots() {
        Transcript replayed = new Transcript();
        Transcript restored = new Transcript();
        run(
                new Harness.Setup(CrashPoint.NEVER, Limits.Checkpointing.NEVER, replayed),
                "The test fails without any checkpoint.");
        run(
                new Harness.Setup(CrashPoint.NEVER, Limits.Checkpointing.RELOADING, restored),
                "The test fails with a checkpoint loaded after every call, and passes without.");
        restored.requireLike(replayed);
    }

    private int run(CrashPoint point, String ifFailed) {
        return run(Harness.Setup.crashingAt(point), ifFailed);
    }

    private int run(Harness.Setup setup, String ifFailed) {
        try {
            return runner.run(setup, body);
        } catch (TestAbortedException | OutOfMemoryError e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(ifFailed + "\n" + e, e);
        }
    }
}
