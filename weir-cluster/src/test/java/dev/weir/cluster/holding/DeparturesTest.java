package dev.weir.cluster.holding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cluster.postgres.NodeAddress;
import dev.weir.cluster.postgres.NodeState;
import dev.weir.cluster.postgres.Roster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DeparturesTest {
    private final Roster.Node self = new Roster.Node(new UUID(0, 1), NodeAddress.ALONE, NodeState.LEAVING, 0);
    private final Roster.Node heir = new Roster.Node(new UUID(0, 2), NodeAddress.ALONE, NodeState.UP, 0);

    private List<Roster.Holding> allMine() {
        return new ArrayList<>(Collections.nCopies(256, new Roster.Holding(1, self.id())));
    }

    @Property(seed = "15", tries = 20)
    void allLeaveAndFewLackAnOwnerHoweverOldTheRosterIs(@ForAll long seed) {
        Random random = new Random(seed);
        Departures departures = new Departures();
        List<Roster.Holding> rows = allMine();
        Roster seen = new Roster(List.of(self, heir), allMine());
        Set<Integer> unowned = new HashSet<>();
        for (int arrived = 0; arrived < 256; ) {
            int number = random.nextInt(256);
            departures.update(seen, self.id(), Set.of());
            if (random.nextInt(50) == 0) {
                seen = new Roster(List.of(self, heir), List.copyOf(rows));
            } else if (unowned.remove(number)) {
                rows.set(number, new Roster.Holding(2, heir.id()));
                arrived++;
            } else if (self.id().equals(rows.get(number).node()) && departures.admit(number)) {
                rows.set(number, new Roster.Holding(1, null));
                unowned.add(number);
            }
            assertThat(unowned).hasSizeLessThanOrEqualTo(Departures.MOVING_MAX);
        }
    }

    @Example
    void theLastNodeWaitsForNobody() {
        Departures departures = new Departures();
        departures.update(new Roster(List.of(self), allMine()), self.id(), Set.of());
        assertThat(IntStream.range(0, 256).allMatch(departures::admit)).isTrue();
    }
}
