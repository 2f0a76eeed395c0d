package dev.weir.engine;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.journal.Entry;
import dev.weir.store.Batch;
import dev.weir.store.FencedException;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Two engines on one {@link World}'s disk. Until it is calmed, partitions move between them with and without a hand-over,
 * commits fail, and messages are lost, held up and repeated.
 */
final class SimulatedCluster {
    private final World world;
    private final Random random;

    /** The partitions that the test's clients use, which they can only on the first node. */
    private final Set<Integer> front;

    private final Set<Integer> used;
    private final long[] epochs = new long[Partition.COUNT];
    private final int[] placement = new int[Partition.COUNT];
    private final Set<Integer> handingOver = new HashSet<>();
    private List<Node> nodes = List.of();
    private boolean calm;

    int moves;
    int messages;
    int fencedCommits;

    SimulatedCluster(World world, Owner... clientFacing) {
        this.world = world;
        this.random = world.platform.random;
        this.front = Stream.of(clientFacing).map(Owner::partition).collect(Collectors.toSet());
        this.used = new TreeSet<>(front);
        Arrays.setAll(placement, _ -> random.nextInt(2));
        world.platform.repeat(50, () -> {
            tend();
            return true;
        });
    }

    /** Returns the first node's engine. */
    Engine restart(Catalog catalog) {
        close();
        nodes = List.of(new Node(catalog), new Node(catalog));
        takeWhatIsMissing();
        world.pass(Duration.ofMillis(200));
        return nodes.getFirst().engine;
    }

    void close() {
        nodes.forEach(node -> {
            node.dead = true;
            node.engine.close();
        });
        handingOver.clear();
    }

    /** From here on the clients' partitions are on the first node and all others on the second. */
    void calm() {
        calm = true;
        world.runUntil(handingOver::isEmpty);
        IntStream.range(0, Partition.COUNT).forEach(number -> placement[number] = front.contains(number) ? 0 : 1);
        world.pass(Duration.ofSeconds(1));
    }

    private void tend() {
        if (!calm && random.nextInt(4) == 0) {
            move(List.copyOf(used).get(random.nextInt(used.size())));
        }
        takeWhatIsMissing();
    }

    private void move(int number) {
        int from = placement[number];
        moves++;
        if (random.nextBoolean() && handingOver.add(number)) {
            Futures.onOutcome(nodes.get(from).engine.ownership().handOver(number, Duration.ofMillis(20)), (_, _) -> {
                handingOver.remove(number);
                placement[number] = 1 - from;
            });
        } else {
            placement[number] = 1 - from;
        }
    }

    private void takeWhatIsMissing() {
        for (int index = 0; index < nodes.size(); index++) {
            int wanted = index;
            Node node = nodes.get(index);
            Supplier<List<Integer>> missing = () -> IntStream.range(0, Partition.COUNT)
                    .filter(number -> placement[number] == wanted
                            && !handingOver.contains(number)
                            && !node.engine.ownership().has(number))
                    .boxed()
                    .toList();
            if (!missing.get().isEmpty()) {
                var _ = node.engine.ownership().take(() -> node.claim(missing.get()));
            }
        }
    }

    private boolean strikes(int oneIn) {
        return !calm && random.nextInt(oneIn) == 0;
    }

    private CompletableFuture<byte[]> send(int partition, byte[] message) {
        messages++;
        used.add(partition);
        CompletableFuture<byte[]> reply = new CompletableFuture<>();
        Supplier<CompletableFuture<byte[]>> deliver =
                () -> nodes.get(placement[partition]).engine.answer(message);
        if (strikes(8)) {
            // The sender gives up, and the message may arrive all the same, much later.
            world.platform.schedule(random.nextInt(2000), () -> {
                if (random.nextBoolean()) {
                    var _ = deliver.get();
                }
            });
            reply.completeExceptionally(new IllegalStateException("The simulated network is down"));
        } else {
            world.platform.schedule(strikes(3) ? random.nextInt(100) : 0, () -> Futures.relay(deliver.get(), reply));
        }
        return reply;
    }

    private final class Node implements Store {
        final Engine engine;
        final long[] held = new long[Partition.COUNT];
        boolean dead;

        Node(Catalog catalog) {
            engine = Engine.start(this, world.platform, world.limits, catalog, _ -> {}, SimulatedCluster.this::send);
        }

        Map<Integer, BooleanSupplier> claim(List<Integer> partitions) {
            Map<Integer, BooleanSupplier> leases = new TreeMap<>();
            for (int number : dead ? List.<Integer>of() : partitions) {
                long epoch = ++epochs[number];
                held[number] = epoch;
                leases.put(number, () -> epochs[number] == epoch);
            }
            return leases;
        }

        @Override
        public byte[] get(byte[] key) {
            return world.disk.get(key);
        }

        @Override
        public List<Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
            return world.scan(from, to, entriesMax, bytesMax);
        }

        @Override
        public void commit(Batch batch) {
            Set<Integer> fenced = new TreeSet<>();
            Batch passed = new Batch();
            for (Batch.Change change : batch.changes()) {
                switch (change) {
                    case Batch.Put(var key, var value) when holds(key, fenced) -> passed.put(key, value);
                    case Batch.Delete(var key) when holds(key, fenced) -> passed.delete(key);
                    case Batch.DeleteRange(var from, var to) when holds(from, fenced) -> passed.deleteRange(from, to);
                    default -> {}
                }
            }
            boolean fails = dead || strikes(12);
            if (!fails || (!dead && random.nextBoolean())) {
                world.disk.commit(passed);
            }
            if (fails) {
                throw new StoreException("The simulated database has not answered");
            }
            if (!fenced.isEmpty()) {
                fencedCommits++;
                throw new FencedException(fenced);
            }
        }

        private boolean holds(byte[] key, Set<Integer> fenced) {
            int number = Byte.toUnsignedInt(key[0]);
            used.add(number);
            if (held[number] != epochs[number]) {
                fenced.add(number);
            }
            return !fenced.contains(number);
        }

        @Override
        public void recover() {
            throw new AssertionError("Partitions of a shared store are claimed again instead");
        }

        @Override
        public void close() {}
    }
}
