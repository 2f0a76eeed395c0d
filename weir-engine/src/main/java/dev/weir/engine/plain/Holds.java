package dev.weir.engine.plain;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Records;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.Partitions;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * How a fork keeps its source's items from being erased, although the two are in different partitions.
 *
 * <p>The source has a mark for each fork, so taking or releasing a hold twice does no harm. Whenever a hold may exist
 * without its fork, the fork's partition has a debt with an alarm: from before the hold is taken until the fork is
 * stored, and from the fork's deletion until the release. A crash at any point therefore leaks nothing.
 */
final class Holds {
    private static final Codec<Debt> DEBT = new Codec<>(
            (out, debt) -> Owner.write(out.flag(debt.releasing), debt.source),
            in -> new Debt(in.flag(), Owner.read(in)));

    private record Debt(boolean releasing, Owner source) {}

    private final Partitions partitions;
    private final PartitionRpc.Procedure<Mark, Boolean> unmark;

    private record Mark(Owner source, Owner fork) {
        static final Codec<Mark> CODEC = new Codec<>(
                (out, mark) -> {
                    Owner.write(out, mark.source);
                    Owner.write(out, mark.fork);
                },
                in -> new Mark(Owner.read(in), Owner.read(in)));
    }

    Holds(Partitions partitions, PartitionRpc rpc) {
        this.partitions = partitions;
        this.unmark = rpc.define(
                "unmark", Mark.CODEC, Codec.FLAG, Mark::source, mark -> unmarkHere(mark.source(), mark.fork()));
    }

    /** At the fork: has the hold released after a delay, unless {@link #keep} comes first. */
    static void owe(LoadedPartition loaded, Owner fork, Owner source, long delayMillis) {
        loaded.partition().records().put(debtKey(fork), DEBT, new Debt(delayMillis == 0, source));
        loaded.alarms().set(loaded.nowMillis() + delayMillis, debtKey(fork));
    }

    /** At the fork: whether the hold is certain to be there still. */
    static boolean canKeep(LoadedPartition loaded, Owner fork) {
        Debt debt = loaded.partition().records().get(debtKey(fork), DEBT);
        return debt != null && !debt.releasing;
    }

    /** At the fork, in the commit that stores it. */
    static void keep(LoadedPartition loaded, Owner fork) {
        loaded.partition().records().delete(debtKey(fork));
    }

    /** At the source. */
    static void take(PlainStream source, Owner fork) {
        Records records = source.loaded().partition().records();
        if (records.get(markKey(source.home(), fork), Codec.MARK) == null) {
            records.put(markKey(source.home(), fork), Codec.MARK, true);
            source.addForks(1);
        }
    }

    /** Pays a fork's debt, if it has one. */
    CompletableFuture<Boolean> release(Owner fork) {
        LoadedPartition atFork = partitions.of(fork);
        Records records = atFork.partition().records();
        return atFork.partition()
                .submit(() -> {
                    Debt debt = records.get(debtKey(fork), DEBT);
                    if (debt != null) {
                        atFork.partition().requireRoomLocked();
                        records.put(debtKey(fork), DEBT, new Debt(true, debt.source));
                    }
                    return Optional.ofNullable(debt);
                })
                .thenCompose(debt -> debt.isEmpty()
                        ? CompletableFuture.completedFuture(true)
                        : unmark.ask(new Mark(debt.get().source, fork))
                                .thenCompose(_ -> atFork.partition().submit(() -> {
                                    records.delete(debtKey(fork));
                                    return true;
                                })));
    }

    private CompletableFuture<Boolean> unmarkHere(Owner source, Owner fork) {
        LoadedPartition loaded = partitions.of(source);
        return loaded.partition().submit(() -> {
            Records records = loaded.partition().records();
            if (records.get(markKey(source, fork), Codec.MARK) != null) {
                PlainStream held = requireNonNull(PlainStream.find(loaded, source));
                loaded.partition().requireRoomLocked();
                records.delete(markKey(source, fork));
                held.addForks(-1);
            }
            return true;
        });
    }

    private static Key debtKey(Owner fork) {
        return Table.HOLD_DEBTS.key(fork).toKey();
    }

    private static Key markKey(Owner source, Owner fork) {
        Out key = Table.HOLDS.key(source);
        Owner.write(key, fork);
        return key.toKey();
    }
}
