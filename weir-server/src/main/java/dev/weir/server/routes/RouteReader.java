package dev.weir.server.routes;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;
import dev.weir.schema.PlainText;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.CallerTypes;
import dev.weir.schema.agent.DefinitionException;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Parameters.Parameter;
import dev.weir.server.routes.ArgumentBinding.Location;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the routes of one agent type from its annotations. */
final class RouteReader {
    private static final List<String> HTTP_METHODS = List.of("GET", "POST", "PUT", "PATCH", "DELETE");

    private record Mount(PathTemplate template, List<ArgumentBinding> id) {}

    private RouteReader() {}

    static List<Route> read(AgentSchema agent) {
        Mount mount = mountOf(agent);
        List<Route> routes = new ArrayList<>();
        for (MethodSchema method : agent.methods()) {
            List<Endpoint> endpoints = List.of(method.javaMethod().getAnnotationsByType(Endpoint.class));
            if (!endpoints.isEmpty() && method.hasNestedStreams()) {
                throw new DefinitionException(
                        method.javaMethod(),
                        "a nested stream has no URL, so the method cannot have an @Endpoint; take each stream as a"
                                + " parameter, and return a stream or a record made only of streams");
            }
            StreamAnnotations streams = new StreamAnnotations(method, endpoints);
            for (Endpoint endpoint : endpoints) {
                if (mount == null) {
                    throw new DefinitionException(
                            method.javaMethod(),
                            "an @Endpoint needs the agent to have a mount; set @AgentDefinition(mount = \"/...\")"
                                    + " with a {variable} for each field of the Id");
                }
                routes.add(route(agent, mount, method, endpoint, streams));
            }
        }
        return routes;
    }

    private static Route route(
            AgentSchema agent, Mount mount, MethodSchema method, Endpoint endpoint, StreamAnnotations streams) {
        BindingReader reader = new BindingReader(method, endpoint);
        if (!HTTP_METHODS.contains(endpoint.method())) {
            throw reader.wrong("the HTTP method is unknown; use one of " + HTTP_METHODS);
        }
        List<ArgumentBinding> arguments = reader.read();
        PathTemplate path = reader.path();
        for (String variable : path.variables()) {
            if (mount.template().variables().contains(variable)) {
                throw reader.wrong("the variable {" + variable + "} is in the mount too; rename the parameter");
            }
        }
        Origins.check(List.of(endpoint.cors()), reader::wrong);
        AccessPolicy access = AccessPolicy.of(agent, endpoint, reader::wrong);
        if (!access.auth() && CallerTypes.areIn(method.parameters().graph())) {
            throw reader.wrong(
                    "a Principal or Claims parameter needs a known caller; set auth = true on the @Endpoint or the"
                            + " @AgentDefinition, or remove the parameter");
        }
        if (access.auth() && streams.policy(endpoint).cacheSeconds() > 0) {
            throw reader.wrong("cacheSeconds would let a shared cache serve its streams to callers without a token;"
                    + " remove it from the @DurableStreamPolicy, or make the endpoint public");
        }
        return new Route(
                agent,
                method,
                endpoint.method(),
                mount.template().then(path),
                new ArgumentParser(agent, method, mount.id(), arguments),
                streams.slots(endpoint),
                streams.policy(endpoint),
                access,
                DeclaredErrors.of(method, endpoint, reader::wrong));
    }

    private static @Nullable Mount mountOf(AgentSchema agent) {
        AgentDefinition definition = agent.javaType().getAnnotation(AgentDefinition.class);
        Origins.check(List.of(definition.cors()), problem -> new DefinitionException(agent.javaType(), problem));
        String text = definition.mount();
        if (text.isEmpty()) {
            return null;
        }
        String subject = "the mount " + text + " ";
        PathTemplate template =
                PathTemplate.parse(text, problem -> new DefinitionException(agent.javaType(), subject + problem));
        List<Parameter> fields = agent.id().list();
        List<String> names = fields.stream().map(Parameter::name).toList();
        List<String> variables = template.variables();
        if (variables.size() != names.size() || !variables.containsAll(names)) {
            throw new DefinitionException(
                    agent.javaType(),
                    subject + "has the variables " + variables + ", but the Id has the fields " + names
                            + "; give the mount exactly one {variable} for each field");
        }
        List<ArgumentBinding> id = new ArrayList<>();
        for (String variable : variables) {
            int index = names.indexOf(variable);
            if (!PlainText.isScalar(fields.get(index).binding())) {
                throw new DefinitionException(
                        agent.javaType(),
                        subject + "cannot hold the Id field '" + variable + "'; make the field a scalar or an enum");
            }
            id.add(new ArgumentBinding(
                    Location.PATH, variable, index, fields.get(index).binding()));
        }
        return new Mount(template, List.copyOf(id));
    }
}
