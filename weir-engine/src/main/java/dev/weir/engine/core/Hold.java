package dev.weir.engine.core;

import dev.weir.store.Pages;
import dev.weir.store.Store;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a store that may be a copy from acting by itself, until an operator releases it. While it is on, no effect, timer or call
 * between agents starts, no alarm rings and retention removes nothing. It is put on only while no node runs. Thread-safe.
 */
public final class Hold {
    /** The mark of a store that is held. */
    public static final Store.Entry MARK =
            new Store.Entry(Table.HELD.key(new Owner(0, 0)).toArray(), new byte[0]);

    /** When an agent that waits for the release is due. It is long past, and so no timer has it. */
    public static final long DUE_MILLIS = 86_400_000;

    private static final Logger LOG = LoggerFactory.getLogger(Hold.class);

    private static final String HOW_TO_RELEASE =
            "An operator releases it with 'weir release', or with Weir.release() where it is embedded.";

    private final Platform platform;
    private volatile boolean on;
    private volatile long releasedMillis = Long.MIN_VALUE / 2;

    /** Blocks. */
    public Hold(Store store, Platform platform) {
        this.platform = platform;
        this.on = isMarked(store);
        if (on) {
            LOG.warn(
                    "This store is held, since it is restored or a copy: no effect, timer or call between agents starts."
                            + " Make sure that the original has stopped for good. {}",
                    HOW_TO_RELEASE);
        }
    }

    /** Blocks. */
    public static boolean isMarked(Store store) {
        return store.get(MARK.key()) != null;
    }

    /** Returns the same entries as those of a store that is held. */
    public static Pages marked(Pages source) {
        AtomicBoolean hasMark = new AtomicBoolean();
        return () -> {
            List<Store.Entry> page = source.next();
            if (page.stream().anyMatch(entry -> Arrays.equals(entry.key(), MARK.key()))) {
                hasMark.set(true);
            }
            return page.isEmpty() && !hasMark.getAndSet(true) ? List.of(MARK) : page;
        };
    }

    /** The answer to work that would only wait. */
    public static Refusal turnedAway() {
        return new Refusal(
                Refusal.Reason.PAUSED,
                "The store is held after a restore, so this agent takes no new work, and nothing was stored. "
                        + HOW_TO_RELEASE);
    }

    /** The answer to a caller whose call has been accepted, and has to wait. */
    public static Refusal postponed() {
        return new Refusal(
                Refusal.Reason.PAUSED,
                "The store is held after a restore. The call is stored and goes on after the release, so repeat it only"
                        + " with the same idempotency key. " + HOW_TO_RELEASE);
    }

    public boolean isOn() {
        return on;
    }

    /** Whether it has been on at any moment of the time up to now. */
    public boolean wasOnWithin(Duration time) {
        return on || platform.nowMillis() - releasedMillis < time.toMillis();
    }

    /** Learns that the mark is gone from the store. */
    public synchronized void lift() {
        if (on) {
            releasedMillis = platform.nowMillis();
            on = false;
            LOG.info("The store is released: effects, timers and calls go on.");
        }
    }
}
