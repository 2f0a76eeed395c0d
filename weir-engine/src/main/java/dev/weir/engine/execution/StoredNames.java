package dev.weir.engine.execution;

import dev.weir.engine.core.Owner;
import dev.weir.schema.CaseSpelling;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The names under which the agents of one type are stored. That is an agent's qualified display id, unless format 1 gave
 * it a positional name, which it keeps. No two ids get the same name. Immutable.
 */
public final class StoredNames {
    private final CaseSpelling earlier;
    private final Set<Owner> regular;
    private final Set<String> irregular;
    private final Map<String, String> aliases;

    /**
     * @param order that of the cases in the type's id when format 1 ended, if it is known
     * @param regular the hashes of the positional names that follow that order
     * @param irregular the other positional names
     * @param aliases some of those others, by display id
     */
    public StoredNames(
            AgentType type,
            Map<String, List<String>> order,
            Set<Owner> regular,
            Set<String> irregular,
            Map<String, String> aliases) {
        this.earlier = new CaseSpelling(type.schema().id().row(), order);
        this.regular = regular;
        this.irregular = irregular;
        this.aliases = aliases;
    }

    /** Takes an id in both its spellings. */
    String of(AgentType type, String positionalId, String displayId) {
        String then = type.qualifiedName()
                + earlier.of(positionalId.substring(type.schema().name().length()));
        if (regular.contains(Owner.named(then))) {
            return then;
        }
        // A finished instance of an ephemeral agent leaves its idempotency key and no record, so it is in no list.
        boolean mayBeUnlisted = type.isEphemeral() && !irregular.contains(then);
        return aliases.getOrDefault(displayId, mayBeUnlisted ? then : type.qualify(displayId));
    }
}
