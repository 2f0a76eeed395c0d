package runaways;

import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.ReplaySafe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;

public final class WildAgent implements Wild {
    private final List<String> notes = new ArrayList<>();
    private final List<byte[]> kept = new ArrayList<>();
    private final transient Object monitor = new Object();
    private final transient ReentrantLock reentrant = new ReentrantLock();
    private int total;

    private static final class Cache {
        static final List<byte[]> ENTRIES = new ArrayList<>();
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public void spin() {
        notes.add("before");
        var _ = Durable.now();
        notes.add("after");
        try {
            while (total >= 0) {
                total &= 1;
            }
        } finally {
            report("The spinning thread has ended");
        }
    }

    @ReplaySafe(reason = "shows the test what no journal holds")
    private static void report(String line) {
        try {
            Files.writeString(
                    Path.of(System.getProperty("reports")),
                    line + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public AgentStream<String> persist(AgentStream<String> input) {
        return AgentStream.produce(out -> {
            while (true) {
                try {
                    input.pull().ifPresent(out::emit);
                } catch (Throwable e) {
                    total = 1;
                }
            }
        });
    }

    @Override
    public void leak(String where) {
        try {
            switch (where) {
                case "field" -> fill(kept);
                case "variable" -> fill(new ArrayList<>());
                case "later" -> {
                    try {
                        awaitSignal();
                        fill(kept);
                    } finally {
                        report("The leaking thread has ended");
                    }
                }
                case "static" -> Durable.run("fill", _ -> fill(Cache.ENTRIES));
                default -> Durable.run("fill", _ -> fill(new ArrayList<>()));
            }
        } catch (Throwable e) {
            notes.add("caught " + e.getClass().getSimpleName());
        }
    }

    private static void fill(List<byte[]> list) {
        while (list.add(new byte[16 * 1024])) {}
    }

    @Override
    public int allocate() {
        awaitSignal();
        return new byte[1 << 30].length;
    }

    @ReplaySafe(reason = "lets the test see that the call is stored")
    private static void awaitSignal() {
        while (!Files.exists(Path.of(System.getProperty("reports")))) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Override
    public int recurse(int depth) {
        return depth == 0 ? Durable.run("bottom", Integer.class, _ -> 0) : recurse(depth - 1) + 1;
    }

    @Override
    public String exit(String how) {
        try {
            Durable.run("tool", _ -> {
                if (how.equals("reflection")) {
                    System.class.getMethod("exit", int.class).invoke(null, 3);
                } else {
                    Runtime.getRuntime().exit(3);
                }
            });
            return "returned";
        } catch (Exception e) {
            notes.add(e.toString());
            return "failed";
        }
    }

    @Override
    public AgentStream<String> hold(String lock, AgentStream<String> input) {
        return input.map(item -> item
                + locked(lock, () -> {
                    var _ = Durable.run("slow", Integer.class, _ -> {
                        awaitSignal();
                        return 0;
                    });
                    return ++total;
                }));
    }

    @Override
    public int enter(String lock) {
        var _ = locked(lock, () -> total);
        // A producer that is pulled has a thread of its own.
        try (AgentStream<Integer> again = AgentStream.produce(out -> out.emit(locked(lock, () -> total)))) {
            return again.pull().orElseThrow();
        }
    }

    private int locked(String lock, IntSupplier work) {
        switch (lock) {
            case "method" -> {
                return inMethod(work);
            }
            case "static" -> {
                return inStaticMethod(work);
            }
            case "block" -> {
                synchronized (monitor) {
                    return work.getAsInt();
                }
            }
            default -> {
                reentrant.lock();
                try {
                    return work.getAsInt();
                } finally {
                    reentrant.unlock();
                }
            }
        }
    }

    private synchronized int inMethod(IntSupplier work) {
        return work.getAsInt();
    }

    private static synchronized int inStaticMethod(IntSupplier work) {
        return work.getAsInt();
    }

    @Override
    public AgentStream<String> poll() {
        return AgentStream.produce(out -> {
            try {
                while (true) {
                    try {
                        out.emit("polled");
                        Durable.sleep(Duration.ofHours(1));
                    } catch (Throwable e) {
                        report("It caught " + e);
                    }
                }
            } finally {
                report("The polling thread has ended");
            }
        });
    }
}
