package dev.weir.server.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.AttributeKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Caps a node's client connections. Fewer may be busy than open, so at the cap some are always idle, and those make room
 * for a newcomer. It is then served, or told why not. Each port has a few that the other cannot take.
 */
final class ConnectionLimit {
    private static final AttributeKey<Slot> SLOT = AttributeKey.valueOf(Slot.class.getName());

    /** How long a new connection is safe without a request, which is enough for a handshake across the world. */
    private static final long GRACE_MILLIS = 1000;

    private final int reserved;
    private final int openMax;
    private final int busyMax;
    private final Set<Slot> slots = ConcurrentHashMap.newKeySet();
    private final AtomicInteger busy = new AtomicInteger();

    ConnectionLimit(int max) {
        reserved = Math.clamp(max / 16, 4, 512);
        openMax = Math.max(4 * reserved, max - reserved);
        busyMax = openMax - 2 * reserved;
    }

    /** Returns null for a connection that is not limited, such as another node's. */
    static @Nullable Slot slotOf(Channel channel) {
        return channel.attr(SLOT).get();
    }

    /** Its methods run on the acceptor thread. */
    final class Port {
        private final AtomicInteger ownOpen = new AtomicInteger();
        private final AtomicInteger ownBusy = new AtomicInteger();

        boolean hasRoom() {
            return slots.size() < openMax || ownOpen.get() < reserved;
        }

        void admit(Channel channel) {
            Slot slot = new Slot(this, channel);
            ownOpen.incrementAndGet();
            slots.add(slot);
            channel.attr(SLOT).set(slot);
            var _ = channel.closeFuture().addListener(_ -> slot.release());
        }

        /** Closes those idle longest, among the never used or the used. The larger group pays, so neither drives the other out. */
        void makeRoom() {
            long now = Connections.nowMillis();
            List<Idle> fresh = new ArrayList<>();
            List<Idle> used = new ArrayList<>();
            int wanted = slots.size() - openMax + reserved / 2;
            for (Slot slot : slots) {
                if (!slot.channel.isOpen()) {
                    slot.release();
                } else if (slot.evicted) {
                    wanted--;
                } else if (!slot.isBusy && slot.channel.isRegistered()) {
                    (slot.wasUsed ? used : fresh).add(new Idle(slot, slot.idleSinceMillis));
                }
            }
            (fresh.size() >= used.size()
                            ? fresh.stream().filter(idle -> now - idle.sinceMillis >= GRACE_MILLIS)
                            : used.stream())
                    .sorted(Comparator.comparingLong(Idle::sinceMillis))
                    .limit(Math.max(0, wanted))
                    .forEach(idle -> idle.slot.evict());
        }
    }

    private record Idle(Slot slot, long sinceMillis) {}

    /** One connection. It becomes busy and idle on its event loop. */
    final class Slot {
        private final Port port;
        private final Channel channel;
        private volatile long idleSinceMillis = Connections.nowMillis();
        private volatile boolean isBusy;
        private volatile boolean wasUsed;
        private volatile boolean evicted;
        private boolean released;

        private Slot(Port port, Channel channel) {
            this.port = port;
            this.channel = channel;
        }

        boolean mayBeBusy() {
            return isBusy || busy.get() < busyMax || port.ownBusy.get() < reserved;
        }

        synchronized void setBusy(boolean value) {
            if (value != isBusy && !released) {
                busy.addAndGet(value ? 1 : -1);
                port.ownBusy.addAndGet(value ? 1 : -1);
                idleSinceMillis = Connections.nowMillis();
                wasUsed = true;
                isBusy = value;
            }
        }

        private void evict() {
            evicted = true;
            channel.eventLoop().execute(() -> {
                evicted = false;
                if (!isBusy) {
                    // Past the handlers, which would wait for the client to say goodbye.
                    ChannelHandlerContext first = channel.pipeline().firstContext();
                    var _ = first == null ? channel.close() : first.close();
                }
            });
        }

        private synchronized void release() {
            setBusy(false);
            released = true;
            if (slots.remove(this)) {
                port.ownOpen.decrementAndGet();
            }
        }
    }
}
