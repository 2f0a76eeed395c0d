package dev.weir.state.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.internal.Hooks;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class InstrumenterTest {
    /** Loads one class of this file anew, instrumented. */
    private static Runnable load(Class<? extends Runnable> type) throws Exception {
        byte[] file;
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            file = Instrumenter.instrument(in.readAllBytes(), Instrumenter.Locks.ALL);
        }
        var loader = new ClassLoader(type.getClassLoader()) {
            final Class<?> defined = defineClass(type.getName(), file, 0, file.length);
        };
        return (Runnable) loader.defined.getConstructor().newInstance();
    }

    public static final List<String> SEEN = Collections.synchronizedList(new ArrayList<>());

    public static class Spins implements Runnable {
        @Override
        public synchronized void run() {
            try (AutoCloseable _ = () -> SEEN.add("closed")) {
                while (true) {
                    try {
                        SEEN.add("spins");
                        for (long odd = 1; odd != 0; odd += 2) {}
                    } catch (Throwable e) {
                        SEEN.add("caught");
                    }
                }
            } catch (Exception e) {
                SEEN.add("caught");
            } finally {
                SEEN.add("finally");
            }
        }
    }

    public static class Recurses implements Runnable {
        @Override
        public void run() {
            SEEN.add("spins");
            SEEN.add("came to " + fibonacci(1000));
        }

        private static long fibonacci(int n) {
            return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
        }
    }

    private static List<String> stop(Runnable code) throws InterruptedException {
        SEEN.clear();
        Thread thread = Thread.ofPlatform()
                .daemon()
                .uncaughtExceptionHandler((_, e) -> SEEN.add(e.getClass().getSimpleName()))
                .start(code);
        while (SEEN.isEmpty()) {
            Thread.onSpinWait();
        }
        Hooks.stop(thread);
        thread.join();
        return SEEN;
    }

    @Test
    void aLoopIsStoppedPastItsCatchClausesAndThroughItsCleanups() throws Exception {
        Runnable code = load(Spins.class);
        assertThat(stop(code)).containsExactly("spins", "closed", "finally", "Unwind");
        assertThat(Modifier.isSynchronized(code.getClass().getMethod("run").getModifiers()))
                .isFalse();
    }

    @Test
    void soIsARecursionWithNoLoop() throws Exception {
        assertThat(stop(load(Recurses.class))).containsExactly("spins", "Unwind");
    }

    public static class Exits implements Runnable {
        @Override
        @SuppressWarnings("SystemExitOutsideMain")
        public void run() {
            for (IntConsumer exit : List.<IntConsumer>of(
                    status -> System.exit(status),
                    status -> Runtime.getRuntime().halt(status),
                    System::exit,
                    Runtime.getRuntime()::exit)) {
                try {
                    exit.accept(3);
                } catch (Hooks.ExitRefused e) {
                    SEEN.add(e.getMessage());
                }
            }
        }
    }

    @Test
    void everyWayToNameAnExitThrows() throws Exception {
        SEEN.clear();
        load(Exits.class).run();
        assertThat(SEEN).hasSize(4).allMatch(message -> message.contains("status 3"));
    }

    /** The JDK's classes have every shape of handler, switch and monitor that a compiler makes. */
    @Test
    void aSampleOfTheJdkStillVerifiesAndKeepsItsCalls() throws IOException {
        List<Path> files;
        try (Stream<Path> all =
                Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java"))) {
            files = all.filter(file -> file.toString().endsWith(".class"))
                    .sorted()
                    .collect(Collectors.toList());
        }
        Collections.shuffle(files, new Random(Long.getLong("weir.seed", 1)));
        for (Path file : files.subList(0, Integer.getInteger("weir.runs", 500))) {
            byte[] original = Files.readAllBytes(file);
            byte[] instrumented = Instrumenter.instrument(original, Instrumenter.Locks.ALL);
            assertThat(ClassFile.of().verify(instrumented))
                    .as("%s", file)
                    .hasSameSizeAs(ClassFile.of().verify(original));
            Map<String, List<Integer>> before = Instrumenter.ownCalls(original);
            Instrumenter.ownCalls(instrumented)
                    .forEach((method, calls) -> assertThat(calls).as("%s", file).hasSameSizeAs(before.get(method)));
        }
    }

    @Test
    void aFileThatIsNoClassIsLeftToTheJvmToRefuse() {
        assertThat(Instrumenter.instrument(new byte[] {1, 2, 3}, Instrumenter.Locks.NONE))
                .isNull();
    }
}
