package dev.weir.server.routes;

import dev.weir.schema.agent.AccessRule;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.server.routes.ArgumentBinding.Location;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One endpoint of an agent's method. */
public final class Route {
    private final AgentSchema agent;
    private final MethodSchema method;
    private final String httpMethod;
    private final PathTemplate template;
    private final ArgumentParser parser;
    private final List<SlotRoute> slots;
    private final StreamPolicy policy;
    private final AccessPolicy access;
    private final DeclaredErrors errors;

    Route(
            AgentSchema agent,
            MethodSchema method,
            String httpMethod,
            PathTemplate template,
            ArgumentParser parser,
            List<SlotRoute> slots,
            StreamPolicy policy,
            AccessPolicy access,
            DeclaredErrors errors) {
        this.agent = agent;
        this.method = method;
        this.httpMethod = httpMethod;
        this.template = template;
        this.parser = parser;
        this.slots = slots;
        this.policy = policy;
        this.access = access;
        this.errors = errors;
    }

    public AgentSchema agent() {
        return agent;
    }

    public MethodSchema method() {
        return method;
    }

    /** Returns the declared HTTP method. A streaming route is found by every method all the same. */
    public String httpMethod() {
        return httpMethod;
    }

    /** Returns the mount and the endpoint's path, without the query, such as {@code /pipes/{name}/echo}. */
    public String pathTemplate() {
        return template.toString();
    }

    /** Returns whether the route is a family of Durable Streams URLs rather than one call. */
    public boolean streaming() {
        return !slots.isEmpty();
    }

    /** Returns the slots in the order of {@link MethodSchema#slots}, or none unless the route is streaming. */
    public List<SlotRoute> slots() {
        return slots;
    }

    public StreamPolicy policy() {
        return policy;
    }

    /** Returns whether requests need a bearer token. */
    public boolean auth() {
        return access.auth();
    }

    /** Returns what the token has to say. */
    public AccessRule rule() {
        return access.rule();
    }

    public DeclaredErrors errors() {
        return errors;
    }

    /** Returns the origins whose pages may use the route, the mount's first. One of them may be {@code *}. */
    public List<String> corsOrigins() {
        return access.corsOrigins();
    }

    /** Returns the id's fields in the order of the mount. */
    public List<ArgumentBinding> idBindings() {
        return parser.idBindings();
    }

    /** Returns all parameters but streams and the caller's: the path's in its order, then query, headers and body. */
    public List<ArgumentBinding> argumentBindings() {
        return parser.argumentBindings();
    }

    /** Returns whether every argument that is not a stream is in the path or the query. */
    public boolean argumentsInUrl() {
        return !parser.uses(Location.HEADER) && !parser.uses(Location.BODY);
    }

    public boolean hasQueryArguments() {
        return parser.uses(Location.QUERY);
    }

    public boolean hasBodyArguments() {
        return parser.uses(Location.BODY);
    }

    /**
     * Returns the values of the id's fields, in the order of the {@code Id} record.
     *
     * @throws RequestException 400 if one is not of its type
     */
    public Object[] id(Match match) {
        return parser.id(match.pathValues());
    }

    /**
     * Returns the method's arguments, with null for each stream. The body is read only if it holds arguments.
     *
     * @param caller null only on a route without auth
     * @throws RequestException 400 if one is missing or not of its type
     */
    public @Nullable Object[] arguments(Match match, RequestValues request, @Nullable Identity caller) {
        return parser.arguments(match.pathValues(), request, caller);
    }

    /** Returns one line for a list of routes. */
    public String describe() {
        String query = argumentBindings().stream()
                .filter(binding -> binding.location() == Location.QUERY)
                .map(binding -> binding.key() + "={"
                        + method.parameters().list().get(binding.index()).name() + "}")
                .collect(Collectors.joining("&"));
        String line = httpMethod + " " + template + (query.isEmpty() ? "" : "?" + query) + " -> " + methodName();
        return streaming()
                ? line + slots.stream().map(SlotRoute::name).collect(Collectors.joining(", ", " (slots: ", ")"))
                : line;
    }

    /**
     * Returns curl commands for a POSIX shell that try the route, or none if no valid values can be made up. For a
     * streaming route they create the session where an append cannot, append to the inputs, and then read.
     *
     * @param origin the scheme, host and port, without a trailing slash
     */
    public List<String> exampleCommands(String origin) {
        return ExampleCommands.of(this, origin);
    }

    @Override
    public String toString() {
        return describe();
    }

    PathTemplate template() {
        return template;
    }

    String methodName() {
        return agent.name() + "." + method.name();
    }
}
