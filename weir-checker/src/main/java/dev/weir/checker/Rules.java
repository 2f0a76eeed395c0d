package dev.weir.checker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The methods of the JDK and of Scala's library that replayed code must not call, and what to use instead. */
final class Rules {
    /** The problem follows the method's name in a sentence. */
    record Rule(String problem, String replacement) {
        boolean isWarning() {
            return equals(HIDDEN_LOCALE) || equals(HIDDEN_ZONE);
        }

        /** Tells whether the methods only return a value, so that they do no harm if that is only logged. */
        boolean readsOnly() {
            return isWarning() || equals(CLOCK) || equals(ZONE) || equals(LOCALE);
        }
    }

    private record Row(Rule rule, Pattern methods) {}

    private static final String IN_EFFECT = "Move it into an effect: Durable.run(...).";

    static final Rule CLOCK = new Rule("reads the clock", "Use Durable.now().");
    static final Rule RANDOM = new Rule("is random", "Use Durable.random(), or a Random with a seed.");
    static final Rule SECURE = new Rule("is random", "Use Durable.randomUuid(), or make a secret in Durable.run(...).");
    static final Rule UUID = new Rule("is random", "Use Durable.randomUuid().");
    static final Rule SHUFFLE = new Rule("is random", "Use Collections.shuffle(list, Durable.random()).");
    static final Rule SLEEP = new Rule("sleeps", "Use Durable.sleep(duration).");
    static final Rule THREAD = new Rule(
            "uses another thread", "Use Durable.effect(name).start(...), and wait with Durable.all or Durable.first.");
    static final Rule PARALLEL = new Rule("uses other threads", "Use the sequential form.");
    static final Rule WAIT = new Rule(
            "waits for another thread", "Wait for a Pending or a stream, or move the wait into Durable.run(...).");
    static final Rule FILE = new Rule("does file I/O", IN_EFFECT);
    static final Rule NETWORK = new Rule("uses the network", IN_EFFECT);
    static final Rule DATABASE = new Rule("uses a database", IN_EFFECT);
    static final Rule PROCESS = new Rule("depends on a process", IN_EFFECT);
    static final Rule ENVIRONMENT = new Rule("depends on the environment", "Use Durable.config(Config.class).");
    static final Rule ZONE = new Rule("depends on the machine's time zone", "Name a zone, such as ZoneOffset.UTC.");
    static final Rule LOCALE = new Rule("depends on the machine's locale", "Name a locale, such as Locale.ROOT.");
    static final Rule HIDDEN_LOCALE = new Rule(
            "uses the machine's locale",
            "Pass a locale, as in toUpperCase(Locale.ROOT) or String.format(Locale.ROOT, ...).");
    static final Rule HIDDEN_ZONE =
            new Rule("uses the machine's time zone", "Use java.time, and name a zone such as ZoneOffset.UTC.");
    static final Rule IDENTITY = new Rule(
            "uses an identity hash code", "Use a value, such as an enum's name(), or override hashCode and toString.");

    static final Rule CONTEXT =
            new Rule("runs futures on other threads", "Use the agent's own context, Durable.executionContext.");
    static final Rule AWAIT = new Rule("blocks the agent's own futures", "Use flatMap, or return the Future.");

    private static final Map<String, List<Row>> TABLE = new HashMap<>();

    // A class stands for its subtypes too, and a package for its classes. Methods are a regular expression that
    // matches a name, or a name with its parameters' simple types. Constructors are called "new".
    static {
        row(CLOCK, "java.lang.System", "currentTimeMillis|nanoTime");
        row(CLOCK, "java.time", "now\\((ZoneId)?\\)");
        row(CLOCK, "java.time.chrono", "(now|dateNow)\\((ZoneId)?\\)");
        row(CLOCK, "java.time.InstantSource", "system.*|tick(Millis|Seconds|Minutes)");
        row(CLOCK, "java.util.Date", "new\\(\\)");
        row(CLOCK, "java.util.Calendar", "getInstance");
        row(CLOCK, "java.util.GregorianCalendar", "new\\((TimeZone)?,?(Locale)?\\)");

        row(RANDOM, "java.lang.Math java.lang.StrictMath", "random");
        row(SECURE, "java.security.SecureRandom", ".*");
        row(SECURE, "java.security.KeyPairGenerator javax.crypto.KeyGenerator", "gen.*");
        row(RANDOM, "java.util.Random java.util.SplittableRandom", "new\\(\\)");
        row(RANDOM, "java.util.concurrent.ThreadLocalRandom", ".*");
        row(RANDOM, "java.util.random.RandomGenerator", "getDefault|of");
        row(RANDOM, "java.util.random.RandomGeneratorFactory", "create\\(\\)");
        row(UUID, "java.util.UUID", "randomUUID");
        row(SHUFFLE, "java.util.Collections", "shuffle\\(List\\)");

        row(SLEEP, "java.lang.Thread java.util.concurrent.TimeUnit", "sleep");
        row(THREAD, "java.lang.Thread", "new|start|startVirtualThread|threadId|getId");
        row(THREAD, "java.lang.Thread$Builder", "start|unstarted");
        row(THREAD, "java.util.Timer java.util.concurrent.ThreadFactory", "new|newThread|schedule.*");
        row(THREAD, "java.util.concurrent.Executors", "new.*");
        row(THREAD, "java.util.concurrent.Executor", "execute|submit|invoke.*|schedule.*");
        row(THREAD, "java.util.concurrent.CompletionService java.util.concurrent.SubmissionPublisher", "submit|offer");
        row(THREAD, "java.util.concurrent.ForkJoinTask java.util.concurrent.StructuredTaskScope", "fork|invokeAll");
        row(THREAD, "java.util.concurrent.CompletionStage", ".*Async|orTimeout|completeOnTimeout|delayedExecutor");
        row(THREAD, "java.util.stream.Gatherers", "mapConcurrent");
        row(PARALLEL, "java.util.Collection java.util.Arrays java.util.stream.BaseStream", "parallel.*");
        row(WAIT, "java.lang.Object", "wait\\((long)?(,int)?\\)");
        row(WAIT, "java.lang.Thread java.util.concurrent.Future", "join|get");
        row(WAIT, "java.util.concurrent", "await.*|arriveAndAwaitAdvance|acquire.*|exchange|timed(Wait|Join)");
        row(WAIT, "java.util.concurrent.locks", "await.*|park.*");
        row(WAIT, "java.util.concurrent.BlockingQueue", "take.*|put.*|transfer|(poll|offer).*TimeUnit\\)");

        row(FILE, "java.nio.file.Files java.nio.file.WatchService java.io.RandomAccessFile", ".*");
        row(FILE, "java.nio.file.Path", "toRealPath|toAbsolutePath|register");
        row(FILE, "java.nio.file.FileSystems", "newFileSystem");
        row(FILE, "java.io.File", "exists|is(File|Directory|Hidden)|can.*|length|lastModified|list.*|get.*Space");
        row(FILE, "java.io.File", "create.*|delete.*|mkdirs?|renameTo|set.*|get(Absolute|Canonical).*");
        row(FILE, "java.io.FileInputStream java.io.FileOutputStream java.io.FileReader java.io.FileWriter", ".*");
        row(FILE, "java.io.PrintWriter java.io.PrintStream java.util.Formatter", "new\\((String|File)\\b.*");
        row(FILE, "java.util.Scanner", "new\\((File|Path)\\b.*");
        row(FILE, "java.util.zip.ZipFile java.util.prefs.Preferences", ".*");
        row(FILE, "java.nio.channels.FileChannel java.nio.channels.AsynchronousFileChannel", ".*");

        row(NETWORK, "java.net.Socket java.net.ServerSocket java.net.DatagramSocket java.net.URLConnection", ".*");
        row(NETWORK, "java.nio.channels.NetworkChannel java.nio.channels.Selector java.net.NetworkInterface", ".*");
        row(NETWORK, "javax.net.SocketFactory javax.net.ServerSocketFactory", "create.*");
        row(NETWORK, "java.net.URL", "open.*|getContent");
        row(NETWORK, "java.net.InetAddress", "get(All)?ByName|getLocalHost|get(Canonical)?HostName|isReachable");
        row(NETWORK, "java.net.http", "send.*|buildAsync");
        row(DATABASE, "java.sql.DriverManager javax.sql.DataSource", "getConnection");
        row(DATABASE, "java.sql.Connection java.sql.Statement java.sql.ResultSet", ".*");

        row(PROCESS, "java.lang.ProcessBuilder", "start.*");
        row(PROCESS, "java.lang.Process java.lang.ProcessHandle java.io.Console", ".*");
        row(PROCESS, "java.lang.management.ManagementFactory", ".*");
        row(PROCESS, "java.lang.Runtime", "exec|exit|halt|addShutdownHook|availableProcessors|.*Memory");
        row(PROCESS, "java.lang.System", "exit|console");
        row(PROCESS, "java.lang.IO", "readln");

        row(ENVIRONMENT, "java.lang.System", "getenv|(get|set|clear)Propert(y|ies)");
        row(ENVIRONMENT, "java.lang.Boolean java.lang.Integer java.lang.Long", "getBoolean|getInteger|getLong");
        row(ZONE, "java.time.ZoneId java.util.TimeZone", "systemDefault|[gs]etDefault");
        row(ZONE, "java.sql.Timestamp java.sql.Date java.sql.Time", "valueOf|toLocal.*");
        row(LOCALE, "java.util.Locale", "[gs]etDefault");
        row(HIDDEN_LOCALE, "java.lang.String", "to(Upper|Lower)Case\\(\\)");
        row(
                HIDDEN_LOCALE,
                "java.text.NumberFormat java.text.Collator java.text.BreakIterator",
                "get\\w*Instance\\(\\)");
        row(HIDDEN_LOCALE, "java.text.DecimalFormat java.text.MessageFormat", "new\\((String)?\\)|format\\(String,.*");
        row(HIDDEN_LOCALE, "java.time.format.DateTimeFormatter", "ofLocalized.*");
        row(HIDDEN_ZONE, "java.text.DateFormat", "new|get\\w*Instance");
        row(HIDDEN_ZONE, "java.util.Date java.util.GregorianCalendar", "new\\(int,.*");
        row(HIDDEN_ZONE, "java.util.Date", "to(Locale)?String|get(Year|Month|Date|Day|Hours|Minutes|TimezoneOffset)");
        row(IDENTITY, "java.lang.System java.util.Objects", "identityHashCode|toIdentityString");

        row(CONTEXT, "scala.concurrent.ExecutionContext$", "global|opportunistic|fromExecutor.*");
        row(CONTEXT, "scala.concurrent.ExecutionContext$Implicits$", "global");
        row(AWAIT, "scala.concurrent.Await$", "ready|result");
        row(CLOCK, "scala.concurrent.duration", "now|fromNow|timeLeft|hasTimeLeft|isOverdue");
        row(RANDOM, "scala.util.Random$", "next.*|between|shuffle|alphanumeric");
        row(RANDOM, "scala.util.Random", "new\\(\\)");
        row(RANDOM, "scala.math.package$", "random");
        row(FILE, "scala.io.Source$", "fromFile");
        row(NETWORK, "scala.io.Source$", "fromUR[LI]");
        row(PROCESS, "scala.io.StdIn$ scala.sys.process", ".*");
        row(ENVIRONMENT, "scala.sys.package$ scala.util.Properties$", "env.*|prop.*");
    }

    private Rules() {}

    private static void row(Rule rule, String owners, String methods) {
        Row row = new Row(rule, Pattern.compile(methods));
        for (String owner : owners.split(" ", -1)) {
            TABLE.computeIfAbsent(owner, _ -> new ArrayList<>()).add(row);
        }
    }

    /** Returns the classes and packages that have rules. */
    static Set<String> owners() {
        return TABLE.keySet();
    }

    static @Nullable Rule brokenBy(Call call, Program program) {
        if (Scala.isPartOfLazyVal(call)) {
            return null;
        }
        String signature = call.signature();
        String name = signature.substring(0, signature.indexOf('('));
        for (Class<?> type : program.supertypes(call.owner())) {
            for (String owner : List.of(type.getName(), type.getPackageName())) {
                for (Row row : TABLE.getOrDefault(owner, List.of())) {
                    if (row.methods().matcher(name).matches()
                            || row.methods().matcher(signature).matches()) {
                        return row.rule();
                    }
                }
            }
        }
        return null;
    }
}
