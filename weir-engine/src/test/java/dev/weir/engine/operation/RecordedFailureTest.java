package dev.weir.engine.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import javax.tools.ToolProvider;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordedFailureTest {
    private static final String SECRET = "hunter2-secret";
    private static final ClassLoader LOADER = RecordedFailureTest.class.getClassLoader();
    private static final Redactor REDACTOR = RedactorTest.of(SECRET);

    static class ApiException extends RuntimeException {
        final int status;
        final Optional<String> requestId = Optional.of("r1");
        final Object detail;

        ApiException(int status, Object detail, Throwable cause) {
            super("The API answered " + status, cause);
            this.status = status;
            this.detail = detail;
        }
    }

    record Problem(String code, OptionalInt retryAfter, List<Optional<String>> hints) {}

    static final class Headers {
        final Map<String, String> byName = new TreeMap<>(Map.of("a", "b"));
        final Set<String> names = byName.keySet();
        final OptionalLong length = OptionalLong.empty();
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T recorded(T failure) throws Exception {
        Out out = new Out();
        RecordedFailure.write(out, RecordedFailure.of(failure, LOADER, REDACTOR));
        assertThat(new String(out.toArray(), ISO_8859_1).replace("\0", "")).doesNotContain(SECRET);
        return (T) RecordedFailure.read(new In(out.toArray())).rebuild(LOADER);
    }

    private static Set<String> lostOf(Throwable failure) {
        Set<String> lost = new TreeSet<>();
        new FailureWriter(LOADER, REDACTOR, lost).write(failure);
        return lost;
    }

    @Test
    void plainDataIsKeptThoughItIsNotSerializable() throws Exception {
        Problem problem = new Problem("slow", OptionalInt.of(3), List.of(Optional.empty(), Optional.of("wait")));
        ApiException thrown = new ApiException(429, problem, new ApiException(503, new Headers(), null));

        assertThat(recorded(thrown)).satisfies(back -> {
            assertThat(List.of(back.status, back.requestId, back.detail))
                    .containsExactly(429, Optional.of("r1"), problem);
            assertThat(((ApiException) back.getCause()).detail)
                    .usingRecursiveComparison()
                    .isEqualTo(new Headers());
        });
        assertThat(lostOf(thrown)).isEmpty();
    }

    @Test
    void aFieldThatCannotBeKeptCostsNoOther() throws Exception {
        Map<Object, String> reasons = Map.of(
                Thread.currentThread(),
                "not plain data",
                List.of((Runnable) () -> {}),
                "not plain data",
                new byte[100_000],
                "too large",
                List.of("x".repeat(100_000)),
                "too large",
                SECRET.getBytes(UTF_8),
                "holds a secret",
                SECRET.toCharArray(),
                "holds a secret");
        for (var reason : reasons.entrySet()) {
            Exception thrown = new SQLException("failed", "40001", new ApiException(429, reason.getKey(), null));
            thrown.addSuppressed(new ApiException(500, "key " + SECRET, thrown));

            SQLException back = (SQLException) recorded(thrown);

            ApiException cause = (ApiException) back.getCause();
            assertThat(List.of(back.getSQLState(), cause.status, cause.requestId))
                    .containsExactly("40001", 429, Optional.of("r1"));
            assertThat(cause.detail).isNull();
            assertThat(((ApiException) back.getSuppressed()[0]).detail).isEqualTo("key [secret]");
            assertThat(lostOf(thrown)).containsExactly("ApiException.detail (" + reason.getValue() + ")");
        }
    }

    @Test
    void longTextsAreCutRatherThanFieldsLost() throws Exception {
        String body = "x".repeat(100_000);
        ApiException thrown =
                new ApiException(400, "kept", new IOException(body, new URISyntaxException(body + "y", "bad", 7)));

        ApiException back = recorded(thrown);

        assertThat(back.detail).isEqualTo("kept");
        assertThat(back.getCause()).isInstanceOf(IOException.class).hasMessage("x".repeat(1024));
        assertThat(((URISyntaxException) back.getCause().getCause()).getIndex()).isEqualTo(7);
        assertThat(recorded(new SQLException(body, "40001")).getSQLState()).isEqualTo("40001");
    }

    static final class Unwritable extends RuntimeException {
        Unwritable() {
            super("odd");
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            throw new IOException("Never to " + out);
        }
    }

    @Test
    void aCauseThatCannotBeKeptLeavesItsText() throws Exception {
        ApiException thrown = new ApiException(429, "kept", new Unwritable());

        assertThat(recorded(thrown).detail).isEqualTo("kept");
        assertThat(recorded(thrown).getCause()).hasMessage(Unwritable.class.getName() + ": odd");
        assertThat(lostOf(thrown)).containsExactly("the cause Unwritable (not plain data)");
    }

    static final class Logged extends ApiException {
        final transient String response = "the user's text".strip();

        Logged() {
            super(429, Thread.currentThread(), null);
        }
    }

    @Test
    void theLogNamesWhatWasNotKeptOnce() throws Exception {
        assertThat(logOf(() -> List.of(recorded(new Logged()), recorded(new Logged()))))
                .containsOnlyOnce("Logged reaches agents without: ApiException.detail (not plain data),"
                        + " Logged.response (transient).")
                .doesNotContain("the user's text");
    }

    @Test
    void aClassMayGainLoseAndRetypeFields(@TempDir Path folder) throws Exception {
        ClassLoader before = compile(folder, "int status = 429; String code = \"slow\"; int wait = 3; long gone = 1;");
        ClassLoader after = compile(folder, "int status; String code; long wait; String added; void method() {}");
        Throwable thrown =
                (Throwable) before.loadClass("Refusal").getConstructor().newInstance();
        // Format 1 holds the type, the message and the exception as the JDK serializes it.
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(plain)) {
            out.writeObject(thrown);
        }
        Out format1 = new Out().text("Refusal").flag(false).bytes(plain.toByteArray());

        List<Object> values = new ArrayList<>();
        String log = logOf(() -> {
            for (RecordedFailure failure : List.of(
                    RecordedFailure.read(new In(format1.toArray())), RecordedFailure.of(thrown, before, REDACTOR))) {
                Throwable back = failure.rebuild(after);
                for (String name : List.of("status", "code", "wait")) {
                    Field field = back.getClass().getDeclaredField(name);
                    field.setAccessible(true);
                    values.add(field.get(back));
                }
            }
            return values;
        });

        assertThat(values).containsExactly(429, "slow", 0L, 429, "slow", 0L);
        assertThat(log).containsOnlyOnce("Refusal.added (its class has changed), Refusal.wait (its class has changed)");
    }

    @Test
    void theNameUnderWhichPlainDataIsStoredStays() {
        byte[] stored = RecordedFailure.of(new ApiException(1, null, null), LOADER, REDACTOR)
                .serialized();

        assertThat(new String(stored, ISO_8859_1)).containsPattern("dev\\.weir\\.engine\\.[a-z.]+StandIn");
    }

    @Property(tries = 50, seed = "1")
    void everyFieldOfAChainIsKeptOrNamed(@ForAll @Size(min = 1, max = 6) List<@IntRange(max = 80) Integer> kibibytes)
            throws Exception {
        ApiException thrown = null;
        for (int size : kibibytes.reversed()) {
            thrown = new ApiException(size, Optional.of("x".repeat(size * 1024)), thrown);
        }

        ApiException back = recorded(thrown);

        boolean complete = true;
        for (int size : kibibytes) {
            assertThat(List.of(back.status, back.requestId)).containsExactly(size, Optional.of("r1"));
            assertThat(back.detail).isIn(null, Optional.of("x".repeat(size * 1024)));
            complete &= back.detail != null;
            back = (ApiException) back.getCause();
        }
        assertThat(lostOf(thrown)).isEqualTo(complete ? Set.of() : Set.of("ApiException.detail (too large)"));
        assertThat(complete || kibibytes.stream().mapToInt(size -> size).sum() > 60)
                .isTrue();
    }

    private static ClassLoader compile(Path folder, String members) throws IOException {
        Path classes = Files.createTempDirectory(folder, "classes");
        Path file = Files.writeString(
                classes.resolve("Refusal.java"), "public class Refusal extends Exception {" + members + "}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, LOADER);
    }

    private static String logOf(Callable<?> work) throws Exception {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            work.call();
        } finally {
            System.setErr(original);
        }
        return log.toString(UTF_8);
    }
}
