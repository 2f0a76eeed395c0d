package dev.weir.embed;

import dev.weir.checker.Checker;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.ConfigSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agents that a builder has been given, and what it takes to make them runnable. */
final class AgentTypes {
    private static final Logger LOG = LoggerFactory.getLogger(Weir.class);

    /** @param idType what the factory takes, or null if it takes nothing */
    record Listing(Class<?> implementation, @Nullable Class<?> idType, AgentType.@Nullable Factory factory) {}

    final List<Listing> listings = new ArrayList<>();
    final Map<Class<?>, Record> configs = new LinkedHashMap<>();
    List<String> checkedPackages = List.of();

    /** Checks and configures the types, and returns them by their interfaces. */
    Map<Class<?>, AgentType> load(String application, String environment) {
        Map<Class<?>, AgentType> types = new LinkedHashMap<>();
        Map<String, Class<?>> byName = new HashMap<>();
        Map<Class<?>, Record> unused = new LinkedHashMap<>(configs);
        for (Listing listing : listings) {
            for (Class<?> definition : AgentType.definitionsOf(listing.implementation)) {
                AgentSchema schema = AgentSchema.of(definition);
                Class<?> other = byName.put(schema.name(), listing.implementation);
                if (other != null) {
                    throw new IllegalArgumentException("The agent type " + schema.name() + " is implemented twice: by "
                            + other.getName() + " and by " + listing.implementation.getName() + ". Keep one.");
                }
                schema.config().ifPresent(config -> unused.remove(config.javaType()));
                types.put(definition, configured(typeOf(application, environment, schema, listing)));
            }
        }
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException(unused.keySet().iterator().next().getName()
                    + " is not the Config of any agent. Add its implementation with agent(...).");
        }
        checkReplay();
        types.values().forEach(type -> type.findings().forEach(LOG::warn));
        return types;
    }

    private static AgentType typeOf(String application, String environment, AgentSchema schema, Listing listing) {
        if (listing.idType != null && listing.idType != schema.idType().orElse(null)) {
            throw new IllegalArgumentException("The factory of " + listing.implementation.getName() + " takes a "
                    + listing.idType.getName() + ", which is not the Id of " + schema.name() + ".");
        }
        return listing.factory == null
                ? new AgentType(application, environment, schema, listing.implementation)
                : new AgentType(application, environment, schema, listing.implementation, listing.factory);
    }

    private AgentType configured(AgentType type) {
        ConfigSchema schema = type.schema().config().orElse(null);
        if (schema == null) {
            return type;
        }
        String record = type.schema().javaType().getSimpleName() + ".Config";
        Record config = configs.get(schema.javaType());
        if (config == null) {
            throw new IllegalArgumentException(record + " has no values. Add config(new " + record + "(...)).");
        }
        try {
            return type.withConfig(schema.of(config));
        } catch (InvalidValueException e) {
            throw new IllegalArgumentException(record + " is wrong: " + e.path() + ": " + e.detailForOperator(), e);
        }
    }

    private void checkReplay() {
        List<Class<?>> implementations =
                listings.stream().<Class<?>>map(Listing::implementation).toList();
        if (checkedPackages.isEmpty()) {
            Checker.require(implementations);
        } else {
            Checker.require(
                    implementations,
                    type -> checkedPackages.stream()
                            .anyMatch(name -> type.getName().startsWith(name + ".")));
        }
    }
}
