package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.access.Address;
import dev.weir.engine.access.Opening;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.plain.PlainAddress;
import dev.weir.engine.plain.PlainStreams;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A TTL does not run out under a live reader. */
class LiveReaderTest {
    private final World world = new World(1).deploy(Bank.class, Bank.Teller.class);

    enum Kind {
        SESSION,
        FORK,
        PLAIN
    }

    @AfterEach
    void stop() {
        world.close();
    }

    private Address create(Kind kind, Expiry expiry) {
        if (kind == Kind.PLAIN) {
            PlainAddress address = PlainAddress.of("/a");
            world.await(world.engine
                    .plainStreams()
                    .ensure(new PlainStreams.Creation(
                            address, null, new Opening(null, false, expiry), null, new ForkPoint(null, 0))));
            return address;
        }
        Session session = world.agent("north").session("runningTotal", "s");
        world.await(session.ensureUntil(expiry));
        return (kind == Kind.FORK ? session.fork("f", "input", null) : session).address("$result");
    }

    private StreamReader follow(Address address) {
        return world.await(world.engine.streams().openLive(address, 10));
    }

    private boolean isOpenAfter(long seconds, Address address) {
        world.pass(Duration.ofSeconds(seconds));
        try {
            return world.await(world.engine.streams().status(address)).head().ending() == null;
        } catch (Refusal refusal) {
            assertThat(refusal.reason()).isIn(Refusal.Reason.EXPIRED, Refusal.Reason.NOT_FOUND);
            return false;
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTimeCountsFromWhenTheLastReaderLeaves(Kind kind) {
        Address address = create(kind, new Expiry.Idle(10));
        StreamReader first = follow(address);
        StreamReader second = follow(address);
        assertThat(isOpenAfter(35, address)).isTrue();
        first.close();
        assertThat(isOpenAfter(35, address)).isTrue();
        second.close();
        assertThat(isOpenAfter(9, address)).isTrue();
        assertThat(isOpenAfter(3, address)).isFalse();
        assertThat(world.platform.agentThreadsAlive).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aCrashCostsAReaderNoneOfItsTime(Kind kind) {
        Address address = create(kind, new Expiry.Idle(200));
        var _ = follow(address);
        world.pass(Duration.ofSeconds(390));
        world.restart();
        assertThat(isOpenAfter(199, address)).isTrue();
        assertThat(isOpenAfter(23, address)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aReaderHasAMinuteToComeBackAfterAnOutageLongerThanTheTtl(Kind kind) {
        Address address = create(kind, new Expiry.Idle(2));
        for (int outage = 0; outage < 2; outage++) {
            var _ = follow(address);
            assertThat(isOpenAfter(70, address)).isTrue();
            world.restartOn(_ -> world.skip(Duration.ofHours(1)));
            assertThat(isOpenAfter(55, address)).isTrue();
        }
        assertThat(isOpenAfter(8, address)).isFalse();
        world.restart();
        assertThat(isOpenAfter(0, address)).as("expiry is final").isFalse();
    }

    @Test
    void aReaderThatLeftBeforeAnOutageIsNotWaitedFor() {
        Address address = create(Kind.SESSION, new Expiry.Idle(10));
        follow(address).close();
        world.pass(Duration.ofSeconds(3));
        world.restartOn(_ -> world.skip(Duration.ofSeconds(10)));
        assertThat(isOpenAfter(0, address)).isFalse();
    }

    @Test
    void oneLongPollAfterAnotherWritesNothing() {
        Address address = create(Kind.PLAIN, new Expiry.Idle(3600));
        follow(address).close();
        int commits = world.commits;
        for (int i = 0; i < 25; i++) {
            world.pass(Duration.ofSeconds(1));
            follow(address).close();
        }
        assertThat(world.commits).isEqualTo(commits);
    }

    @ParameterizedTest
    @EnumSource
    void aFixedTimeHoldsForALiveReaderToo(Kind kind) {
        Address address = create(kind, new Expiry.At(Instant.ofEpochMilli(world.platform.nowMillis() + 10_000)));
        try (StreamReader _ = follow(address)) {
            assertThat(isOpenAfter(9, address)).isTrue();
            assertThat(isOpenAfter(1, address)).isFalse();
        }
    }
}
