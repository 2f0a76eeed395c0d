package dev.weir.cluster.placement;

import dev.weir.cluster.holding.Steward;
import dev.weir.engine.core.Futures;
import java.time.Duration;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.cluster.sharding.ShardRegion;

/** Stands for one partition: where Pekko has this actor, the partition is meant to be. Its only message is its number. */
final class PartitionActor extends AbstractActor {
    static final String HAND_OVER = "hand over";

    static final ShardRegion.MessageExtractor ONE_PER_SHARD = new ShardRegion.MessageExtractor() {
        @Override
        public String entityId(Object message) {
            return message.toString();
        }

        @Override
        public Object entityMessage(Object message) {
            return message;
        }

        @Override
        public String shardId(Object message) {
            return message.toString();
        }
    };

    private final int number = Integer.parseInt(getSelf().path().name());
    private final Steward steward;
    private final Duration grace;

    PartitionActor(Steward steward, Duration grace) {
        this.steward = steward;
        this.grace = grace;
    }

    @Override
    public void preStart() {
        steward.keep(number);
    }

    @Override
    public Receive createReceive() {
        var self = getSelf();
        return receiveBuilder()
                .matchEquals(
                        HAND_OVER,
                        _ -> Futures.onOutcome(
                                steward.giveUp(number, grace), (_, _) -> self.tell(PoisonPill.getInstance(), self)))
                .matchAny(_ -> {})
                .build();
    }

    /** On a node that has been downed, this comes with no hand-over before it. */
    @Override
    public void postStop() {
        steward.abandon(number);
    }
}
