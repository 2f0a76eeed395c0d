package dev.weir.client;

import dev.weir.client.wire.Endpoints;
import java.time.Duration;
import java.util.Map;

/** What tests need of the client and its users do not. */
public final class ClientInternals {
    private ClientInternals() {}

    /** Makes a client that tells at once of a reader that is stuck behind unread streams. */
    public static WeirClient impatient(Server server, String application) {
        return new WeirClient(server, application, "local", Duration.ofMinutes(1), Duration.ofMillis(50));
    }

    /** Returns what {@link Server#local} is in a program with these variables. */
    public static Server local(Map<String, String> variables) {
        return new Server(Endpoints.local(variables));
    }
}
