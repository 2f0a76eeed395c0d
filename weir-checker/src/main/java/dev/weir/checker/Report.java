package dev.weir.checker;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Collects findings: one for each line and kind of mistake, however many ways lead there. */
final class Report {
    private record Key(String file, int line, String replacement) {}

    private static final Comparator<Key> ORDER =
            Comparator.comparing(Key::file).thenComparingInt(Key::line).thenComparing(Key::replacement);

    private final Map<Key, Finding> findings = new TreeMap<>(ORDER);
    private final Map<Key, Finding> warnings = new TreeMap<>(ORDER);
    private final List<Consumer<Uses>> undecided = new ArrayList<>();

    /** Notes something that is wrong only where a replay depends on it. */
    void ifReplayed(Site site, String problem, String replacement) {
        ifReplayed(site, problem, replacement, uses -> isOnlyLogged(site, uses));
    }

    void ifReplayed(Site site, String problem, String replacement, Predicate<Uses> isHarmless) {
        putOff(findings, site, problem, replacement, isHarmless);
    }

    /** Notes something that goes differently only on a machine with other settings. */
    void warn(Site site, String problem, String replacement) {
        putOff(warnings, site, problem, replacement, uses -> isOnlyLogged(site, uses));
    }

    void unlessSuppressed(Site site, String problem, String replacement) {
        if (!site.suppressed()) {
            add(site, problem, replacement);
        }
    }

    void add(Site site, String problem, String replacement) {
        add(findings, site, problem, replacement);
    }

    /** Runs last, when it is known where each value ends up. */
    void decide(Uses uses) {
        undecided.forEach(decision -> decision.accept(uses));
        undecided.clear();
    }

    List<Finding> findings() {
        return List.copyOf(findings.values());
    }

    List<Finding> warnings() {
        return List.copyOf(warnings.values());
    }

    private void putOff(Map<Key, Finding> into, Site site, String problem, String fix, Predicate<Uses> isHarmless) {
        if (site.mode().matters() && !site.suppressed()) {
            undecided.add(uses -> {
                if (!isHarmless.test(uses)) {
                    add(into, site, problem, fix);
                }
            });
        }
    }

    private static boolean isOnlyLogged(Site site, Uses uses) {
        return site.result() != null && uses.isOnlyLogged(site.result());
    }

    private static void add(Map<Key, Finding> into, Site site, String problem, String replacement) {
        String file = site.body().path();
        into.computeIfAbsent(
                new Key(file, site.line(), replacement),
                _ -> new Finding(file, site.line(), problem, replacement, site.chain()));
    }
}
