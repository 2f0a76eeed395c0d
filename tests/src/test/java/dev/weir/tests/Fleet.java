package dev.weir.tests;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import dev.weir.cluster.LocalPostgres;
import dev.weir.engine.core.Owner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nodes on one database, which run the application {@code fleet}. */
final class Fleet implements AutoCloseable {
    static final String TOKEN = UUID.randomUUID().toString();

    final LocalPostgres postgres = new LocalPostgres(Ports.reserve());
    final String url = postgres.newDatabase();
    final List<Weir> nodes = new CopyOnWriteArrayList<>();

    private final Path folder;
    private final ECKey key = new ECKeyGenerator(Curve.P_256).generate();
    private final Path keys;
    private final Map<Weir, Integer> clusterPorts = new ConcurrentHashMap<>();

    Fleet(Path folder) throws IOException, JOSEException {
        this.folder = folder;
        this.keys = Files.writeString(folder.resolve("keys.json"), new JWKSet(key).toString());
    }

    /** Returns the options that the application needs, and others. */
    String[] options(String... more) {
        return Stream.concat(
                        Stream.of(
                                "--plain-streams",
                                "--jwt-issuer",
                                "test",
                                "--jwt-any-audience",
                                "--jwt-jwks",
                                keys.toString()),
                        Stream.of(more))
                .toArray(String[]::new);
    }

    /** Adds a node, which is yet to be started. */
    Weir add(int clusterPort, String... more) {
        return add(url, clusterPort, more);
    }

    /** The same, for a node that reaches the database under another URL. */
    Weir add(String storeUrl, int clusterPort, String... more) {
        List<String> options = new ArrayList<>(List.of(more));
        options.addAll(List.of("--cluster-port", Integer.toString(clusterPort)));
        Weir node = Weir.onStore(folder, storeUrl, options(options.toArray(String[]::new)))
                .token(TOKEN)
                .javaOptions("-Xmx256m");
        nodes.add(node);
        clusterPorts.put(node, clusterPort);
        return node;
    }

    void startTogether() {
        nodes.stream()
                .map(node -> CompletableFuture.runAsync(node::start, Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
        awaitSettled(nodes.size());
    }

    /** Waits until so many nodes are up, and have equal shares. */
    void awaitSettled(int count) {
        String shares =
                "SELECT count(*) FROM weir_partitions JOIN weir_nodes ON id = node WHERE state = 'up' AND lease_until > now() GROUP BY id";
        Await.until(() -> {
            IntSummaryStatistics counts = LocalPostgres.sql(url, shares).stream()
                    .mapToInt(Integer::parseInt)
                    .summaryStatistics();
            return counts.getCount() == count && counts.getSum() == 256 && counts.getMax() - counts.getMin() <= 1;
        });
    }

    /** Returns the cluster port of each partition's last owner. */
    List<String> owners() {
        return LocalPostgres.sql(
                url, "SELECT cluster_port FROM weir_partitions LEFT JOIN weir_nodes ON id = node ORDER BY number");
    }

    /** Returns the most partitions that were seen released and not yet claimed while something went on. */
    int mostInTransitDuring(Runnable change) {
        CompletableFuture<Void> done = CompletableFuture.runAsync(change, Thread::startVirtualThread);
        AtomicInteger most = new AtomicInteger();
        try (Connection connection = LocalPostgres.connect(url);
                PreparedStatement count =
                        connection.prepareStatement("SELECT count(*) FROM weir_partitions WHERE node IS NULL")) {
            Await.until(() -> {
                most.accumulateAndGet(numberOf(count), Math::max);
                return done.isDone();
            });
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        done.join();
        return most.get();
    }

    private static int numberOf(PreparedStatement query) {
        try (ResultSet row = query.executeQuery()) {
            row.next();
            return row.getInt(1);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns the node that has an agent or a plain stream, if any. */
    Weir ownerOf(String name) {
        int partition =
                Owner.named(name.startsWith("/") ? name : "fleet/local/" + name).partition();
        List<String> ports = LocalPostgres.sql(
                url,
                "SELECT cluster_port FROM weir_partitions JOIN weir_nodes ON id = node WHERE lease_until > now() AND number = "
                        + partition);
        return nodes.stream()
                .filter(node -> ports.contains(clusterPorts.get(node).toString()))
                .findFirst()
                .orElse(null);
    }

    String jwt(String subject) throws JOSEException {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.ES256),
                new JWTClaimsSet.Builder()
                        .issuer("test")
                        .subject(subject)
                        .claim("exp", Instant.now().plusSeconds(3600).getEpochSecond())
                        .build());
        jwt.sign(new ECDSASigner(key));
        return jwt.serialize();
    }

    static WeirClient clientOf(Weir node) {
        return new WeirClient(Server.custom(node.apiOrigin(), node.token()), "fleet", "local", Duration.ofMinutes(4));
    }

    /** Deploys a copy of the application in which a teller's edition is as given. */
    Shell.Outcome deploy(Weir node, String edition) throws IOException {
        try (Shell shell = new Shell(folder, node)) {
            return shell.run("rm -rf app && cp -r '" + Weir.app("fleet") + "' app && perl -pi -e 's/\"first\"/\""
                            + edition + "\"/' app/src/main/java/fleet/TellerAgent.java && ./weir deploy app --yes")
                    .expect(0);
        }
    }

    String logs() {
        return nodes.stream()
                .map(node -> "--- " + node.origin() + "\n" + node.log())
                .collect(Collectors.joining());
    }

    @Override
    public void close() {
        nodes.forEach(Weir::close);
        postgres.close();
    }
}
