package dev.weir.embed;

import dev.weir.engine.core.Limits;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.DefinitionException;
import dev.weir.server.Application;
import dev.weir.server.ServerSettings;
import dev.weir.server.access.TlsFiles;
import dev.weir.server.routes.Route;
import dev.weir.server.signals.OpenTelemetryTracer;
import dev.weir.server.vault.StoreKeys;
import io.opentelemetry.api.OpenTelemetry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Weir.Builder} has been told. It checks that as a whole, and turns it into the plan of a node. */
final class Setup {
    final AgentTypes agents = new AgentTypes();

    @Nullable
    String application;

    String environment = "local";

    @Nullable
    Path data;

    boolean inMemory;

    @Nullable
    StoreKeys storeKeys;

    @Nullable
    String lostStoreKey;

    String host = "127.0.0.1";
    List<String> allowedHosts = List.of();
    int port = ServerSettings.OFF;
    int apiPort = ServerSettings.OFF;

    @Nullable
    String token;

    @Nullable
    Path clientTokens;

    @Nullable
    Jwt jwt;

    @Nullable
    TlsFiles tls;

    Duration drainTimeout = Duration.ofSeconds(20);
    Duration stepTimeout = new Limits().stepTimeout();

    @Nullable
    Duration retention;

    boolean acceptFormat1Changes;

    @Nullable
    OpenTelemetry openTelemetry;

    Weir build() {
        if (application == null) {
            throw new IllegalArgumentException("The application has no name. Add application(...).");
        }
        if (data == null && !inMemory) {
            throw new IllegalArgumentException("The data has no place. Add data(folder), or inMemory() for a test.");
        }
        if (agents.listings.isEmpty()) {
            throw new IllegalArgumentException("There are no agents. Add agent(...) for each implementation.");
        }
        if (apiPort != ServerSettings.OFF && token == null) {
            throw new IllegalArgumentException(
                    "The API port needs a token. Make one with 'openssl rand -hex 32', and set it as the token.");
        }
        try {
            Map<Class<?>, AgentType> types = agents.load(application, environment);
            Application routed = Application.of(application, List.copyOf(types.values()));
            requireJwt(routed);
            return new Weir(types, new Node.Plan(routed, settings(), stores(), drainTimeout));
        } catch (DefinitionException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private void requireJwt(Application routed) {
        for (Route route : routed.routes()) {
            if (route.auth() && jwt == null && port != ServerSettings.OFF) {
                throw new IllegalArgumentException(route.httpMethod() + " " + route.pathTemplate()
                        + " has auth = true, but there are no keys to check tokens with. Give the jwt settings.");
            }
        }
    }

    private ServerSettings settings() {
        return new ServerSettings()
                .host(host)
                .allowedHosts(allowedHosts)
                .port(port)
                .stepTimeout(stepTimeout)
                .apiPort(apiPort)
                .storeKeys(storeKeys())
                .adminToken(token)
                .clientTokens(clientTokens)
                .jwt(jwt == null ? null : jwt.settings())
                .tls(tls)
                .retention(retention)
                .acceptFormat1Changes(acceptFormat1Changes)
                .tracer(openTelemetry == null ? null : new OpenTelemetryTracer(openTelemetry));
    }

    private StoreKeys storeKeys() {
        return data == null
                ? StoreKeys.random()
                : (storeKeys != null ? storeKeys : StoreKeys.from(System.getenv()))
                        .forFolder(data)
                        .withLost(lostStoreKey);
    }

    private Node.Stores stores() {
        return data == null ? Node.Stores.inMemory() : Node.Stores.in(data);
    }
}
