package dev.weir.checker;

import dev.weir.api.internal.AgentAdapter;
import java.security.CodeSource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the bytecode of agents for what a replay could not repeat. It initializes no class and runs none of them. */
public final class Checker {
    private Checker() {}

    /** Checks the implementations and the classes that come from the same folders or jars. */
    public static List<Finding> check(List<Class<?>> implementations) {
        return check(implementations, besides(implementations));
    }

    /**
     * Returns the findings, ordered by file and line.
     *
     * @param isOwn tells the application's classes, whose code is followed, from those of libraries
     * @throws UncheckedIOException if the loader of such a class does not have its class file as a resource
     */
    public static List<Finding> check(List<Class<?>> implementations, Predicate<Class<?>> isOwn) {
        return examine(implementations, isOwn).findings();
    }

    /**
     * Returns the places that depend on the machine's locale or time zone without naming it. They are not among the
     * findings, since a replay differs there only on a machine with other settings.
     */
    public static List<Finding> warnings(List<Class<?>> implementations) {
        return examine(implementations, besides(implementations)).warnings();
    }

    private static Report examine(List<Class<?>> implementations, Predicate<Class<?>> isOwn) {
        Report report = new Report();
        Map<ClassLoader, List<Class<?>>> byLoader = implementations.stream()
                .<Class<?>>map(Checker::original)
                .sorted(Comparator.comparing(Class::getName))
                .collect(Collectors.groupingBy(Class::getClassLoader, LinkedHashMap::new, Collectors.toList()));
        byLoader.forEach((loader, agents) -> {
            Program program = new Program(loader, type -> agents.contains(type) || isOwn.test(type));
            new Interpreter(program, agents, report).run();
        });
        return report;
    }

    /** Like {@link #check(List)}, but throws a {@link ReplayCheckException} that lists the findings, if any. */
    public static void require(List<Class<?>> implementations) {
        require(implementations, besides(implementations));
    }

    /** Like {@link #check(List, Predicate)}, but throws a {@link ReplayCheckException} if there are findings. */
    public static void require(List<Class<?>> implementations, Predicate<Class<?>> isOwn) {
        require(implementations, isOwn, _ -> {});
    }

    /** Like {@link #require(List, Predicate)}, and first passes on each of the {@link #warnings}. */
    public static void require(List<Class<?>> implementations, Predicate<Class<?>> isOwn, Consumer<Finding> warnings) {
        Report report = examine(implementations, isOwn);
        report.warnings().forEach(warnings);
        List<Finding> findings = report.findings();
        if (!findings.isEmpty()) {
            throw new ReplayCheckException(findings);
        }
    }

    private static Class<?> original(Class<?> implementation) {
        AgentAdapter.For adapted = implementation.getAnnotation(AgentAdapter.For.class);
        return adapted == null ? implementation : adapted.value();
    }

    private static Predicate<Class<?>> besides(List<Class<?>> implementations) {
        Set<Origin> origins =
                implementations.stream().map(Checker::original).map(Origin::of).collect(Collectors.toSet());
        return type -> origins.contains(Origin.of(type));
    }

    /** Classes that were defined in memory have no location, so only their loader tells them apart. */
    private record Origin(@Nullable ClassLoader loader, String location) {
        static Origin of(Class<?> type) {
            CodeSource source = type.getProtectionDomain().getCodeSource();
            return new Origin(type.getClassLoader(), String.valueOf(source == null ? null : source.getLocation()));
        }
    }
}
