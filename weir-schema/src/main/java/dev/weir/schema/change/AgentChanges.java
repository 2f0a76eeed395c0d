package dev.weir.schema.change;

import dev.weir.api.AgentDefinition;
import dev.weir.schema.Binding;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.ConfigSchema;
import dev.weir.schema.agent.MethodSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists what differs between two versions of an agent type. */
public final class AgentChanges {

    private AgentChanges() {}

    public static List<Change> between(AgentSchema before, AgentSchema after) {
        List<Change> changes = new ArrayList<>();
        String name = after.name();
        if (isEphemeral(before) != isEphemeral(after)) {
            changes.add(new Change(true, name + (isEphemeral(after) ? " becomes" : " is no longer") + " ephemeral"));
        }
        changes.addAll(
                TypeChanges.ofId(name + ".Id", before.id().graph(), after.id().graph()));
        for (MethodSchema old : before.methods()) {
            MethodSchema now = after.method(old.name()).orElse(null);
            if (now == null) {
                changes.add(new Change(true, name + " loses the method " + old.name()));
            } else {
                compare(name + "." + old.name(), old, now, TypeChanges.Use.ANY, TypeChanges.Use.ANY, changes);
            }
        }
        after.methods().stream()
                .filter(method -> before.method(method.name()).isEmpty())
                .forEach(method -> changes.add(new Change(false, name + " gains the method " + method.name())));
        compareConfig(before, after, changes);
        return changes.stream().distinct().toList();
    }

    /** Lists what differs for a call that is open. A WebSocket's client is {@code typed}: it cannot be sent a new case. */
    public static List<Change> forOpenCall(MethodSchema before, MethodSchema after, boolean typed) {
        List<Change> changes = new ArrayList<>();
        compare(
                before.name(),
                before,
                after,
                TypeChanges.Use.OPEN_CALL,
                typed ? TypeChanges.Use.TO_TYPED_CLIENT : TypeChanges.Use.OPEN_CALL,
                changes);
        return changes;
    }

    private static boolean isEphemeral(AgentSchema type) {
        return type.javaType().getAnnotation(AgentDefinition.class).ephemeral();
    }

    private static void compare(
            String place,
            MethodSchema before,
            MethodSchema after,
            TypeChanges.Use arguments,
            TypeChanges.Use result,
            List<Change> changes) {
        changes.addAll(TypeChanges.between(
                place, before.parameters().graph(), after.parameters().graph(), arguments));
        Binding old = before.result();
        Binding now = after.result();
        if (old != null && now != null) {
            changes.addAll(TypeChanges.between("the result of " + place, old.graph(), now.graph(), result));
        } else if (old != null || now != null) {
            changes.add(new Change(true, place + (now == null ? " no longer has" : " now has") + " a result"));
        }
    }

    /** A replay reads the configuration that was journaled, and passes over values that are gone. */
    private static void compareConfig(AgentSchema before, AgentSchema after, List<Change> changes) {
        if (!before.config().isPresent() || !after.config().isPresent()) {
            return;
        }
        Map<String, Binding> old = new HashMap<>();
        before.config().get().entries().forEach(entry -> old.put(entry.name(), entry.binding()));
        for (ConfigSchema.Entry entry : after.config().get().entries()) {
            Binding known = old.get(entry.name());
            if (known != null) {
                changes.addAll(TypeChanges.between(
                        after.name() + ".Config." + entry.name(),
                        known.graph(),
                        entry.binding().graph()));
            } else if (!entry.isOptional() && !entry.isSecret()) {
                changes.add(new Change(true, after.name() + ".Config gains the required field " + entry.name()));
            }
        }
    }
}
