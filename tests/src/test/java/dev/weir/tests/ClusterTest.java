package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import dev.weir.cluster.LocalPostgres;
import dev.weir.engine.core.Owner;
import dev.weir.server.access.TlsFiles;
import dev.weir.tests.access.SelfSigned;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes that talk over TLS. Requests go to the near one, for what the far one has. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final String SERVICE_TOKEN = UUID.randomUUID().toString();
    private static final AtomicInteger NAMES = new AtomicInteger();

    @TempDir
    static Path folder;

    private static Fleet fleet;
    private static Weir near;
    private static Weir far;
    private static int peerPort;

    @BeforeAll
    static void start() throws Exception {
        fleet = new Fleet(folder);
        TlsFiles tls = SelfSigned.create(folder, "node", "EC");
        Path tokens = Files.writeString(folder.resolve("tokens"), "service " + SERVICE_TOKEN + " Teller\n");
        int first = Ports.reserve();
        peerPort = Ports.reserve();
        Function<Integer, String[]> options = peer -> new String[] {
            "--join",
            "localhost:" + first,
            "--peer-port",
            peer.toString(),
            "--long-poll-timeout",
            "500ms",
            "--client-tokens",
            tokens.toString(),
            "--cluster-tls-cert",
            tls.certificate().toString(),
            "--cluster-tls-key",
            tls.key().toString(),
            "--cluster-tls-ca",
            tls.certificate().toString()
        };
        near = fleet.add(first, options.apply(0));
        far = fleet.add(Ports.reserve(), options.apply(peerPort));
        fleet.startTogether();
        fleet.deploy(near, "first");
    }

    @AfterAll
    static void stop() {
        if (fleet != null) {
            fleet.close();
            assertThat(fleet.logs()).doesNotContain(Fleet.TOKEN, SERVICE_TOKEN, "OutOfMemoryError", "A request failed");
        }
    }

    private static String pick(Predicate<String> wanted) {
        return Stream.generate(() -> "n" + NAMES.incrementAndGet())
                .filter(wanted)
                .findFirst()
                .orElseThrow();
    }

    /** Returns the name of a teller on the far node whose safe is on the near one. */
    private static String farTeller() {
        return pick(name -> far.equals(fleet.ownerOf("Teller(\"" + name + "\")"))
                && near.equals(fleet.ownerOf("Safe(\"" + name + "\")")));
    }

    private static String streamOn(Weir node) {
        return "/v1/stream/" + pick(name -> node.equals(fleet.ownerOf("/v1/stream/" + name)));
    }

    @Test
    @Order(1)
    void theConformanceSuitePassesThroughANodeWithHalfThePartitions() throws Exception {
        ConformanceTest.assertPasses(folder, near);
    }

    @Test
    @Order(2)
    void callsStreamsAndTimersCrossBetweenAgents() {
        String name = farTeller();
        String session = "/tellers/" + name + "/total/invocations/s/streams/";
        assertThat(near.request("POST", "/tellers/" + name + "/count")
                        .send()
                        .expect(200)
                        .text())
                .isEqualTo("1");
        near.request("POST", "/tellers/" + name + "/count-later").send().expect(204);
        near.append(session + "amounts", "[1,2]").expect(204);

        try (Events events =
                near.request("GET", session + "$result?offset=-1&live=sse").events()) {
            assertThat(Await.items(near, session + "$result", 2)).containsExactly(1, 3);
            near.request("POST", session + "amounts").json("4").closing().send().expect(204);
            StringBuilder seen = new StringBuilder();
            for (Events.Event event = events.next(); event != null; event = events.next()) {
                seen.append(event.type().equals("data") ? event.data() : "");
            }
            assertThat(seen.toString().replaceAll("\\D", "")).isEqualTo("137");
        }
        Await.until(() -> far.get("/safes/" + name + "/counted").text().equals("2"));
        assertThat(LocalPostgres.sql(
                        fleet.url,
                        "SELECT string_agg(items, '' ORDER BY end_position) FROM weir_chunks JOIN weir_agents USING (owner) WHERE stream = '01' AND name = 'fleet/local/Safe(\""
                                + name + "\")'"))
                .containsExactly("[1,2,4]");
    }

    @Test
    void theViewOfChunksHasEachItemOfAGrowingStreamOnce() {
        String path = "/v1/stream/" + UUID.randomUUID();
        near.request("PUT", path).json("[]").send().expect(201);
        StringBuilder sent = new StringBuilder();
        for (int i = 1; i <= 40; i++) {
            // The long one closes a chunk, which leaves the slots before it behind.
            String item = i == 36 ? "\"" + "x".repeat(2000) + "\"" : Integer.toString(i);
            near.append(path, item).expect(204);
            sent.append(item).append(',');
            assertThat(LocalPostgres.sql(
                            fleet.url,
                            "SELECT string_agg(convert_from(data, 'UTF8'), '' ORDER BY end_position) || max(end_position)"
                                    + " FROM weir_chunks JOIN weir_plain_streams USING (owner) WHERE path = '" + path
                                    + "'"))
                    .containsExactly(sent.toString() + i);
        }
    }

    @Test
    @Order(1)
    void aLiveReaderOnAnotherNodeKeepsAStreamAlive() {
        String followed = streamOn(far);
        String idle = followed + "-idle";
        near.request("PUT", followed).header("Stream-TTL", 7).json("[]").send().expect(201);
        try (Events events =
                near.request("GET", followed + "?offset=-1&live=sse").events()) {
            near.request("PUT", idle).header("Stream-TTL", 8).send().expect(201);
            Await.until(() -> near.request("HEAD", idle).send().status() == 404);
            near.append(followed, "1").expect(204);
            assertThat(events.next("data").data()).isEqualTo("[1]");
        }
    }

    @Test
    @Order(2)
    void theOwnerKnowsTheCaller() throws Exception {
        String name = farTeller();
        String path = "/tellers/" + name + "/caller";
        assertThat(near.request("GET", path)
                        .header("Authorization", "Bearer " + fleet.jwt("ada"))
                        .send()
                        .expect(200)
                        .text())
                .isEqualTo("\"ada\"");
        near.get(path).expect(401);
        near.request("GET", path)
                .header("Authorization", "Bearer " + fleet.jwt("ada"))
                .header("Cookie", "a".repeat(64_000))
                .send()
                .expect(200);

        try (WeirClient client = new WeirClient(Server.custom(near.apiOrigin(), SERVICE_TOKEN), "fleet", "local")) {
            Teller teller = client.get(Teller.class, new Teller.Id(name)).call();
            assertThat(teller.count()).isEqualTo(1);
            assertThat(teller.total(AgentStream.of(1, 2)).toList()).containsExactly(1, 3);
        }
        String keys =
                "SELECT count(*) FROM weir_records WHERE kind = 'idempotency_keys' AND position('api:client:service' IN key) > 0";
        assertThat(LocalPostgres.sql(fleet.url, keys)).containsExactly("2");
    }

    @Test
    @Order(3)
    void aSocketThatIsPassedOnEndsWithItsToken() throws Exception {
        try (Shell shell = new Shell(folder, near)) {
            Shell.Job job = shell.launch("TEST_TOKEN=" + SERVICE_TOKEN
                    + " exec ./weir agent invoke 'fleet/local/Teller(\"" + farTeller() + "\")' total -");
            job.type("5\n");
            assertThat(job.line()).isEqualTo("5");

            Files.writeString(folder.resolve("tokens"), "# Revoked\n");

            job.finish().expect(1);
        }
    }

    @Test
    @Order(2)
    void aClientCannotPassForANode() {
        near.request("POST", "/tellers/" + farTeller() + "/count")
                .header("Weir-Forwarded", "http")
                .send()
                .expect(200);
        assertThatThrownBy(() -> new Request("POST", URI.create("http://127.0.0.1:" + peerPort + "/")).send())
                .isInstanceOf(UncheckedIOException.class);
    }

    @Test
    @Order(2)
    void anAgentThatChancePicksIsFoundOnEitherNode() {
        String body = "{'appName':'fleet','envName':'local','agentTypeName':'Die','methodName':'roll','mode':'await',"
                + "'parameters':{'kind':'record','value':{'fields':[]}},'methodParameters':{'kind':'record','value':{'fields':[]}}}";
        for (int i = 0; i < 20; i++) {
            near.request("POST", "/die/roll").send().expect(200);
            near.api("POST", "/v1/agents/invoke-agent").json(body).send().expect(200);
            String session =
                    near.request("PUT", "/die/rolls").send().expect(201).header("Location");
            assertThat(Await.items(far, session + "/streams/$result", 2)).containsExactly(4, 4);
        }
    }

    @Test
    @Order(2)
    void aForkHoldsItsSourceOnAnotherNodeUntilItExpires() {
        String source = streamOn(far);
        String fork = streamOn(near);
        assertThat(near.request("PUT", source).json("[1]").send().expect(201).header("Location"))
                .isEqualTo(near.origin() + source);
        far.request("PUT", fork)
                .header("Stream-Forked-From", source)
                .header("Stream-TTL", 3)
                .body(null, "[2]".getBytes(UTF_8))
                .send()
                .expect(201);
        near.request("DELETE", source).send().expect(204);

        assertThat(far.get(fork + "?offset=-1").expect(200).text()).isEqualTo("[1,2]");
        Await.until(() -> LocalPostgres.sql(fleet.url, "SELECT 1 FROM weir_plain_streams WHERE path = '" + source + "'")
                .isEmpty());
    }

    @Test
    @Order(2)
    void readersThatTakeNothingHoldTheOwnerBackAndNotTheNodeBetween() throws Exception {
        String name = farTeller();
        String output = "/tellers/" + name + "/zeros/invocations/s/streams/$result";
        near.request("PUT", output + "?mebibytes=32").send().expect(201);
        Await.until(() -> near.request("HEAD", output).send().closed());
        // Together they are owed more than the near node's heap and its direct memory.
        List<Events> stalled = Stream.generate(() ->
                        near.request("GET", output + "?offset=-1&live=sse").events())
                .limit(16)
                .toList();

        try (WeirClient client = Fleet.clientOf(near)) {
            assertThat(client.get(Teller.class, new Teller.Id(name))
                            .call()
                            .zeros(24)
                            .toByteArray())
                    .hasSize(24 << 20);
        }
        long bytes = 0;
        for (Events.Event event = stalled.getFirst().next();
                event != null;
                event = stalled.getFirst().next()) {
            bytes += event.type().equals("data") ? Base64.getMimeDecoder().decode(event.data()).length : 0;
        }
        assertThat(bytes).isEqualTo(32 << 20);
        stalled.forEach(Events::close);
    }

    @Test
    @Order(2)
    void aSessionIsResumedUnderKeysThatEitherNodeHasMade() throws Exception {
        try (Shell shell = new Shell(folder, near)) {
            fleet.nodes.forEach(
                    node -> node.api("POST", "/v1/signing-keys").send().expect(200));
            String call = "'fleet/local/Teller(\"" + farTeller() + "\")' total - ";
            Shell.Job job = shell.invoke(call + "--save-session saved.json");
            job.type("5\n");
            assertThat(job.line()).isEqualTo("5");
            job.signal("TERM").finish();

            assertThat(shell.run("printf '6\\n' | invoke " + call + "--takeover-session saved.json")
                            .expect(0)
                            .out())
                    .isEqualTo("11\n");
            fleet.nodes.forEach(node -> assertThat(
                            node.api("GET", "/v1/signing-keys").send().object().getInteger("active"))
                    .isEqualTo(3));
        }
    }

    @Test
    @Order(3)
    void aDeployReturnsOnceEveryNodeServesIt() throws Exception {
        List<String> names = List.of(farTeller(), pick(name -> near.equals(fleet.ownerOf("Teller(\"" + name + "\")"))));
        names.forEach(name -> near.get("/tellers/" + name + "/edition").expect(200));

        String next = LocalPostgres.sql(fleet.url, "SELECT max(shelf_version) + 1 FROM weir_nodes")
                .getFirst();

        fleet.deploy(far, "second");

        assertThat(LocalPostgres.sql(fleet.url, "SELECT shelf_version FROM weir_nodes"))
                .containsExactly(next, next);
        try (Shell shell = new Shell(folder, near)) {
            assertThat(shell.run("./weir agent list Teller").expect(0).out())
                    .containsPattern(names.getFirst() + "\"\\) +[12] +loaded")
                    .doesNotContain("It stays:");
            assertThat(shell.run("./weir cluster status").expect(0).out())
                    .matches("NODE +STATE +PARTITIONS\n(127.0.0.1:\\d+ +up +128\n){2}");
        }
        names.forEach(name ->
                assertThat(near.get("/tellers/" + name + "/edition").text()).isEqualTo("\"second\""));
    }

    @Test
    @Order(3)
    void aLockedRowHoldsUpItsOwnPartitionAndFailsTheHealthOfTheNodeThatWantsIt() throws Exception {
        String locked = streamOn(far);
        int partition = Owner.named(locked).partition();
        String other = Stream.generate(() -> streamOn(far))
                .filter(path -> Owner.named(path).partition() != partition)
                .findFirst()
                .orElseThrow();
        near.request("PUT", locked).json("[1]").send().expect(201);
        try (Connection lock = LocalPostgres.connect(fleet.url)) {
            lock.setAutoCommit(false);
            lock.createStatement().execute("SELECT FROM weir_partitions WHERE number = " + partition + " FOR UPDATE");

            near.append(locked, "2").expect(503);
            Await.until(() -> far.api("GET", "/healthz").send().status() == 503);
            near.request("PUT", other).json("[1]").send().expect(201);
            near.api("GET", "/healthz").send().expect(200);
        }
        Await.until(() -> far.api("GET", "/healthz").send().status() == 200);
        assertThat(far.get(locked + "?offset=-1").expect(200).text()).isEqualTo("[1]");
    }

    @Test
    @Order(3)
    void theRowsOfALargeStreamGoAfterItsDeletion() {
        String path = streamOn(far);
        near.request("PUT", path).json("[1]").send().expect(201);
        String owner = LocalPostgres.sql(fleet.url, "SELECT owner FROM weir_plain_streams WHERE path = '" + path + "'")
                .getFirst();
        LocalPostgres.sql(
                fleet.url,
                "INSERT INTO weir_entries SELECT key || int4send(n), value FROM weir_records, generate_series(1, 50000) AS n"
                        + " WHERE kind = 'chunks' AND owner = '" + owner + "'");

        near.request("DELETE", path).send().expect(204);

        Await.until(() -> LocalPostgres.sql(
                        fleet.url, "SELECT 1 FROM weir_entries WHERE substr(key, 2, 17) = '\\x63" + owner + "' LIMIT 1")
                .isEmpty());
    }

    @Test
    @Order(4)
    void aNodeThatIsToldToStopFinishesItsEffectsAndHandsOver() throws Exception {
        Path work = Files.createDirectory(folder.resolve("work"));
        String path = "/tellers/" + farTeller() + "/work";
        Supplier<Request> call =
                () -> near.request("POST", path).header("Idempotency-Key", "k").json("{'folder':'" + work + "'}");
        var _ = call.get().sendAsync();
        Await.until(() -> Files.exists(work.resolve("started1")));

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(far::stop, Thread::startVirtualThread);
        String left = "SELECT count(*) FROM weir_partitions JOIN weir_nodes ON id = node WHERE state = 'leaving'";
        Await.until(() -> LocalPostgres.sql(fleet.url, left).equals(List.of("1")));
        far.api("GET", "/healthz").send().expect(503);
        Files.createFile(work.resolve("go"));
        stopped.join();

        fleet.awaitSettled(1);
        Await.until(() -> call.get().send().status() == 200);
        assertThat(call.get().send().text()).as("the attempt that counted").isEqualTo("1");
        assertThat(far.log()).doesNotContain("still running");
    }
}
