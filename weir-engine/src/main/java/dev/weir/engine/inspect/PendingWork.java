package dev.weir.engine.inspect;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.agent.Lifecycle;
import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.Hold;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.session.Call;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a store will do with no further request. Its methods block, and take as long as there is of that. */
public final class PendingWork {
    private static final int ID_BYTES = 8;
    private static final Comparator<Item> SOONEST_FIRST =
            Comparator.comparingLong(Item::dueMillis).thenComparing(Item::name);

    private final Store store;
    private final Catalog catalog;

    public enum Kind {
        /** An agent is in the middle of something, such as an effect or a call to another. */
        UNFINISHED,
        /** A restart or a deploy tries it again. */
        PAUSED,
        TIMER,
        SCHEDULED_CALL
    }

    /**
     * @param name the agent's, and for a scheduled call its method's after that
     * @param dueMillis 0 for at once
     * @param call tells a scheduled call from the agent's others
     */
    public record Item(
            Kind kind,
            Owner agent,
            String name,
            long dueMillis,
            @Nullable String call) {}

    /** @param total also counts those that are left out */
    public record Listing(List<Item> soonest, long total) {}

    public PendingWork(Store store, Catalog catalog) {
        this.store = store;
        this.catalog = catalog;
    }

    public Listing list(int count) {
        PriorityQueue<Item> soonest = new PriorityQueue<>(SOONEST_FIRST.reversed());
        LongAdder total = new LongAdder();
        Consumer<@Nullable Item> keep = item -> {
            if (item != null) {
                total.increment();
                soonest.add(item);
                if (soonest.size() > count) {
                    soonest.remove();
                }
            }
        };
        for (int partition = 0; partition < Partition.COUNT; partition++) {
            Scans.forEach(store, Table.LIFECYCLES.key(partition).toKey(), stored -> keep.accept(ofAgent(stored)));
            Alarms.forEach(store, partition, (record, dueMillis) -> {
                if (Table.of(record) == Table.SCHEDULED_CALLS) {
                    keep.accept(ofCall(record, dueMillis));
                }
            });
        }
        return new Listing(soonest.stream().sorted(SOONEST_FIRST).toList(), total.sum());
    }

    private @Nullable Item ofAgent(Store.Entry stored) {
        Owner owner = new Key(stored.key()).owner();
        AgentRecord agent = new AgentView(store, owner).record();
        if (agent == null) {
            return null;
        }
        return switch (Lifecycle.CODEC.decode(stored.value())) {
            case Lifecycle.Ready _ -> new Item(Kind.UNFINISHED, owner, agent.name(), 0, null);
            case Lifecycle.Asleep(long untilMillis)
            when untilMillis == Hold.DUE_MILLIS -> new Item(Kind.UNFINISHED, owner, agent.name(), 0, null);
            case Lifecycle.Asleep(long untilMillis) -> new Item(Kind.TIMER, owner, agent.name(), untilMillis, null);
            case Lifecycle.Paused _ -> new Item(Kind.PAUSED, owner, agent.name(), 0, null);
        };
    }

    private @Nullable Item ofCall(Key booking, long dueMillis) {
        byte[] content = store.get(booking.next().bytes());
        if (content == null) {
            return null;
        }
        String name;
        try {
            Call call = Call.read(catalog, booking.owner(), new In(content)).get();
            name = call.agent().toRecord("").name() + "." + call.method().name();
        } catch (Refusal notDeployed) {
            name = requireNonNull(notDeployed.getMessage());
        }
        return new Item(Kind.SCHEDULED_CALL, booking.owner(), name, dueMillis, idOf(booking));
    }

    /** Returns the key of the scheduled call that an {@link Item} names, if it is still stored. */
    public Optional<Key> bookingOf(Owner agent, String call) {
        List<Key> found = new ArrayList<>();
        Scans.forEach(store, Table.SCHEDULED_CALLS.key(agent).toKey(), stored -> {
            if (idOf(new Key(stored.key())).equals(call)) {
                found.add(new Key(stored.key()));
            }
        });
        return found.stream().findFirst();
    }

    /** The key holds a principal and an idempotency key, which a caller has chosen. */
    private static String idOf(Key booking) {
        return HexFormat.of().formatHex(Digests.sha256(booking.bytes()), 0, ID_BYTES);
    }
}
