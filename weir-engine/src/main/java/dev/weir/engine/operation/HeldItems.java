package dev.weir.engine.operation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds a secret that is split across the items of a stream, as a model's answer is. Items that may be its start are held
 * back until a later one settles that, so that they need not be stored. Not thread-safe.
 */
final class HeldItems {
    /** Ordinary text often ends in fewer of a secret's first characters, and should not be late for that. */
    static final int HELD_CHARS_MIN = 4;

    private static final int HELD_BYTES_MAX = 1 << 20;

    /** A map's keys are names of fields too, and there may be any number of those. */
    private static final int FIELDS_MAX = 256;

    private final Redactor redactor;
    private final List<byte[]> held = new ArrayList<>(0);
    private int heldBytes;

    /** For each field, the end of its text so far that is the start of a secret. The least recent comes first. */
    private final LinkedHashMap<String, String> started = new LinkedHashMap<>();

    HeldItems(Redactor redactor) {
        this.redactor = redactor;
    }

    /**
     * Takes the next item with its {@link Texts}, and returns those that may be stored now.
     *
     * @throws IllegalArgumentException if it completes a secret. What was held is then dropped.
     */
    List<byte[]> add(byte[] item, Map<String, String> texts) {
        boolean holds = false;
        boolean continues = false;
        for (Map.Entry<String, String> field : texts.entrySet()) {
            String before = started.remove(field.getKey());
            String start =
                    redactor.secretStartedIn(before == null ? field.getValue() : joined(before, field.getValue()));
            if (!start.isEmpty()) {
                started.put(field.getKey(), start);
            }
            if (start.length() >= HELD_CHARS_MIN) {
                holds = true;
                continues |= start.length() > field.getValue().length();
            }
        }
        while (started.size() > FIELDS_MAX) {
            started.pollFirstEntry();
        }
        if (!holds && held.isEmpty()) {
            return List.of(item);
        }
        List<byte[]> free = continues && heldBytes < HELD_BYTES_MAX ? new ArrayList<>(0) : release();
        (holds ? held : free).add(item);
        heldBytes += holds ? item.length + 1 : 0;
        return free;
    }

    private String joined(String before, String text) {
        String both = before + text;
        try {
            redactor.requireNoSecret(both);
        } catch (IllegalArgumentException e) {
            release();
            throw e;
        }
        return both;
    }

    /** Returns how many bytes the held items will take up in a stream. */
    int size() {
        return heldBytes;
    }

    /** Gives up all that is held. The item that would complete a secret is still refused. */
    List<byte[]> release() {
        List<byte[]> items = new ArrayList<>(held);
        held.clear();
        heldBytes = 0;
        return items;
    }
}
