package dev.weir.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.port.Port;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ConnectionLimitTest {
    @Property(tries = 40)
    void aNewcomerAlwaysFindsRoomAndNoBusyConnectionPaysForIt(
            @ForAll long seed, @ForAll @IntRange(min = 20, max = 120) int max) {
        Random random = new Random(seed);
        ConnectionLimit limit = new ConnectionLimit(max);
        List<ConnectionLimit.Port> ports = List.of(limit.new Port(), limit.new Port());
        List<EmbeddedChannel> open = new ArrayList<>();
        Set<EmbeddedChannel> busy = new HashSet<>();
        for (int step = 0; step < 4 * max; step++) {
            ConnectionLimit.Port port = ports.get(random.nextInt(1 + Math.floorMod(seed, 40)) == 0 ? 0 : 1);
            if (!port.hasRoom()) {
                port.makeRoom();
                open.forEach(EmbeddedChannel::runPendingTasks);
                open.removeIf(channel -> !channel.isOpen());
            }
            assertThat(port.hasRoom()).isTrue();
            assertThat(open).containsAll(busy).hasSizeLessThan(max);

            EmbeddedChannel newcomer = new EmbeddedChannel();
            port.admit(newcomer);
            open.add(newcomer);
            ConnectionLimit.Slot slot = ConnectionLimit.slotOf(newcomer);
            boolean stays = slot.mayBeBusy() && random.nextBoolean();
            slot.setBusy(true);
            slot.setBusy(stays);
            if (stays) {
                busy.add(newcomer);
            }
            if (random.nextInt(8) == 0) {
                EmbeddedChannel leaver = open.remove(random.nextInt(open.size()));
                busy.remove(leaver);
                var _ = leaver.close();
            }
        }
    }
}
