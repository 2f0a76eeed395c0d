package dev.weir.engine.execution;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The code that a node can run, by the qualified names of the agent types. Thread-safe. */
public interface Catalog {

    /** Returns the type as new agents get it, or null if it is not deployed. Never blocks. */
    @Nullable
    AgentType current(String qualifiedName);

    /** Returns the type as of a revision, or the current one if that revision is not kept. It may block to load the code. */
    default @Nullable AgentType at(String qualifiedName, long revision) {
        return current(qualifiedName);
    }

    /** Returns a number that changes whenever the current types may have. Never blocks. */
    default long version() {
        return 0;
    }

    /** Returns the catalog of a node that has one version of its code. */
    static Catalog of(List<AgentType> types) {
        Map<String, AgentType> byName =
                types.stream().collect(Collectors.toUnmodifiableMap(AgentType::qualifiedName, type -> type));
        return byName::get;
    }
}
