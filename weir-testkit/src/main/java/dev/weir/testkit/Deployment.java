package dev.weir.testkit;

import dev.weir.checker.Checker;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.ConfigSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The agent types of a test, checked and configured. */
final class Deployment {
    /** The check reads every class that the agents use, which once for each test would add up. */
    private static final Set<List<Class<?>>> CHECKED = ConcurrentHashMap.newKeySet();

    private final Map<Class<?>, AgentType> byDefinition = new LinkedHashMap<>();

    Deployment(List<Class<?>> implementations, Map<Class<?>, Record> configs) {
        Map<String, Class<?>> byName = new HashMap<>();
        List<Class<?>> unused = new ArrayList<>(configs.keySet());
        for (Class<?> implementation : implementations) {
            for (Class<?> definition : AgentType.definitionsOf(implementation)) {
                AgentSchema schema = AgentSchema.of(definition);
                Class<?> other = byName.put(schema.name(), implementation);
                if (other != null) {
                    throw new IllegalArgumentException(other.getName() + " and " + implementation.getName()
                            + " both implement an agent type named " + schema.name() + ". List one of them.");
                }
                schema.config().ifPresent(config -> unused.remove(config.javaType()));
                byDefinition.put(definition, configured(new AgentType("app", "test", schema, implementation), configs));
            }
        }
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException(unused.getFirst().getName()
                    + " is not the Config of any of these agents. Add its implementation to WeirExtension.of.");
        }
        if (!CHECKED.contains(implementations)) {
            Checker.require(implementations);
            CHECKED.add(implementations);
        }
    }

    private static AgentType configured(AgentType type, Map<Class<?>, Record> configs) {
        ConfigSchema schema = type.schema().config().orElse(null);
        if (schema == null) {
            return type;
        }
        Record config = configs.get(schema.javaType());
        if (config == null) {
            String agent = type.schema().javaType().getSimpleName();
            throw new IllegalArgumentException(
                    agent + " has a Config, but was given none. Add withConfig(new " + agent + ".Config(...)).");
        }
        return type.withConfig(schema.of(config));
    }

    List<AgentType> types() {
        return List.copyOf(byDefinition.values());
    }

    AgentType typeOf(Class<?> definition) {
        AgentType type = byDefinition.get(definition);
        if (type == null) {
            throw new IllegalArgumentException(definition.getName() + " is not the interface of any of this test's"
                    + " agents. Name an agent by its interface, and list its implementation in WeirExtension.of.");
        }
        return type;
    }
}
