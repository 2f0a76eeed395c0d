package dev.weir.api;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.Host;
import dev.weir.api.internal.SecretSource;

/**
 * A configured value that stays out of the journal, the logs and {@link #toString}. It is a field of an agent's {@code
 * Config} record, and the type is always {@code Secret<String>}.
 */
public final class Secret<T> {
    private final String name;
    private final SecretSource<T> source;

    private Secret(String name, SecretSource<T> source) {
        this.name = name;
        this.source = source;
    }

    /** Makes a secret, for a test or an embedded Weir's configuration. Only those that Weir is configured with are kept out of recorded text. */
    public static Secret<String> of(String name, String value) {
        requireNonNull(value);
        return following(name, () -> value);
    }

    /** For Weir itself, which makes the secrets that follow a rotation. */
    @SuppressWarnings("exports")
    public static Secret<String> following(String name, SecretSource<String> source) {
        return new Secret<>(requireNonNull(name), requireNonNull(source));
    }

    /**
     * Returns the latest value, however long ago the configuration was read. An agent can call this only inside an
     * effect: the value is not journaled, so a replay could not be given the same.
     */
    public T get() {
        if (Host.isInAgent()) {
            throw new IllegalStateException("The secret " + name + " can be read only inside an effect. Call get() in"
                    + " the action of Durable.run, or pass the Secret itself to DurableStreams.");
        }
        return source.current();
    }

    @Override
    public String toString() {
        return "Secret[" + name + "]";
    }
}
