package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

import dev.weir.state.value.Immutables;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pairs the nodes of an image with the objects of a new instance that they are read into. See {@link Anchors}. */
final class Targets {
    private final IdentityHashMap<Object, Object> byNode = new IdentityHashMap<>();
    private final Set<Object> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> ahead = new ArrayDeque<>();
    private final Class<?> agentType;

    /** Goes level by level, so that an object which is both in a field and deeper down goes with the field. */
    Targets(AgentFields fields, Object agent, @Nullable Object[] root) {
        agentType = fields.type;
        taken.add(agent);
        fields.unmanaged.stream()
                .filter(member -> !member.isTransient())
                .forEach(member -> taken.add(member.get(agent)));
        pairFields(root, agent, fields.members);
        while (!ahead.isEmpty()) {
            Object[] node = (Object[]) ahead.poll();
            Object target = requireNonNull(byNode.get(node));
            if (Form.of(target.getClass()) instanceof Members members) {
                pairFields(node, target, members);
            } else if (Form.of(target.getClass()) instanceof Container kind
                    && kind.header[0].equals(Image.header(node)[0])) {
                List<@Nullable Object> parts = Anchors.fixedParts(target);
                for (int i = 0; i < Math.min(parts.size(), node.length - 1); i++) {
                    pair(node[1 + i], parts.get(i));
                }
            }
        }
    }

    @Nullable
    Object of(Object node) {
        return byNode.get(node);
    }

    private void pairFields(@Nullable Object[] node, Object owner, Members members) {
        String[] header = Image.header(node);
        for (int i = 2; i < header.length; i++) {
            Member member = members.find(header[i]);
            if (member != null && member.isFinal() && !member.isTransient()) {
                pair(node[i - 1], member.get(owner));
            }
        }
    }

    /** An immutable object or a constant may be shared with other agents, and is never written to. */
    private void pair(@Nullable Object image, @Nullable Object existing) {
        if (image != null
                && existing != null
                && !byNode.containsKey(image)
                && fits(image, existing)
                && (!Immutables.isImmutable(existing) || hasKeptParts(image, existing))
                && Constants.atom(agentType, existing) == null
                && Constants.atom(existing.getClass(), existing) == null
                && taken.add(existing)) {
            byNode.put(image, existing);
            if (Image.isNode(image)) {
                ahead.add(image);
            }
        }
    }

    /** Records and unchangeable collections are only ever compared and reused, so they may be paired to reach their parts. */
    private static boolean hasKeptParts(Object image, Object existing) {
        return Image.isNode(image) && (existing instanceof Record || Form.of(existing.getClass()) instanceof Container);
    }

    private static boolean fits(Object image, Object existing) {
        Class<?> type = existing.getClass();
        if (!Image.isNode(image)) {
            return type.isArray() && !(image instanceof String[]) && image.getClass() == type;
        }
        String[] header = Image.header((Object[]) image);
        Container stored = Containers.tagged(header[0]);
        return switch (Form.of(type)) {
            case Members members ->
                header[0].equals(Image.OBJECT)
                        && (members.header[1].equals(header[1]) || Names.answersTo(type, header[1]));
            case Container kind ->
                kind.header[0].equals(header[0])
                        || (kind.fill != null
                                && stored != null
                                && stored.fill != null
                                && stored.family() == kind.family());
            default -> existing instanceof Object[] && header[0].equals(Image.ARRAY);
        };
    }
}
