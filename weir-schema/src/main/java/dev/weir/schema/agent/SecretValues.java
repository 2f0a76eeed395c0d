package dev.weir.schema.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The secrets of one configuration, which may be rotated while its agents hold them. Thread-safe. */
final class SecretValues {
    /** How many values that were given out are remembered, beside one for each secret. */
    private static final int EARLIER_MAX = 64;

    private final Map<List<String>, String> initial;
    private final Function<List<String>, String> latest;

    /** Oldest first. It is replaced, and never changed. */
    private volatile List<String> given;

    SecretValues(Map<List<String>, String> initial, Function<List<String>, String> latest) {
        this.initial = Map.copyOf(initial);
        this.latest = latest;
        this.given = initial.values().stream()
                .filter(value -> !value.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    static SecretValues fixed(Map<List<String>, String> values) {
        Map<List<String>, String> copy = Map.copyOf(values);
        return new SecretValues(copy, path -> requireNonNull(copy.get(path)));
    }

    Set<List<String>> paths() {
        return initial.keySet();
    }

    Optional<Secret<String>> at(ConfigSchema.Entry entry) {
        return initial.containsKey(entry.path())
                ? Optional.of(Secret.following(entry.name(), () -> giveOut(latest.apply(entry.path()))))
                : Optional.empty();
    }

    /** A value is noted before any code has it, so it is masked however soon it is rotated out. */
    private String giveOut(String value) {
        if (!value.isEmpty() && !given.contains(value)) {
            synchronized (this) {
                List<String> before = given;
                given = Stream.concat(before.stream(), Stream.of(value))
                        .skip(Math.max(0, before.size() + 1 - EARLIER_MAX - initial.size()))
                        .distinct()
                        .toList();
            }
        }
        return value;
    }

    /** Returns the values that code may have. */
    List<String> given() {
        return given;
    }

    Map<String, String> byName() {
        return initial.entrySet().stream()
                .collect(Collectors.toMap(secret -> String.join(".", secret.getKey()), Map.Entry::getValue));
    }
}
