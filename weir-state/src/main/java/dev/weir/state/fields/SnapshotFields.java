package dev.weir.state.fields;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides what becomes of the fields that {@code Snapshotted.restore} sets, of which the record may hold only a part. Those
 * that can be stored are stored beside the record. The others are left to it, if {@code snapshot} reads all of them.
 */
@SuppressWarnings("ReferenceEquality")
final class SnapshotFields {
    private final AgentFields fields;
    private final Object agent;
    private final List<Member> leftToRecord = new ArrayList<>();

    private SnapshotFields(AgentFields fields, Object agent) {
        this.fields = fields;
        this.agent = agent;
    }

    /**
     * Returns the fields to store beside the record.
     *
     * @param outside the finished capture of the other fields
     * @throws StateException if a value could be lost
     */
    static List<Member> toStore(AgentFields fields, Object agent, Capture outside) {
        Capture any = new Capture(fields, agent, fields.state);
        List<Member> members = fields.inSnapshot.stream()
                .filter(member -> !any.isConstant(member))
                .collect(Collectors.toCollection(ArrayList::new));
        SnapshotFields sorter = new SnapshotFields(fields, agent);
        if (outside.visited().stream().anyMatch(outside::hasCopied)) {
            members.forEach(member -> sorter.requireApart(member, outside));
        }
        // A field that is left to the record may hold the object of another, which then has to be left to it too.
        while (members.removeAll(sorter.unstorable(members))) {}
        sorter.leftToRecord.forEach(sorter::requireRead);
        return members;
    }

    private List<Member> unstorable(List<Member> members) {
        List<Member> found =
                members.stream().filter(member -> !canStore(member, members)).toList();
        leftToRecord.addAll(found);
        return found;
    }

    private boolean canStore(Member member, List<Member> members) {
        Capture capture = new Capture(fields, agent, members);
        try {
            var _ = capture.of(member.get(agent));
        } catch (RuntimeException | LinkageError unstorable) {
            return false;
        }
        return Helpers.problem(fields, agent, capture, members, leftToRecord) == null;
    }

    /** The record's objects come back as copies, so a stored field that shared one would no longer see it change. */
    private void requireApart(Member member, Capture outside) {
        if (heldBy(member).stream().anyMatch(outside::hasCopied)) {
            throw new StateException(
                    "its field " + member.name()
                            + " shares an object with a field that its snapshot leaves out. Have restore set both",
                    null);
        }
    }

    /** Of a library's objects, the application cannot read the fields, and knows best what their state is. */
    private void requireRead(Member member) {
        List<Object> beans = heldBy(member).stream()
                .filter(part -> fields.isOfApplication(part.getClass())
                        && !part.getClass().isHidden())
                .toList();
        Set<String> read = fields.readBySnapshot(
                beans.stream().<Class<?>>map(Object::getClass).collect(Collectors.toSet()));
        if (!read.contains(member.field().getName())) {
            throw leftOut(member.name());
        }
        Anchors anchors = new Anchors(fields, agent);
        for (Object bean : beans) {
            for (Member part : bean instanceof Record ? List.<Member>of() : Members.of(bean.getClass()).stored) {
                if (!read.contains(part.field().getName())
                        && !part.field().isSynthetic()
                        && !(part.isFinal() && anchors.survives(part.get(bean)) && isMadeAgain(bean, part, anchors))) {
                    throw leftOut(part.name() + " of " + bean.getClass().getSimpleName());
                }
            }
        }
    }

    /** A string or a number may differ from one object to the next, unlike a service. */
    private static boolean isMadeAgain(Object bean, Member part, Anchors anchors) {
        Object value = part.get(bean);
        return anchors.contains(bean) || value == null || Form.of(value.getClass()) instanceof Form.Refused;
    }

    private List<Object> heldBy(Member member) {
        return Reachable.from(
                member.get(agent),
                part -> part == agent || fields.isInjected(agent, part) || Constants.atom(fields.type, part) != null,
                Integer.MAX_VALUE);
    }

    private static StateException leftOut(String field) {
        return new StateException(
                "its field " + field + " is left to its snapshot, whose method never reads it. Put it in the record,"
                        + " or make it transient if restore can work it out",
                null);
    }
}
