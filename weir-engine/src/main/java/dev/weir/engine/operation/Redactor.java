package dev.weir.engine.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.schema.agent.AgentConfig;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps an agent's secrets out of what its effects leave in the store and the log. Thread-safe. */
final class Redactor {
    /** Every effect has a redactor, and the patterns of a long secret are slow to make. */
    private static final Map<AgentConfig, Known> SHARED = Collections.synchronizedMap(new WeakHashMap<>());

    private final @Nullable AgentConfig config;

    /** Looked up at the first use, which a replayed effect never has, and again after a rotation. */
    private volatile Known known = Known.NONE;

    private record Known(List<String> values, List<SecretPattern> all, List<SecretPattern> recognisable) {
        static final Known NONE = new Known(List.of(), List.of(), List.of());

        static Known of(List<String> values) {
            List<SecretPattern> all = values.stream()
                    .map(String::strip)
                    .filter(secret -> !secret.isEmpty())
                    .map(SecretPattern::new)
                    .toList();
            return new Known(
                    values,
                    all,
                    all.stream().filter(SecretPattern::isRecognisable).toList());
        }
    }

    Redactor(@Nullable AgentConfig config) {
        this.config = config;
    }

    private Known known() {
        List<String> values = config == null ? List.of() : config.secretValues();
        Known last = known;
        if (!last.values.equals(values)) {
            last = requireNonNull(SHARED.compute(
                    config, (_, shared) -> shared != null && shared.values.equals(values) ? shared : Known.of(values)));
            known = last;
        }
        return last;
    }

    String redact(String text) {
        BitSet secret = new BitSet();
        known().all.forEach(pattern -> pattern.mark(text, secret));
        if (secret.isEmpty()) {
            return text;
        }
        StringBuilder clean = new StringBuilder();
        int from = 0;
        for (int start = secret.nextSetBit(0); start >= 0; start = secret.nextSetBit(from)) {
            clean.append(text, from, start).append("[secret]");
            from = secret.nextClearBit(start);
        }
        return clean.append(text, from, text.length()).toString();
    }

    String stackTraceOf(Throwable failure) {
        StringWriter text = new StringWriter();
        try {
            failure.printStackTrace(new PrintWriter(text));
        } catch (Throwable e) {
            text.append(failure.getClass().getName());
        }
        return redact(text.toString().stripTrailing());
    }

    /** Whether a serialized object has a secret in it. It holds a {@code char[]} as UTF-16. */
    boolean findsSecretIn(byte[] serialized) {
        String text = new String(serialized, UTF_8);
        return known().recognisable.stream()
                .anyMatch(secret -> secret.isIn(text) || text.contains(secret.asWideText()));
    }

    /** Looks at a result or an item, whole and for a secret that is spread over a list. Returns its {@link Texts}. */
    Map<String, String> requireNoSecret(byte[] json) {
        if (known().recognisable.isEmpty()) {
            return Map.of();
        }
        requireNoSecret(new String(json, UTF_8));
        Map<String, String> texts = Texts.of(json);
        texts.values().forEach(this::requireNoSecret);
        return texts;
    }

    void requireNoSecret(String text) {
        if (known().recognisable.stream().anyMatch(secret -> secret.isIn(text))) {
            throw new IllegalArgumentException("The effect's result holds the value of a configured secret, and results"
                    + " are stored. Leave the secret out, and read it in the effect that needs it.");
        }
    }

    /** Returns the end of a text that more text could make a secret. */
    String secretStartedIn(String text) {
        int length = 0;
        for (SecretPattern secret : known().recognisable) {
            length = Math.max(length, secret.startedIn(text));
        }
        return text.substring(text.length() - length);
    }
}
