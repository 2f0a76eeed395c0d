package dev.weir.checker;

import static dev.weir.checker.Sources.assertMarkedLines;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is only logged or counted does no harm, and the same value does as soon as anything else depends on it. */
class LoggingTest {
    @TempDir
    Path folder;

    @Test
    void whatIsOnlyLogged() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { AgentStream<String> go(AgentStream<String> input); }
                record Tags(Set<String> all) {}
                class Agent implements Api {
                    static final System.Logger LOG = System.getLogger("a");
                    static final java.util.logging.Logger JUL = java.util.logging.Logger.getLogger("a");
                    static final Set<String> NAMES = Set.of("a", "b");
                    static final Instant BOOT = Instant.now();
                    final long born = System.currentTimeMillis();
                    public AgentStream<String> go(AgentStream<String> input) {
                        long start = System.nanoTime();
                        Durable.sleep(Duration.ofSeconds(1));
                        LOG.log(System.Logger.Level.INFO, "Took {0} ms since {1}", (System.nanoTime() - start) / 1_000_000, born);
                        JUL.info(() -> "Up for " + Duration.between(BOOT, Instant.now()).toSeconds());
                        System.err.printf("%s %s%n", new Date(), ZoneId.systemDefault());
                        if (millisSince(start) > 1000) {
                            warn("Slow: " + millisSince(start) / 1000);
                        }
                        JUL.info("Of " + NAMES + String.join(",", NAMES) + new Tags(NAMES) + new ArrayList<>(NAMES));
                        JUL.info(NAMES.stream().map(name -> name.trim()).collect(Collectors.joining()));
                        NAMES.forEach(System.out::println);
                        NAMES.forEach(name -> warn(name));
                        for (String name : NAMES) {
                            JUL.info(name);
                        }
                        return input.map(item -> {
                            IO.println(millisSince(start));
                            return item;
                        });
                    }
                    long millisSince(long start) { return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start); }
                    static void warn(String text) { JUL.warning(text); }
                }
                """);
    }

    @Test
    void whatIsLoggedAndUsed() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { long a(); Stamp b(); long c(); void d(Sink sink, int x, int y); String e(); }
                interface Sink { void take(long value); }
                record Stamp(long at) {}
                record Tags(Set<String> all) {}
                class Agent implements Api {
                    static final Set<String> NAMES = Set.of("a", "b");
                    final List<String> seen = new ArrayList<>();
                    long last;
                    static void log(Object value) { System.out.println(value); }
                    public long a() { long now = System.nanoTime(); log(now); return now; } //! clock
                    public Stamp b() { Stamp stamp = new Stamp(System.nanoTime()); log(stamp.at()); return stamp; } //! clock
                    public long c() { return last; }
                    public void d(Sink sink, int x, int y) {
                        log(last = System.nanoTime()); //! clock
                        long a = System.nanoTime(); log(a); sink.take(a); //! clock
                        long b = System.nanoTime(); log(b); Durable.run("b", Long.class, _ -> b); //! clock
                        long c = System.nanoTime(); log(1 / c); //! clock
                        if (System.nanoTime() > 0) { log("late"); seen.clear(); } //! clock
                        if (System.nanoTime() > 0) { log("late"); forget(); } //! clock
                        if (System.nanoTime() > 0) { log("late"); sink.take(1); } //! clock
                        if (System.nanoTime() > 0) { log("late"); x = y; } //! clock
                        if (System.nanoTime() > 0) { log("late"); x = 1; } //! clock
                        if (System.nanoTime() > 0) { log("late"); x++; } //! clock
                        long d = System.nanoTime(); log(d); sink.take(d > 0 ? x : y); //! clock
                        while (seen.isEmpty()) { if (System.nanoTime() > 0) { log("late"); continue; } forget(); } //! clock
                        new PrintStream(new ByteArrayOutputStream()).println(System.nanoTime()); //! clock
                        for (String name : NAMES) { log(name); seen.add(name); } //! Set.of
                        NAMES.forEach(name -> { log(name); Durable.run(name, _ -> {}); }); //! Set.of
                        NAMES.forEach(name -> { log(name); last = 1; }); //! Set.of
                        log(NAMES.stream().map(seen::add).toList()); //! Set.of
                        List<String> copy = new ArrayList<>(NAMES); log(copy); seen.addAll(copy); //! Set.of
                        log(System.getenv("A")); //! environment
                        if (System.nanoTime() > 0) { log("late"); return; } //! clock
                        forget();
                    }
                    public String e() {
                        Tags tags = new Tags(NAMES);
                        log("Of " + tags);
                        return "Of " + tags; //! Set.of
                    }
                    void forget() { seen.clear(); }
                }
                """);
    }

    @Test
    void metrics() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { long go(String kind); }
                class Metrics { static final Metrics ALL = new Metrics(); long calls; final LongAdder items = new LongAdder();
                    void hit() { calls++; items.add(2); }
                }
                class Agent implements Api {
                    static int calls, tickets;
                    static final AtomicLong HITS = new AtomicLong(), IDS = new AtomicLong(), LIMITED = new AtomicLong();
                    static final LongAdder NANOS = new LongAdder();
                    static final Map<String, LongAdder> BY_KIND = new ConcurrentHashMap<>();
                    static final Map<String, Integer> COUNTS = new ConcurrentHashMap<>();
                    final AtomicLong own = new AtomicLong();
                    public long go(String kind) {
                        long start = System.nanoTime();
                        calls++;
                        Metrics.ALL.hit();
                        BY_KIND.computeIfAbsent(kind, _ -> new LongAdder()).increment();
                        COUNTS.merge(kind, 1, Integer::sum);
                        if (HITS.incrementAndGet() % 100 == 0) System.out.println(HITS + " " + calls + BY_KIND);
                        Durable.run("push", Long.class, _ -> HITS.getAndSet(0));
                        NANOS.add(System.nanoTime() - start);
                        own.set(System.nanoTime()); //! clock
                        LIMITED.incrementAndGet(); //! Agent.LIMITED
                        if (LIMITED.get() > 9) throw new IllegalStateException();
                        long id = IDS.incrementAndGet(); //! Agent.IDS
                        return id + tickets++; //! Agent.tickets is not final
                    }
                }
                """);
    }
}
