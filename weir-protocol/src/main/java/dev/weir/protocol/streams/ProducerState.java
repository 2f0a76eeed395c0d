package dev.weir.protocol.streams;

import org.jspecify.annotations.Nullable;

/**
 * What a stream remembers of one producer.
 *
 * @param seq the highest sequence number accepted in the epoch
 * @param tails the stream's tail after each of the latest accepted requests, newest first
 */
public record ProducerState(long epoch, long seq, long[] tails) {
    /** More than a pipelining client keeps in flight, so that each retry learns its original offset. */
    private static final int TAILS_MAX = 16;

    /** What the protocol makes of a request. */
    public enum Verdict {
        NEXT,
        DUPLICATE,
        /** A request before this one is missing. */
        GAP,
        /** A newer epoch has taken over. */
        FENCED,
        /** A new epoch that does not start at sequence zero. */
        BAD_EPOCH_START
    }

    /** Judges a request, given the state of its producer, or null for a producer that the stream has not seen. */
    public static Verdict judge(@Nullable ProducerState state, ProducerTuple request) {
        if (state == null) {
            // The first requests of a pipeline can overtake each other, which a client mends only on a gap.
            return request.seq() == 0 ? Verdict.NEXT : Verdict.GAP;
        }
        if (request.epoch() != state.epoch) {
            if (request.epoch() < state.epoch) {
                return Verdict.FENCED;
            }
            return request.seq() == 0 ? Verdict.NEXT : Verdict.BAD_EPOCH_START;
        }
        if (request.seq() <= state.seq) {
            return Verdict.DUPLICATE;
        }
        return request.seq() == state.seq + 1 ? Verdict.NEXT : Verdict.GAP;
    }

    /** Returns the state after a request that was judged {@link Verdict#NEXT} and left the stream at {@code tail}. */
    public static ProducerState after(@Nullable ProducerState state, ProducerTuple request, long tail) {
        long[] earlier = state == null || request.seq() == 0 ? new long[0] : state.tails;
        long[] tails = new long[Math.min(earlier.length + 1, TAILS_MAX)];
        tails[0] = tail;
        System.arraycopy(earlier, 0, tails, 1, tails.length - 1);
        return new ProducerState(request.epoch(), request.seq(), tails);
    }

    /** Returns the tail that an accepted request left, or that of the latest request if it is forgotten. */
    public long tailAfter(long acceptedSeq) {
        long age = seq - acceptedSeq;
        return tails[age < tails.length ? (int) age : 0];
    }
}
