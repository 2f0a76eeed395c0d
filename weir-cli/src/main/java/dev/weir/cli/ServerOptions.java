package dev.weir.cli;

import dev.weir.server.ServerSettings;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that runs a server. */
final class ServerOptions {
    @Option(names = "--host", paramLabel = "HOST", description = "The address of both ports. Default: ${DEFAULT-VALUE}")
    private String host = "127.0.0.1";

    @Option(
            names = "--port",
            paramLabel = "N",
            converter = PortConverter.class,
            description = "The agents' port; 0 picks a free one. Default: ${DEFAULT-VALUE}")
    private int port = 9006;

    @Option(
            names = "--api-port",
            paramLabel = "N",
            converter = PortConverter.class,
            description = "The API's port; 0 picks a free one. Default: ${DEFAULT-VALUE}")
    private int apiPort = 9881;

    @Option(
            names = "--long-poll-timeout",
            paramLabel = "TIME",
            description = "How long a long-poll read waits for an item. Default: 30s")
    private @Nullable Duration longPollTimeout;

    @Option(
            names = "--input-wait-timeout",
            paramLabel = "TIME",
            description = "How long a method's body may wait for input before it fails. Default: 5m")
    private @Nullable Duration inputWaitTimeout;

    @Option(
            names = "--step-timeout",
            paramLabel = "TIME",
            description = "How long an agent's code may run without a step before the agent is paused. Default: 30s")
    private @Nullable Duration stepTimeout;

    @Option(
            names = "--agent-idle-timeout",
            paramLabel = "TIME",
            description = "How long an idle agent stays in memory. Default: 2m")
    private @Nullable Duration agentIdleTimeout;

    @Option(
            names = "--retention",
            paramLabel = "TIME",
            description = "How long finished sessions and old journal are kept, as in 30d. Default: for ever")
    private @Nullable Duration retention;

    ServerSettings settings() {
        ServerSettings settings =
                new ServerSettings().host(host).port(port).apiPort(apiPort).retention(retention);
        if (longPollTimeout != null) {
            settings = settings.longPollTimeout(longPollTimeout);
        }
        if (inputWaitTimeout != null) {
            settings = settings.inputWaitTimeout(inputWaitTimeout);
        }
        if (stepTimeout != null) {
            settings = settings.stepTimeout(stepTimeout);
        }
        if (agentIdleTimeout != null) {
            settings = settings.agentIdleTimeout(agentIdleTimeout);
        }
        return settings;
    }

    /** Returns the URL at which a client on this machine reaches one of the server's ports. */
    String localOrigin(String scheme, int boundPort) {
        return Set.of("127.0.0.1", "0.0.0.0", "::", "[::]").contains(host)
                ? scheme + "://localhost:" + boundPort
                : origin(scheme, boundPort);
    }

    /** Returns the start of the URLs on one of the server's ports. */
    String origin(String scheme, int boundPort) {
        boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
        return scheme + "://" + (bareIpv6 ? "[" + host + "]" : host) + ":" + boundPort;
    }
}
