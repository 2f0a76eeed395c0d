package dev.weir.checker;

import static dev.weir.checker.Sources.assertMarkedLines;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each rule, next to the harmless calls that look like it. */
class RulesTest {
    @TempDir
    Path folder;

    @Test
    void clocksAndRandomness() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                class Agent implements Api {
                    public void go() throws Exception {
                        System.currentTimeMillis(); //! Durable.now()
                        LocalDate.now(ZoneOffset.UTC); //! LocalDate.now reads the clock
                        Clock.systemUTC(); //! Durable.now()
                        new Date(); //! new Date reads the clock
                        Calendar.getInstance(); //! Durable.now()
                        new Date(0);
                        LocalDate.now(Clock.fixed(Durable.now(), ZoneOffset.UTC));
                        Math.random(); //! Durable.random()
                        new Random(); //! Durable.random()
                        ThreadLocalRandom.current(); //! Durable.random()
                        new java.security.SecureRandom(); //! Durable.run
                        UUID.randomUUID(); //! Durable.randomUuid()
                        Collections.shuffle(new ArrayList<>()); //! shuffle(list, Durable.random())
                        Collections.shuffle(new ArrayList<>(), Durable.random());
                        new Random(42).nextInt(new SplittableRandom(1).nextInt());
                        UUID.nameUUIDFromBytes(new byte[1]);
                    }
                }
                """);
    }

    @Test
    void threadsAndWaits() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                class Agent implements Api {
                    BlockingQueue<String> queue = new LinkedBlockingQueue<>();
                    CompletableFuture<String> future = new CompletableFuture<>();
                    public void go() throws Exception {
                        Thread.sleep(5); //! Durable.sleep
                        TimeUnit.SECONDS.sleep(5); //! Durable.sleep
                        new Thread(() -> {}); //! Durable.effect(name).start
                        Thread.ofVirtual().start(() -> {}); //! another thread
                        var pool = Executors.newCachedThreadPool(); //! another thread
                        pool.submit(() -> 1); //! ExecutorService.submit
                        CompletableFuture.supplyAsync(() -> 1); //! supplyAsync
                        List.of(1).parallelStream(); //! sequential
                        IntStream.range(0, 9).parallel(); //! sequential
                        future.join(); //! waits
                        new CountDownLatch(1).await(); //! waits
                        wait(); //! waits
                        queue.take(); //! waits
                        queue.poll(1, TimeUnit.SECONDS); //! waits
                        queue.offer(queue.poll());
                        new ConcurrentHashMap<String, String>().get("a");
                        TimeUnit.SECONDS.toMillis(1);
                        Thread.currentThread().interrupt();
                    }
                }
                """);
    }

    @Test
    void ioAndEnvironment() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                class Agent implements Api {
                    HttpClient http = HttpClient.newHttpClient();
                    javax.sql.DataSource source;
                    public void go() throws Exception {
                        Files.readString(Path.of("a")); //! Durable.run
                        new File("a").exists(); //! file I/O
                        new FileReader("a"); //! file I/O
                        new PrintWriter("a"); //! file I/O
                        new Scanner(System.in); //! System.in
                        new PrintWriter(new StringWriter()).println(new Scanner("a").next());
                        new File(Path.of("a").resolve("b").toString()).getName();
                        var request = HttpRequest.newBuilder(URI.create("http://localhost")).build();
                        http.send(request, HttpResponse.BodyHandlers.ofString()); //! network
                        new Socket("localhost", 1); //! network
                        URI.create("http://localhost").toURL().openStream(); //! network
                        source.getConnection().createStatement(); //! database
                        new ProcessBuilder("ls").start(); //! process
                        System.getenv("A"); //! Durable.config
                        Integer.getInteger("a"); //! Durable.config
                        ZoneId.systemDefault(); //! ZoneOffset.UTC
                        Locale.getDefault(); //! Locale.ROOT
                        System.out.println(System.lineSeparator() + ZoneId.of("Europe/Oslo"));
                    }
                }
                """);
    }

    @Test
    void identityHashCodes() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                enum Color { RED, GREEN }
                record Key(Color color) {}
                record Name(String text) {}
                class Bare {}
                class Named { public String toString() { return "n"; } public int hashCode() { return Objects.hash(Color.RED); } }
                class Agent implements Api {
                    Map<Color, Integer> byColor = new HashMap<>();
                    Map<Color, Integer> ordered = new EnumMap<>(Color.class);
                    Map<Name, Color> byName = new HashMap<>();
                    Set<Key> keys = new HashSet<>();
                    public void go() {
                        System.identityHashCode(this); //! identity hash
                        Color.RED.hashCode(); //! hashCode of Color
                        new Object().hashCode(); //! hashCode of Object
                        String text = "is " + new Bare(); //! toString of Bare
                        text = "is " + new Named() + Color.RED + new Name("a") + "a".hashCode() + new Name("a").hashCode();
                        byColor.merge(Color.RED, 1, Integer::sum);
                        ordered.put(Color.RED, byColor.get(Color.RED));
                        byName.put(new Name("a"), Color.RED);
                        keys.add(new Key(Color.RED));
                        byColor.forEach((color, count) -> {}); //! EnumMap
                        for (Key key : keys) {} //! keys of type Key
                        ordered.forEach((color, count) -> {});
                        byName.forEach((name, color) -> {});
                    }
                }
                """);
    }

    @Test
    void mutableStatics() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                class Registry { static final Registry ONE = new Registry(); int count; String name = "a";
                    void bump() { count++; } //! Registry.ONE
                }
                class Agent implements Api {
                    static int calls;
                    static final List<String> SEEN = new ArrayList<>();
                    static final Map<String, List<String>> GROUPS = Map.of("a", new ArrayList<>());
                    static final AtomicLong NEXT = new AtomicLong();
                    static final int[] COUNTS = new int[3];
                    static final Random DICE = new Random(1);
                    static final Map<String, String> CACHE = new ConcurrentHashMap<>();
                    public void go() {
                        Durable.sleep(Duration.ofSeconds(calls++)); //! Agent.calls is not final
                        SEEN.add("a"); //! List.add changes what the static field Agent.SEEN holds
                        GROUPS.get("a").clear(); //! Agent.GROUPS
                        Durable.sleep(Duration.ofSeconds(NEXT.incrementAndGet())); //! Agent.NEXT
                        COUNTS[0]++; //! Agent.COUNTS
                        Arrays.fill(COUNTS, 0); //! Agent.COUNTS
                        DICE.nextInt(); //! Agent.DICE
                        append(SEEN);
                        Registry.ONE.bump();
                        Durable.sleep(Duration.ofSeconds(Registry.ONE.count + Registry.ONE.name.length()));
                        Durable.run("fill", context -> { CACHE.put("a", "b"); });
                        CACHE.get("a"); //! an effect changes
                    }
                    void append(List<String> list) {
                        list.add("b"); //! Agent.SEEN
                    }
                }
                """);
    }

    @Test
    void constantsAreNotState() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                enum Level { LOW, HIGH;
                    static final Map<String, Level> BY_NAME = new HashMap<>();
                    static { for (Level level : values()) BY_NAME.put(level.name(), level); }
                }
                record Cart(List<String> items) { static final Cart EMPTY = new Cart(List.of()); }
                class Agent implements Api {
                    static java.util.logging.Logger log = java.util.logging.Logger.getLogger("a");
                    static final System.Logger LOG = System.getLogger("a");
                    static final int[] PRIMES = {2, 3, 5};
                    static final String[] LABELS = {"a"};
                    static void keep(Object label) { if (label instanceof StringBuilder text) text.append("a"); }
                    static final byte[] NONE = {};
                    static final List<String> DEFAULTS = Arrays.asList("a", "b");
                    static final List<String> NO_NAMES = List.of();
                    static final java.util.regex.Pattern WORD = java.util.regex.Pattern.compile("[a-z]+");
                    static final java.math.BigDecimal RATE = new java.math.BigDecimal("1.5");
                    List<String> names = NO_NAMES;
                    byte[] buffer = NONE;
                    public void go() {
                        keep(LABELS[0]);
                        assert PRIMES[0] == 2;
                        switch (DayOfWeek.of(1)) { case MONDAY -> log.info("a"); default -> LOG.log(System.Logger.Level.INFO, "b"); }
                        Level[] levels = Level.values();
                        levels[0] = Level.BY_NAME.get("LOW");
                        int[] copy = PRIMES.clone();
                        copy[0] = PRIMES[1];
                        names = new ArrayList<>(DEFAULTS);
                        names.add(DEFAULTS.get(0));
                        buffer = Arrays.copyOf(buffer, 4);
                        buffer[0] = 1;
                        new Cart(new ArrayList<>(Cart.EMPTY.items())).items().add("a");
                        WORD.matcher("a").replaceAll(RATE.add(RATE).toString());
                    }
                }
                """);
    }

    @Test
    void iterationOrder() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                record Tags(Set<String> all) { Tags { all = Set.copyOf(all); } }
                class Agent implements Api {
                    static final Set<String> NAMES = Set.of("a", "b");
                    final Map<String, Integer> prices = Map.of("a", 1, "b", 2);
                    static Set<String> names() { return NAMES; }
                    public void go() {
                        for (String name : NAMES) {} //! iterates over the result of Set.of (App.java:4)
                        prices.forEach((name, price) -> {}); //! LinkedHashMap
                        for (var entry : prices.entrySet()) {} //! Map.of
                        names().stream().map(String::trim).toList(); //! streams
                        new ArrayList<>(prices.keySet()); //! copies
                        new LinkedHashSet<String>().addAll(NAMES); //! copies
                        List.copyOf(NAMES); //! copies
                        String.join(",", NAMES); //! copies
                        AgentStream.from(NAMES); //! copies
                        String text = "one of " + NAMES; //! prints
                        text = "%s".formatted(prices); //! prints
                        Tags tags = new Tags(new TreeSet<>());
                        tags.all().iterator(); //! Set.copyOf
                        text = "has " + tags; //! prints
                        var collected = Stream.of("a").collect(Collectors.toUnmodifiableSet());
                        collected.toArray(); //! toUnmodifiableSet
                        var copy = new HashMap<>(prices);
                        copy.values().forEach(price -> {}); //! Map.of
                        Collections.unmodifiableSet(NAMES).iterator(); //! Set.of
                        Map.ofEntries(Map.entry(1, 1), Map.entry(2, 2)).toString(); //! Map.ofEntries
                        Runnable later = () -> collected.forEach(name -> {}); //! toUnmodifiableSet
                        later.run();
                    }
                }
                """);
    }

    @Test
    void orderThatDoesNotShow() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { void go() throws Exception; }
                record Tags(Set<String> all) { Tags { all = Set.copyOf(all); } }
                class Agent implements Api {
                    static final Set<String> NAMES = Set.of("a", "b");
                    static final Map<String, List<Integer>> PRICES = Map.of("a", List.of(1, 2), "b", List.of());
                    static <T> T same(T value) { return value; }
                    public void go() {
                        NAMES.contains("a");
                        for (int price : PRICES.get("a")) {}
                        String text = "has " + NAMES.size() + Set.of() + Set.of("a") + Map.of("a", 1) + Map.ofEntries(Map.entry(1, 1));
                        NAMES.stream().anyMatch(text::contains);
                        NAMES.stream().map(String::trim).sorted().toList();
                        text = new TreeSet<>(NAMES) + " " + new TreeMap<>(PRICES);
                        Set<String> sorted = new TreeSet<>();
                        sorted.addAll(NAMES);
                        sorted.removeAll(NAMES);
                        new HashSet<>(NAMES).contains("a");
                        new ArrayList<Tags>().add(new Tags(sorted));
                        same(NAMES).size();
                        same(sorted).iterator();
                        Collection<String> local = NAMES;
                        local = List.of("a", "b");
                        local.iterator();
                        Durable.run("print", context -> NAMES.forEach(System.out::println));
                    }
                }
                """);
    }
}
