package dev.weir.state.fields;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the fields that were stored beside a snapshot are still read, once {@code restore} has other code. That
 * code may rename, reshape or convert what the record holds. What the record left out can only come from the stored field.
 */
final class ChangedRestore {
    private final AgentFields fields;
    private final Object agent;

    /** The images of the fields as {@code restore} has set them, less those that came out as they were stored. */
    private final Map<Member, @Nullable Object> restored = new HashMap<>();

    private ChangedRestore(AgentFields fields, Object agent) {
        this.fields = fields;
        this.agent = agent;
    }

    /**
     * Gives the fields to read their plain names in the root's header. It is called after {@code restore}.
     *
     * @throws StateException if neither the record nor the stored fields would give the right state
     */
    static void chooseFields(AgentFields fields, Object agent, @Nullable Object[] root, Record snapshot) {
        String[] header = Image.header(root);
        List<Integer> stored = IntStream.range(2, header.length)
                .filter(i ->
                        AgentFields.hasPrefix(header[i]) && !fields.members.drops(AgentFields.withoutPrefix(header[i])))
                .boxed()
                .toList();
        if (!stored.isEmpty()) {
            for (int i : new ChangedRestore(fields, agent).toRead(root, stored, snapshot)) {
                header[i] = AgentFields.withoutPrefix(header[i]);
            }
        }
    }

    private List<Integer> toRead(@Nullable Object[] root, List<Integer> stored, Record snapshot) {
        String[] header = Image.header(root);
        fields.inSnapshot.forEach(member -> restored.put(member, imageOf(member.get(agent))));
        List<Integer> same = new ArrayList<>();
        List<Integer> others = new ArrayList<>();
        for (int i : stored) {
            Member member = fields.members.find(AgentFields.withoutPrefix(header[i]));
            if (restored.containsKey(member) && Digests.of(restored.get(member)) == Digests.of(root[i - 1])) {
                restored.remove(member);
                same.add(i);
            } else {
                others.add(i);
            }
        }

        Leaves inFields = new Leaves();
        restored.values().forEach(inFields::add);
        others.removeIf(i -> inFields.take(root[i - 1]));
        Leaves inRecord = new Leaves();
        inRecord.add(imageOf(snapshot));
        // What these had in common with the record cannot vouch for another field.
        same.forEach(i -> inRecord.take(root[i - 1]));
        boolean converts = others.removeIf(i -> inRecord.take(root[i - 1]));
        if (others.isEmpty()) {
            return List.of();
        }
        if (converts) {
            throw ambiguous(AgentFields.withoutPrefix(header[others.getFirst()]));
        }
        // The same ones are read too, since they may share objects with the others.
        others.addAll(same);
        return others;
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
                "its stored field " + field
                        + " holds values that its snapshot lacks, while restore now converts others."
                        + " If restore works the field out, put @RemovedFields(\"" + field
                        + "\") on the class. If not, first deploy a"
                        + " snapshot that holds all of it",
                null);
    }
}
