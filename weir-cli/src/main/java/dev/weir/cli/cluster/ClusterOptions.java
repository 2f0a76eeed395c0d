package dev.weir.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.PortConverter;
import dev.weir.cluster.ClusterSettings;
import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.server.access.TlsFiles;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say how a node meets the others. */
public final class ClusterOptions {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:([\\w.-]+)|\\[([\\p{XDigit}:.]+)]):(\\d{1,5})");

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec spec;

    @Option(
            names = "--cluster-port",
            paramLabel = "N",
            converter = PortConverter.class,
            description = "Shares the database with other nodes, which it meets on this port.")
    private @Nullable Integer port;

    @Option(
            names = "--join",
            paramLabel = "HOST:N",
            split = ",",
            description = "Cluster ports to ask, beside those that the database lists. It may be this node's own.")
    private List<String> join = new ArrayList<>();

    @Option(
            names = "--cluster-host",
            paramLabel = "HOST",
            description = "The address of the cluster port and the peer port. Default: " + LOOPBACK)
    private @Nullable String host;

    @Option(
            names = "--cluster-advertise",
            paramLabel = "HOST",
            description = "The address under which the other nodes reach those. Default: the same")
    private @Nullable String advertised;

    @Option(
            names = "--peer-port",
            paramLabel = "N",
            converter = PortConverter.class,
            description = "Where other nodes bring requests and agents' messages. Default: a free one")
    private @Nullable Integer peerPort;

    @Option(
            names = "--cluster-tls-cert",
            paramLabel = "FILE",
            description = "This node's PEM certificate for both of those ports. It names the advertised address.")
    private @Nullable Path certificate;

    @Option(names = "--cluster-tls-key", paramLabel = "FILE", description = "The certificate's PEM private key.")
    private @Nullable Path key;

    @Option(
            names = "--cluster-tls-ca",
            paramLabel = "FILE",
            description = "The authority that has signed every node's certificate.")
    private @Nullable Path authority;

    @Option(
            names = "--cluster-without-tls",
            description = "Lets nodes talk in plain text beyond loopback, on a network that you trust.")
    private boolean withoutTls;

    /** Returns null for a node that is in no cluster. */
    public @Nullable ClusterSettings settings(boolean hasStore) {
        if (port == null) {
            if (!join.isEmpty()
                    || withoutTls
                    || host != null
                    || advertised != null
                    || peerPort != null
                    || certificates() != null) {
                throw mistake("The options of a cluster need --cluster-port.");
            }
            return null;
        }
        if (!hasStore) {
            throw mistake("The nodes of a cluster share a database. Name it with --store.");
        }
        String bound = canonical(Objects.requireNonNullElse(host, LOOPBACK));
        InetAddress address = resolve(bound);
        if (address.isAnyLocalAddress() && advertised == null) {
            throw mistake("No node can be reached at " + bound + ". Give this one's address with --cluster-advertise.");
        }
        ClusterSettings.Certificates tls = certificates();
        if (tls == null && !withoutTls && !address.isLoopbackAddress()) {
            throw mistake(
                    "Beyond loopback, tokens and data would cross the network in plain text. Give --cluster-tls-cert, --cluster-tls-key and --cluster-tls-ca, or accept that with --cluster-without-tls.");
        }
        return new ClusterSettings(
                bound,
                advertised == null ? bound : canonical(advertised),
                port,
                Objects.requireNonNullElse(peerPort, 0),
                join.stream().map(this::nodeAt).toList(),
                tls);
    }

    private ClusterSettings.@Nullable Certificates certificates() {
        if (certificate == null && key == null && authority == null) {
            return null;
        }
        if (certificate == null || key == null || authority == null || withoutTls) {
            throw mistake(
                    "Give all of --cluster-tls-cert, --cluster-tls-key and --cluster-tls-ca, and not --cluster-without-tls.");
        }
        return new ClusterSettings.Certificates(new TlsFiles(certificate, key), authority);
    }

    /** Pekko tells nodes apart by the text of their addresses. */
    private static String canonical(String name) {
        return name.equalsIgnoreCase("localhost") ? LOOPBACK : name.replaceAll("[\\[\\]]", "");
    }

    private InetAddress resolve(String name) {
        try {
            return InetAddress.getAllByName(name)[0];
        } catch (UnknownHostException _) {
            throw mistake("The --cluster-host " + name + " is unknown. Give an address of this machine.");
        }
    }

    private NodeAddress nodeAt(String text) {
        Matcher parts = HOST_AND_PORT.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
            throw mistake("--join takes a node's host and cluster port, as in 10.0.0.1:7355.");
        }
        return new NodeAddress(
                canonical(Objects.requireNonNullElse(parts.group(1), parts.group(2))),
                Integer.parseInt(parts.group(3)),
                0);
    }

    private ParameterException mistake(String message) {
        return new ParameterException(requireNonNull(spec).commandLine(), message);
    }
}
