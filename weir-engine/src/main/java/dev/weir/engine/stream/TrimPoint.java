package dev.weir.engine.stream;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.Objects;
import java.util.Set;

/**
 * How much of an agent's past is gone for readers. What a replay or a fork needs of that stays in the store.
 *
 * @param nextPage the first page of the journal that retention has not dealt with
 * @param lastCall the calls up to this one are gone, but for the unfinished
 * @param lastCallUnreplayed no replay gets to the calls up to this one, which are behind a checkpoint, but for the open
 * @param lastOperation nor to the operations up to this one
 * @param spent whether the pages so far have the remark that the agent is spent, and no call after it
 * @param firstPage the journal is gone before this page, which has that checkpoint
 * @param open the calls that are open in that checkpoint
 */
public record TrimPoint(
        long nextPage,
        long lastCall,
        Set<Long> unfinished,
        long lastCallUnreplayed,
        long lastOperation,
        boolean spent,
        long firstPage,
        Set<Long> open) {
    public static final Codec<TrimPoint> CODEC = new Codec<>(
            (out, trimPoint) -> out.number(trimPoint.nextPage)
                    .number(trimPoint.lastCall)
                    .list(trimPoint.unfinished.stream().sorted().toList(), Out::number)
                    .number(trimPoint.lastCallUnreplayed)
                    .number(trimPoint.lastOperation)
                    .flag(trimPoint.spent)
                    .number(trimPoint.firstPage)
                    .list(trimPoint.open.stream().sorted().toList(), Out::number),
            in -> new TrimPoint(
                    in.number(),
                    in.number(),
                    Set.copyOf(in.list(In::number)),
                    in.number(),
                    in.number(),
                    in.flag(),
                    // Format 1 ends here.
                    in.hasMore() ? in.number() : 0,
                    in.hasMore() ? Set.copyOf(in.list(In::number)) : Set.of()));

    private static final TrimPoint NONE = ofErased(0);

    /** Returns that of an agent that is no more. Another of its name numbers its calls on from there. */
    public static TrimPoint ofErased(long lastCall) {
        return new TrimPoint(0, lastCall, Set.of(), lastCall, 0, false, 0, Set.of());
    }

    public static Key key(Owner owner) {
        return Table.TRIM_POINTS.key(owner).toKey();
    }

    /** Throws {@link NotReady} until it is loaded. */
    public static TrimPoint of(Partition partition, Owner owner) {
        return Objects.requireNonNullElse(partition.records().get(key(owner), CODEC), NONE);
    }

    /** Blocks. */
    public static TrimPoint load(Store store, Owner owner) {
        byte[] stored = store.get(key(owner).bytes());
        return stored == null ? NONE : CODEC.decode(stored);
    }

    public static Refusal passed() {
        return new Refusal(
                Refusal.Reason.GONE,
                "The session, or this part of it, is older than this server keeps, and has been removed. Start one with a new id.");
    }

    public static Refusal erased() {
        return new Refusal(
                Refusal.Reason.GONE,
                "Replaying the agent up to this point needs data that was erased with a deleted slot or an expired session."
                        + " Fork at a later point.");
    }

    public boolean covers(StreamRef ref) {
        return ref.isOfOperation()
                ? -ref.invocation() <= lastOperation
                : ref.invocation() <= lastCall && !unfinished.contains(ref.invocation());
    }

    public boolean isReadByReplay(StreamRef ref) {
        return ref.isInput() && (ref.invocation() > lastCallUnreplayed || open.contains(ref.invocation()));
    }

    public TrimPoint at(long page) {
        return new TrimPoint(page, lastCall, unfinished, lastCallUnreplayed, lastOperation, spent, firstPage, open);
    }
}
