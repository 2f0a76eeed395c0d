package dev.weir.server.api;

import dev.weir.api.Principal;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.execution.ConfigOverrides;
import dev.weir.protocol.session.ConfigEntry;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.SessionException;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.Spelling;
import dev.weir.schema.agent.CallerTypes;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Parameters;
import dev.weir.schema.tagged.Tagged;
import dev.weir.schema.tagged.TaggedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds what a request on the API port names, if its caller may use it. Refuses with a {@link SessionException}. */
public final class Targets {

    private static final int QUOTED_CHARS_MAX = 100;

    private final Catalog catalog;
    private final Supplier<List<AgentType>> current;

    /** {@code current} gives all of the catalog's current types, sorted by name. */
    public Targets(Catalog catalog, Supplier<List<AgentType>> current) {
        this.catalog = catalog;
        this.current = current;
    }

    /** Returns the types that the caller may invoke, sorted by name. */
    List<AgentType> types(ApiCaller caller) {
        return current.get().stream()
                .filter(type -> caller.mayInvoke(type.schema().name()))
                .toList();
    }

    /** Takes {@code application/environment/Type}. A caller learns nothing of types that it may not invoke. */
    public AgentType type(ApiCaller caller, String qualifiedName) {
        return type(caller, qualifiedName, catalog::current);
    }

    /** The same as of a revision, which may have to be loaded. */
    public CompletableFuture<AgentType> type(ApiCaller caller, String qualifiedName, long revision) {
        return CompletableFuture.supplyAsync(
                () -> type(caller, qualifiedName, name -> catalog.at(name, revision)), Thread::startVirtualThread);
    }

    private AgentType type(ApiCaller caller, String qualifiedName, Function<String, @Nullable AgentType> lookUp) {
        int nameStart = qualifiedName.lastIndexOf('/') + 1;
        String name = qualifiedName.substring(nameStart);
        if (!caller.mayInvoke(name)) {
            throw new SessionException(
                    ErrorCode.UNAUTHORIZED,
                    "This token may not invoke '" + excerpt(name)
                            + "'. Add the type to its line of the client tokens.");
        }
        AgentType found = lookUp.apply(qualifiedName);
        if (found != null) {
            if (!deployed(found).schema().access().isOpen()) {
                requireNamed(caller, name, name + " has an owner or requires a claim");
            }
            return found;
        }
        String place = qualifiedName.substring(0, nameStart);
        List<String> neighbours = types(caller).stream()
                .filter(type -> type.qualify("").equals(place))
                .map(type -> type.schema().name())
                .toList();
        throw new SessionException(
                ErrorCode.NOT_FOUND,
                "The agent type '" + excerpt(qualifiedName) + "' is not deployed. "
                        + (neighbours.isEmpty()
                                ? "Check the application and the environment against GET /v1/agent-types."
                                : Spelling.advise(excerpt(name), neighbours)));
    }

    /** The rules for a session of an earlier revision are the current ones. */
    private AgentType deployed(AgentType type) {
        return Objects.requireNonNullElse(catalog.current(type.qualifiedName()), type);
    }

    /** An API token has no claims, so it passes a rule about them only if its line in the file names the type. */
    private static void requireNamed(ApiCaller caller, String type, String why) {
        if (!caller.admin() && !caller.agentTypes().contains(type)) {
            throw new SessionException(
                    ErrorCode.UNAUTHORIZED,
                    why
                            + ", so a token has to be made for it. Add the type to this token's line of the client tokens, or call an endpoint with the user's JWT.");
        }
    }

    /** With {@code config} this waits for the type's {@code Config} constructor, so keep it off the event loops then. */
    public AgentId agent(
            ApiCaller caller,
            String application,
            String environment,
            String agentType,
            byte[] taggedConstructorParameters,
            @Nullable UUID phantom,
            List<ConfigEntry> config) {
        AgentType type = type(caller, application + "/" + environment + "/" + agentType);
        Parameters id = type.schema().id();
        AgentId agent;
        try {
            agent = new AgentId(
                    type, id.decode(Tagged.toPlain(id.graph(), taggedConstructorParameters, null)), phantom);
        } catch (TaggedException | InvalidValueException | Refusal e) {
            throw invalid("The constructor's parameters do not fit " + agentType + ": " + e.getMessage());
        }
        caller.requireMaySet(type, config);
        return configured(caller, agent, config);
    }

    static AgentId configured(ApiCaller caller, AgentId agent, List<ConfigEntry> config) {
        if (config.isEmpty()) {
            return agent;
        }
        Map<List<String>, byte[]> values = new LinkedHashMap<>();
        for (ConfigEntry entry : config) {
            if (values.put(entry.path(), entry.value()) != null) {
                throw invalid("The config has '" + excerpt(String.join(".", entry.path())) + "' twice. Give it once.");
            }
        }
        try {
            return agent.withConfig(ConfigOverrides.checked(agent.type(), values, !caller.admin()));
        } catch (InvalidValueException | Refusal e) {
            throw invalid("The config cannot be used: " + e.getMessage());
        }
    }

    /** Agent code trusts a {@link Principal} and claims, and here they come from the request, so only the admin may pass them. */
    public MethodSchema method(ApiCaller caller, AgentType type, String name) {
        MethodSchema method = anyMethod(type, name);
        if (caller.admin()) {
            return method;
        }
        String fullName = type.schema().name() + "." + name;
        if (CallerTypes.areIn(method.parameters().graph())) {
            throw new SessionException(
                    ErrorCode.UNAUTHORIZED,
                    fullName
                            + " takes a Principal or Claims, which only the admin token may name. Call its endpoint with the user's JWT.");
        }
        if (deployed(type).schema().method(name).orElse(method).requiresClaims()) {
            requireNamed(caller, type.schema().name(), fullName + " requires a claim");
        }
        return method;
    }

    private static MethodSchema anyMethod(AgentType type, String name) {
        return type.schema().method(name).orElseThrow(() -> {
            List<String> names =
                    type.schema().methods().stream().map(MethodSchema::name).toList();
            return new SessionException(
                    ErrorCode.NOT_FOUND,
                    type.schema().name() + " has no method '" + excerpt(name) + "'. "
                            + Spelling.advise(excerpt(name), names));
        });
    }

    private static SessionException invalid(String message) {
        return new SessionException(ErrorCode.VALIDATION_ERROR, message);
    }

    /** Returns as much of a client's text as a message repeats. */
    static String excerpt(String text) {
        return text.codePointCount(0, text.length()) <= QUOTED_CHARS_MAX
                ? text
                : text.substring(0, text.offsetByCodePoints(0, QUOTED_CHARS_MAX)) + "...";
    }
}
