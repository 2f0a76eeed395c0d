package dev.weir.state.fields;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the fields that were stored beside a snapshot are still read, once {@code restore} has other code. Where
 * that code gives a field another value, it either converts the field on purpose or lacks what the record left out. If there
 * are signs of both, the state is refused.
 */
final class ChangedRestore {
    private final AgentFields fields;
    private final Object agent;
    private final Supplier<Record> snapshot;

    /** The images of the stored record's components. */
    private final Map<String, @Nullable Object> components = new HashMap<>();

    /** A field that keeps its stored value against {@code restore}, although no annotation says so. */
    private @Nullable String kept;

    private Map<String, Integer> snapshotBefore = Map.of();

    /** @param stored the record, which is read before {@code restore} can change what it holds */
    ChangedRestore(AgentFields fields, Object agent, Record stored, Supplier<Record> snapshot) {
        this.fields = fields;
        this.agent = agent;
        this.snapshot = snapshot;
        Members.of(stored.getClass())
                .stored
                .forEach(member -> components.put(member.name(), imageOf(member.get(stored))));
    }

    /** Gives the fields to read their plain names in the root's header. It is called after {@code restore}. */
    void chooseFields(@Nullable Object[] root) {
        String[] header = Image.header(root);
        Collection<Integer> ofNewFields = digestsOfNewFields(header);
        List<Integer> unchanged = new ArrayList<>();
        List<Integer> notInRecord = new ArrayList<>();
        boolean converts = false;
        for (int i = 2; i < header.length; i++) {
            String name = AgentFields.withoutPrefix(header[i]);
            if (!AgentFields.hasPrefix(header[i]) || fields.members.drops(name)) {
                continue;
            }
            Integer digest = Digests.of(root[i - 1]);
            Member member = fields.members.find(name);
            boolean isWhole = components.containsKey(name) && Digests.of(components.get(name)) == digest;
            if (member == null ? ofNewFields.remove(digest) : digestOf(member.get(agent)) == digest) {
                if (member != null) {
                    unchanged.add(i);
                }
            } else if (isWhole) {
                converts = true;
            } else {
                notInRecord.add(i);
                boolean isSettled = member == null
                        || !member.name().equals(name)
                        || !fields.members.converters(member).isEmpty();
                kept = isSettled ? kept : name;
            }
        }
        if (kept != null && converts) {
            throw ambiguous(kept);
        }
        snapshotBefore = kept == null ? Map.of() : snapshotNow();
        Stream.concat(unchanged.stream(), notInRecord.stream())
                .forEach(i -> header[i] = AgentFields.withoutPrefix(header[i]));
    }

    /** Is called once those fields are read. If {@code snapshot} notices, they were more than what the record left out. */
    void requireSameSnapshot() {
        if (kept != null && !snapshotNow().equals(snapshotBefore)) {
            throw ambiguous(kept);
        }
    }

    /** One of these that equals a field which is gone is that field under a new name. */
    private List<Integer> digestsOfNewFields(String[] header) {
        List<Member> added = new ArrayList<>(fields.inSnapshot);
        Stream.of(header)
                .skip(2)
                .forEach(stored -> added.remove(fields.members.find(AgentFields.withoutPrefix(stored))));
        return added.stream()
                .map(member -> digestOf(member.get(agent)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** A component that was stored blank may be new, and take in what the record left out before. */
    private Map<String, Integer> snapshotNow() {
        Record now = snapshot.get();
        return Members.of(now.getClass()).stored.stream()
                .filter(member -> !Image.isBlank(components.get(member.name())))
                .collect(Collectors.toMap(Member::name, member -> digestOf(member.get(now))));
    }

    private int digestOf(@Nullable Object value) {
        return Digests.of(imageOf(value));
    }

    private @Nullable Object imageOf(@Nullable Object value) {
        try {
            return new Capture(fields, agent, fields.state).of(value);
        } catch (RuntimeException | LinkageError unstorable) {
            return Image.KEPT;
        }
    }

    private static StateException ambiguous(String field) {
        return new StateException(
                "its new restore gives the field " + field
                        + " another value than was stored, and its snapshot may lack a part of that."
                        + " To take the new value, put @RemovedFields(\"" + field
                        + "\") on the class. To keep the stored one, rename the field"
                        + " and mark it @RenamedFrom(\"" + field + "\")",
                null);
    }
}
