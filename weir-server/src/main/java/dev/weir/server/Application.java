package dev.weir.server;

import dev.weir.api.AgentDefinition;
import dev.weir.checker.Checker;
import dev.weir.checker.ReplayCheckException;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AdaptedAgents;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.DefinitionException;
import dev.weir.server.http.Site;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.RouteTable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An application's agent types and routes, checked and ready to be served. */
public final class Application {
    private final String name;
    private final List<AgentType> types;
    private final RouteTable routes;
    private final List<String> unserved;
    private final List<String> checkerWarnings;

    private Application(
            String name,
            List<AgentType> types,
            RouteTable routes,
            List<String> unserved,
            List<String> checkerWarnings) {
        this.checkerWarnings = checkerWarnings;
        this.name = name;
        this.types = types;
        this.routes = routes;
        this.unserved = unserved;
    }

    /**
     * Finds the agent definitions among the classes, and the implementation of each.
     *
     * @param httpAgentTypes the names of the types whose endpoints are served
     * @param configure is given every type, and returns by name the configuration of each that has a {@code Config}
     * @throws DefinitionException if a definition is wrong, whether it is served or not
     * @throws ReplayCheckException if an agent's code could go differently on replay
     */
    public static Application load(
            String name,
            String environment,
            List<Class<?>> classes,
            Set<String> httpAgentTypes,
            Function<List<AgentSchema>, Map<String, AgentConfig>> configure) {
        return load(name, environment, classes, httpAgentTypes, configure, true);
    }

    /** The same, with the replay check and the {@link SecretRules} only if {@code checked}. */
    public static Application load(
            String name,
            String environment,
            List<Class<?>> ownClasses,
            Set<String> httpAgentTypes,
            Function<List<AgentSchema>, Map<String, AgentConfig>> configure,
            boolean checked) {
        List<Class<?>> classes = AdaptedAgents.addTo(ownClasses);
        Map<String, AgentType> types = new TreeMap<>();
        for (Class<?> definition : classes) {
            if (definition.isAnnotationPresent(AgentDefinition.class)) {
                AgentSchema schema = AgentSchema.of(definition);
                AgentType type = new AgentType(name, environment, schema, implementationOf(definition, classes));
                AgentType clash = types.put(schema.name(), type);
                if (clash != null) {
                    throw new DefinitionException(
                            definition,
                            "has the same name as " + clash.schema().javaType().getName()
                                    + ". Set another with @AgentDefinition(name = ...).");
                }
            }
        }
        List<String> warnings = new ArrayList<>();
        if (checked) {
            Checker.require(
                    types.values().stream()
                            .<Class<?>>map(
                                    type -> implementationOf(type.schema().javaType(), classes))
                            .toList(),
                    Set.copyOf(classes)::contains,
                    warning -> warnings.add(warning.toString()));
        }
        Map<String, AgentConfig> configs =
                configure.apply(types.values().stream().map(AgentType::schema).toList());
        types.replaceAll((typeName, type) -> configured(type, configs.get(typeName)));
        if (checked) {
            types.values().forEach(SecretRules::require);
        }
        for (String listed : httpAgentTypes) {
            if (!types.containsKey(listed)) {
                throw new IllegalArgumentException(
                        "httpApi lists the agent " + listed + ", which the application does not define. It has: "
                                + String.join(", ", types.keySet()) + ".");
            }
        }
        List<AgentSchema> served = new ArrayList<>();
        List<String> unserved = new ArrayList<>();
        for (AgentType type : types.values()) {
            if (httpAgentTypes.contains(type.schema().name())) {
                served.add(type.schema());
            } else if (!RouteTable.of(List.of(type.schema())).routes().isEmpty()) {
                unserved.add(type.schema().name());
            }
        }
        return new Application(
                name, List.copyOf(types.values()), RouteTable.of(served), List.copyOf(unserved), List.copyOf(warnings));
    }

    /**
     * Makes an application of types whose code is already checked, and serves the endpoints of all.
     *
     * @throws DefinitionException if a secret breaks the {@link SecretRules}
     */
    public static Application of(String name, List<AgentType> types) {
        types.forEach(SecretRules::require);
        return new Application(
                name,
                List.copyOf(types),
                RouteTable.of(types.stream().map(AgentType::schema).toList()),
                List.of(),
                List.of());
    }

    private static AgentType configured(AgentType type, @Nullable AgentConfig config) {
        return config == null ? type : type.withConfig(config);
    }

    private static Class<?> implementationOf(Class<?> definition, List<Class<?>> classes) {
        List<Class<?>> found = classes.stream()
                .filter(type -> definition.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers()))
                .toList();
        if (found.isEmpty()) {
            throw new DefinitionException(definition, "has no implementation. Add a class that implements it.");
        }
        if (found.size() > 1) {
            throw new DefinitionException(
                    definition,
                    "has several implementations: "
                            + found.stream().map(Class::getName).toList()
                            + ". Keep one, and remove the others or make them abstract.");
        }
        return found.getFirst();
    }

    public List<AgentSchema> schemas() {
        return types.stream().map(AgentType::schema).toList();
    }

    public List<String> agentTypes() {
        return types.stream().map(type -> type.schema().name()).toList();
    }

    /** Returns the types that have endpoints which are not served. */
    public List<String> unservedAgentTypes() {
        return unserved;
    }

    public List<Route> routes() {
        return routes.routes();
    }

    Site site() {
        return new Site(name, routes, types, null);
    }

    /** Says why a server that checks no JWTs cannot serve these routes, if it cannot. */
    public static Optional<String> problemWithoutJwts(List<Route> routes) {
        return routes.stream()
                .filter(Route::auth)
                .findFirst()
                .map(
                        route -> route.httpMethod() + " " + route.pathTemplate()
                                + " has auth = true, but there are no keys to"
                                + " check tokens with. Give --jwt-issuer, --jwt-audience and one of --jwt-jwks, --jwt-jwks-url and --jwt-pem.");
    }

    /** Returns the types to run, all of which must have their configuration. */
    public List<AgentType> types() {
        for (AgentType type : types) {
            if (type.config() == null && type.schema().config().isPresent()) {
                throw new IllegalArgumentException(
                        type.schema().name() + " has a Config, but was given no values for it.");
            }
        }
        return types;
    }

    /** Names what will keep agents from having checkpoints, and what a replay on another machine could do otherwise. */
    public List<String> warnings() {
        return Stream.concat(types.stream().flatMap(type -> type.findings().stream()), checkerWarnings.stream())
                .distinct()
                .toList();
    }
}
