package dev.weir.schema.agent;

import dev.weir.schema.InvalidValueException;
import java.util.List;
import java.util.Map;

/** The configuration that agents of one type are given. Only its secrets' values change. It is thread-safe. */
public interface AgentConfig {
    /** A shorter secret would be found in innocent results. */
    int SECRET_CHARS_MIN = 6;

    /** Returns everything but the secrets, as a read journals it. Equal configurations give equal bytes. */
    byte[] recorded();

    /**
     * Makes the {@code Config} record from what some read journaled, and today's secrets.
     *
     * @throws InvalidValueException if that no longer fits the record
     */
    Object instantiate(byte[] recorded);

    /** Returns the values that the secrets have had, to be kept out of what is stored or logged. None is empty. */
    List<String> secretValues();

    /** Returns the secrets that it was made with, by their dotted paths, for a deploy to send. */
    Map<String, String> secrets();

    /**
     * Returns this configuration with some values replaced, each given as plain JSON.
     *
     * @throws InvalidValueException if a path is unknown or a secret's, or the result does not fit the record
     */
    AgentConfig overriddenBy(Map<List<String>, byte[]> plainJsonByPath);
}
