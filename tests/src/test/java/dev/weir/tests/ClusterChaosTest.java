package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.weir.cluster.FreezingProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each fault once. {@code -Dweir.rounds=N} adds rounds, which also lose the majority, in an order and with victims that {@code -Dweir.seed} picks. */
class ClusterChaosTest {
    private static final Duration ROUND_MAX = Duration.ofMinutes(8);

    private Fleet fleet;
    private final Switchboard network = new Switchboard();
    private final List<FreezingProxy> databaseLinks = new ArrayList<>();
    private Traffic traffic;
    private String join;

    private record Fault(String name, IntConsumer strike) {}

    private Weir addNode() throws IOException {
        int number = fleet.nodes.size() + 1;
        int port = Ports.reserve();
        join = join == null ? "127.0.2.1:" + port : join;
        databaseLinks.add(new FreezingProxy(fleet.postgres.port()));
        return fleet.add(
                databaseLinks.getLast().inFrontOf(fleet.url),
                port,
                Stream.concat(
                                Stream.of(network.connect(number, port)),
                                Stream.of("--join", join, "--long-poll-timeout", "1s"))
                        .toArray(String[]::new));
    }

    /** The others take over, and serve all but the victim's own client. */
    private void awaitTakeover(int victim) {
        fleet.awaitSettled(fleet.nodes.size() - 1);
        traffic.awaitProgress("client" + victim);
    }

    private void kill(int victim) {
        fleet.nodes.get(victim).kill();
        awaitTakeover(victim);
        fleet.nodes.get(victim).start();
    }

    private void killAllBut(int survivor) {
        List<Weir> others = new ArrayList<>(fleet.nodes);
        others.remove(survivor);
        others.forEach(Weir::kill);
        fleet.awaitSettled(1);
        others.forEach(Weir::start);
    }

    private void freeze(int victim) {
        fleet.nodes.get(victim).signal("STOP");
        awaitTakeover(victim);
        fleet.nodes.get(victim).signal("CONT");
    }

    private void cut(int victim) {
        network.isolate(victim + 1);
        awaitTakeover(victim);
        fleet.nodes.get(victim).api("GET", "/healthz").send().expect(503);
        network.heal();
    }

    private void restartPostgres() {
        fleet.postgres.crash();

        // Without its lease, a node shows nothing, not even what it has in memory.
        fleet.nodes.forEach(
                node -> Await.until(() -> node.api("GET", "/healthz").send().status() == 503));
        fleet.nodes.forEach(node -> node.get("/tellers/http0/total/invocations/s/streams/amounts?offset=now")
                .expect(503));
        fleet.postgres.start();
    }

    /** The node's connections to the database go silent in the middle of a commit that no buffer can take. */
    private void freezeConnections(int victim) {
        Weir node = fleet.nodes.get(victim);
        String path = Stream.generate(() -> "/v1/stream/" + UUID.randomUUID())
                .filter(each -> node.equals(fleet.ownerOf(each)))
                .findFirst()
                .orElseThrow();
        byte[] content = new byte[12 << 20];
        Request put = node.request("PUT", path).body("application/octet-stream", content);
        databaseLinks.get(victim).freezeAfter(3 << 20);

        put.send().expect(503);

        Await.until(() -> put.send().status() != 503);
        assertThat(node.request("HEAD", path).send().expect(200).nextOffset()).contains("0" + content.length + "_");
        assertThat(node.log()).contains("Write timed out");
        Await.until(() -> node.api("GET", "/healthz").send().status() == 200);
    }

    private void moveFewAtATime(Runnable change) {
        int most = fleet.mostInTransitDuring(() -> {
            change.run();
            fleet.awaitSettled(fleet.nodes.size());
        });
        System.out.println("At most " + most + " partitions had no owner");
        assertThat(most).isBetween(1, 16);
    }

    private void restartInTurn(int first) {
        moveFewAtATime(() -> {
            for (int i = 0; i < fleet.nodes.size(); i++) {
                Weir node = fleet.nodes.get((first + i) % fleet.nodes.size());
                node.stop();
                node.start();
            }
        });
    }

    private void joinUnderLoad(Weir fourth) {
        List<String> before = fleet.owners();
        moveFewAtATime(fourth::start);
        List<String> after = fleet.owners();
        assertThat(IntStream.range(0, 256).filter(number -> !before.get(number).equals(after.get(number))))
                .hasSize(256 / 4);
    }

    private void suffer(Fault fault, int victim) {
        long began = System.nanoTime();
        fault.strike().accept(victim);
        fleet.awaitSettled(fleet.nodes.size());
        traffic.awaitProgress();
        System.out.printf(
                "%s, node %d: %d s%n",
                fault.name(),
                victim,
                Duration.ofNanos(System.nanoTime() - began).toSeconds());
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyAcknowledgedItemIsThereOnceAndNoneThatWasReadVanishes(@TempDir Path folder) throws Exception {
        Random random = new Random(Long.getLong("weir.seed", 1));
        List<Fault> faults = new ArrayList<>(List.of(
                new Fault("kill -9", this::kill),
                new Fault("SIGSTOP and SIGCONT", this::freeze),
                new Fault("a cut between nodes", this::cut),
                new Fault("a crash of PostgreSQL", _ -> restartPostgres()),
                new Fault("frozen connections to PostgreSQL", this::freezeConnections),
                new Fault("a rolling restart", this::restartInTurn)));
        fleet = new Fleet(folder);
        try (Fleet _ = fleet;
                Switchboard _ = network) {
            try {
                assertTimeoutPreemptively(ROUND_MAX, () -> {
                    for (int i = 0; i < 3; i++) {
                        addNode();
                    }
                    fleet.startTogether();
                    fleet.deploy(fleet.nodes.getLast(), "first");
                    traffic = new Traffic(fleet);
                    traffic.awaitProgress();
                    // The first victim is the node that the others were told to join.
                    IntStream.range(0, faults.size()).forEach(i -> suffer(faults.get(i), i % 3));
                    Weir fourth = addNode();
                    suffer(new Fault("a node joining", _ -> joinUnderLoad(fourth)), 3);
                });
                faults.add(new Fault("the loss of the majority", this::killAllBut));
                for (int round = 1; round < Integer.getInteger("weir.rounds", 1); round++) {
                    Collections.shuffle(faults, random);
                    assertTimeoutPreemptively(
                            ROUND_MAX, () -> faults.forEach(fault -> suffer(fault, random.nextInt(4))));
                }
                assertThat(assertTimeoutPreemptively(ROUND_MAX, traffic::finish))
                        .isEmpty();
                System.out.println(traffic);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(traffic + "\n" + fleet.logs(), e);
            } finally {
                if (traffic != null) {
                    traffic.close();
                }
                databaseLinks.forEach(FreezingProxy::close);
            }
        }
    }
}
