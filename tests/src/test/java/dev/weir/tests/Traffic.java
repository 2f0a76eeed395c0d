package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentStream;
import dev.weir.client.WeirClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Producers, readers and callers that go on through whatever befalls a {@link Fleet}, and record what they are told. */
final class Traffic implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** Leaves the cores to the nodes. */
    private static final Duration PACE = Duration.ofMillis(100);

    private final Fleet fleet;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Worker> workers = new ArrayList<>();
    private final List<Supplier<List<String>>> checks = new ArrayList<>();
    private final AtomicInteger refusals = new AtomicInteger();
    private volatile boolean finishing;

    private record Worker(String name, AtomicLong progress, CompletableFuture<Void> done) {}

    Traffic(Fleet fleet) {
        this.fleet = fleet;
        for (int i = 0; i < fleet.nodes.size(); i++) {
            // A stream that each node owns, so that every fault strikes an owner.
            Weir node = fleet.nodes.get(i);
            String plain = IntStream.iterate(0, n -> n + 1)
                    .mapToObj(n -> "/v1/stream/" + n)
                    .filter(path -> node.equals(fleet.ownerOf(path)))
                    .findFirst()
                    .orElseThrow();
            insist(any -> any.request("PUT", plain).json(""));
            follow(plain, plain, item -> item);
            String session = "/tellers/http" + i + "/total/invocations/s/streams/";
            insist(any -> any.request("PUT", session + "amounts"));
            follow(session + "amounts", session + "$result", Traffic::sumUpTo);
            String name = "client" + i;
            start(name + " calls", progress -> call(node, name, progress));
            start(name + " streams", progress -> stream(node, name, progress));
        }
    }

    private static long sumUpTo(long count) {
        return count * (count + 1) / 2;
    }

    private void start(String name, Consumer<AtomicLong> work) {
        AtomicLong progress = new AtomicLong();
        workers.add(new Worker(name, progress, CompletableFuture.runAsync(() -> work.accept(progress), threads)));
    }

    private static void pace() {
        try {
            Thread.sleep(PACE);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Tries one node after another, as a load balancer would. */
    private Reply insist(Function<Weir, Request> request) {
        for (int turn = ThreadLocalRandom.current().nextInt(fleet.nodes.size()); ; turn++) {
            Weir node = fleet.nodes.get(turn % fleet.nodes.size());
            try {
                Reply reply = node.origin() == null
                        ? null
                        : request.apply(node).within(PATIENCE).send();
                if (reply != null && reply.status() != 503) {
                    assertThat(reply.status()).as(reply.text()).isBetween(200, 204);
                    return reply;
                }
                if (reply != null) {
                    assertThat(reply.header("Retry-After")).isEqualTo("1");
                    refusals.incrementAndGet();
                }
            } catch (UncheckedIOException _) {
                // That node is down, frozen or cut off.
            }
            pace();
        }
    }

    private void follow(String input, String output, LongUnaryOperator expected) {
        History history = new History();
        start(input + " producer", progress -> {
            for (; !finishing; pace()) {
                long item = progress.get() + 1;
                Reply reply = insist(node ->
                        node.request("POST", input).json(Long.toString(item)).producer("p", 0, item - 1));
                history.acknowledged(item, Long.parseLong(reply.nextOffset().substring(0, 16)));
                progress.set(item);
            }
            insist(node -> node.request("POST", input).closing());
        });
        start(output + " reader", progress -> read(output, item -> history.saw(progress.getAndIncrement(), item)));
        checks.add(() -> history.violations(readAll(input), readAll(output), expected));
    }

    private void read(String path, LongConsumer onItem) {
        AtomicReference<String> offset = new AtomicReference<>("-1");
        for (boolean closed = false; !closed; ) {
            Reply page = insist(node -> node.request("GET", path + "?live=long-poll&offset=" + offset));
            if (page.status() == 200) {
                page.array().forEach(item -> onItem.accept(((Number) item).longValue()));
            }
            offset.set(page.nextOffset());
            closed = page.closed();
        }
    }

    private List<Long> readAll(String path) {
        List<Long> items = new ArrayList<>();
        read(path, items::add);
        return items;
    }

    /** The Java client keeps to one node, and has to recover by itself. */
    private void call(Weir node, String name, AtomicLong progress) {
        try (WeirClient client = Fleet.clientOf(node)) {
            for (Teller teller = client.get(Teller.class, new Teller.Id(name)).call(); !finishing; pace()) {
                assertThat((long) teller.count()).isEqualTo(progress.incrementAndGet());
            }
        }
    }

    private void stream(Weir node, String name, AtomicLong progress) {
        AtomicLong sent = new AtomicLong();
        try (WeirClient client = Fleet.clientOf(node)) {
            client.get(Teller.class, new Teller.Id(name))
                    .call()
                    .total(AgentStream.produce(out -> {
                        for (; !finishing; pace()) {
                            out.emit(Math.toIntExact(sent.incrementAndGet()));
                        }
                    }))
                    .forEach(total -> assertThat(total.longValue()).isEqualTo(sumUpTo(progress.incrementAndGet())));
        }
        assertThat(progress).hasValue(sent.get());
    }

    /** Waits until every client has got two steps further, since one may have been on its way, but for those whose names start so. */
    void awaitProgress(String... excused) {
        Map<Worker, Long> before = workers.stream()
                .filter(each -> Stream.of(excused).noneMatch(each.name()::startsWith))
                .collect(Collectors.toMap(each -> each, each -> each.progress().get()));
        Await.until(() -> {
            workers.stream().filter(each -> each.done().isDone()).forEach(each -> {
                throw new AssertionError(
                        each.name() + " has stopped", each.done().exceptionNow());
            });
            return before.entrySet().stream()
                    .allMatch(each -> each.getKey().progress().get() > each.getValue() + 1);
        });
    }

    /** Lets the clients end, and returns what is wrong with what they were told. */
    List<String> finish() {
        finishing = true;
        workers.forEach(worker -> worker.done().join());
        return checks.stream().flatMap(check -> check.get().stream()).toList();
    }

    @Override
    public String toString() {
        return workers.stream()
                        .map(worker -> worker.name() + ": " + worker.progress())
                        .collect(Collectors.joining(", "))
                + "; " + refusals + " answers of 503";
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
