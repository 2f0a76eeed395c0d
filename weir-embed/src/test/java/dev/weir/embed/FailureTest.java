package dev.weir.embed;

import static dev.weir.embed.Labs.A;
import static dev.weir.embed.Labs.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentCallException;
import dev.weir.api.AgentRef;
import dev.weir.api.Secret;
import dev.weir.engine.Engine;
import dev.weir.engine.caller.LocalRef;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.node.Partitions;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.server.Application;
import dev.weir.server.ServerSettings;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A node whose threads meet Errors, or get stuck. */
@Timeout(120)
class FailureTest {
    private final CountDownLatch unstuck = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    /** The store's methods that throw an Error when the commit thread next calls them, in this order. */
    private final Queue<String> errors = new ConcurrentLinkedQueue<>();

    private volatile boolean commitsHang;
    private Node node;
    private AgentRef<Lab> lab;

    private void start(Duration hangLimit) {
        AgentSchema schema = AgentSchema.of(Lab.class);
        AgentType type = new AgentType(
                        "lab", "local", schema, LabAgent.class, id -> new LabAgent((Lab.Id) id, new Mailer()))
                .withConfig(schema.config().orElseThrow().of(new Lab.Config(2, Secret.of("key", "top-secret"))));
        node = new Node(new Node.Plan(
                Application.of("lab", List.of(type)),
                new ServerSettings().port(ServerSettings.OFF).apiPort(0).hangLimit(hangLimit),
                new Node.Stores(this::store, _ -> released.countDown()),
                Duration.ZERO));
        node.start();
        lab = new LocalRef<>(node::caller, Lab.class, type, A, null);
        assertThat(lab.call().add()).isEqualTo(2);
    }

    private Store store() {
        Store real = new MemoryStore();
        return (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Store.class}, (_, method, arguments) -> {
                    if (commitsHang && method.getName().equals("commit")) {
                        unstuck.await();
                    }
                    if (Thread.currentThread().getName().startsWith("weir-commit")
                            && method.getName().equals(errors.peek())) {
                        throw new OutOfMemoryError("injected into " + errors.remove());
                    }
                    return method.invoke(real, arguments);
                });
    }

    @AfterEach
    void stop() throws InterruptedException {
        unstuck.countDown();
        node.close();
        released.await();
    }

    private HttpURLConnection request(String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + node.server().apiPort() + path)
                        .toURL()
                        .openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + node.server().adminToken());
        return connection;
    }

    @Test
    void errorsInACommitAndInTheRecoveryPass() throws IOException {
        start(Duration.ofMinutes(1));
        errors.addAll(List.of("commit", "recover", "scan"));

        assertThat(lab.call().add()).isEqualTo(4);

        assertThat(errors).isEmpty();
        assertThat(request("/metrics").getInputStream()).asString(UTF_8).contains("weir_commit_failures_total 1.0");
    }

    @Test
    void aCommitThatHangsFailsHealthAndThenStopsWeir() throws Exception {
        start(Duration.ofSeconds(10));
        commitsHang = true;
        CompletableFuture<Integer> call =
                CompletableFuture.supplyAsync(() -> lab.call().add());

        until(() -> node.health().status() != Health.Status.UP);
        assertThat(node.problem()).isEqualTo("the commit thread has stalled");
        assertThat(healthStatus()).isNotEqualTo(200);

        assertThatThrownBy(call::join)
                .hasCauseInstanceOf(AgentCallException.class)
                .hasMessageContaining("the commit thread has stalled");
        assertThat(node.health().status()).isEqualTo(Health.Status.STOPPED);
        assertThatIllegalStateException().isThrownBy(() -> lab.call().add()).withMessageContaining("commit thread");
        until(() -> healthStatus() == 0);
        assertThat(released.getCount())
                .as("the store is kept while a commit may land")
                .isOne();
    }

    /** Returns 0 if the port is closed. */
    private int healthStatus() {
        try {
            return request("/healthz").getResponseCode();
        } catch (IOException _) {
            return 0;
        }
    }

    @Test
    void aLockThatIsNeverReleasedDoesNotHoldUpTheClose() throws Exception {
        start(Duration.ofSeconds(10));
        Field field = Engine.class.getDeclaredField("partitions");
        field.setAccessible(true);

        synchronized (((Partitions) field.get(node.server().engine())).at(7).partition()) {
            node.close();
        }

        assertThat(node.problem()).isEqualTo("the timer thread has stalled");
    }
}
