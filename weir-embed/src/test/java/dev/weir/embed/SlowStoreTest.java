package dev.weir.embed;

import static dev.weir.embed.Labs.A;
import static dev.weir.embed.Labs.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentCallException;
import dev.weir.api.AgentRef;
import dev.weir.api.AgentStream;
import dev.weir.api.Pending;
import dev.weir.api.Secret;
import dev.weir.engine.caller.Caller;
import dev.weir.engine.caller.LocalRef;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.server.Application;
import dev.weir.server.ServerSettings;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** In-process calls on a store that stalls or fails when the test says so. */
@Timeout(60)
class SlowStoreTest {
    private final Lock disk = new ReentrantLock();
    private volatile boolean full;
    private AgentType type;
    private Node node;

    @BeforeEach
    void start() {
        AgentSchema schema = AgentSchema.of(Lab.class);
        type = new AgentType("lab", "local", schema, LabAgent.class, id -> new LabAgent((Lab.Id) id, new Mailer()))
                .withConfig(schema.config().orElseThrow().of(new Lab.Config(2, Secret.of("key", "top-secret"))));
        node = new Node(new Node.Plan(
                Application.of("lab", List.of(type)),
                new ServerSettings().port(ServerSettings.OFF).apiPort(ServerSettings.OFF),
                new Node.Stores(this::store, Store::close),
                Duration.ZERO));
        node.start();
    }

    private Store store() {
        Store real = new MemoryStore();
        return (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Store.class}, (_, method, arguments) -> {
                    if (List.of("commit", "recover").contains(method.getName())) {
                        disk.lock();
                        try {
                            if (full) {
                                throw new StoreException("The disk is full");
                            }
                        } finally {
                            disk.unlock();
                        }
                    }
                    return method.invoke(real, arguments);
                });
    }

    @AfterEach
    void stop() {
        node.close();
    }

    private AgentRef<Lab> lab(Caller caller) {
        return new LocalRef<>(() -> caller, Lab.class, type, A, null);
    }

    @Test
    void anInputWaitsForTheDisk() throws InterruptedException {
        CountDownLatch stalled = new CountDownLatch(1);
        CompletableFuture<Thread> reader = new CompletableFuture<>();
        AtomicInteger taken = new AtomicInteger();
        String item = "x".repeat(100_000);
        AgentStream<String> output = lab(node.caller()).call().echo(AgentStream.produce(out -> {
            stalled.await();
            reader.complete(Thread.currentThread());
            while (taken.incrementAndGet() <= 50) {
                out.emit(item);
            }
        }));
        disk.lock();
        try {
            stalled.countDown();
            until(() -> taken.get() > 10 && reader.join().getState() == Thread.State.WAITING);
            assertThat(taken).hasValue(11);
        } finally {
            disk.unlock();
        }
        assertThat(output.toList()).hasSize(50);
    }

    @Test
    void callsAndStreamsOutlastAFullDisk() throws InterruptedException {
        AgentRef<Lab> lab = lab(node.caller());
        CountDownLatch filled = new CountDownLatch(1);
        List<String> items = IntStream.range(0, 100).mapToObj(i -> "item " + i).toList();
        AgentStream<String> output = lab.call().echo(AgentStream.produce(out -> {
            filled.await();
            items.forEach(out::emit);
        }));
        full = true;
        filled.countDown();
        CompletableFuture<Pending<Integer>> added = CompletableFuture.supplyAsync(() -> lab.start(Lab::add));
        until(() -> node.health().status() == Health.Status.READ_ONLY);

        try (InProcessCaller impatient = new InProcessCaller(node.server().engine(), Duration.ofMillis(1))) {
            assertThatThrownBy(() -> lab(impatient).call().openProducers())
                    .isInstanceOfSatisfying(
                            AgentCallException.class,
                            e -> assertThat(e.reason()).isEqualTo(AgentCallException.Reason.TIMED_OUT));
        }

        full = false;
        assertThat(output.toList()).isEqualTo(items);
        assertThat(added.join().await()).isEqualTo(2);
        assertThat(node.health().status()).isEqualTo(Health.Status.UP);
    }
}
