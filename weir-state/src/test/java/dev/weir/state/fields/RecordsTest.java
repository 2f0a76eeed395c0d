package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Records are read back through their constructors. */
class RecordsTest {
    static final class Order {
        boolean isOpen = true;
    }

    record Sorted(long id, List<Integer> numbers) {
        Sorted {
            Collections.sort(numbers);
        }
    }

    record Filled(List<Object> items, Order order) {
        Filled {
            requireNonNull(order, "order");
            if (items.isEmpty()) {
                throw new IllegalArgumentException();
            }
        }
    }

    record Payment(Order order) {
        Payment {
            if (!order.isOpen) {
                throw new IllegalArgumentException();
            }
        }
    }

    record Point(int x) {
        static final Point ORIGIN = new Point(0);
    }

    static final class Walker {
        final Point home;
        Point at;

        Walker(int x) {
            home = new Point(x);
            at = home;
        }
    }

    @Test
    void refusesWhatAConstructorWouldRejectOrChange() {
        Sorted sorted = new Sorted(1, new ArrayList<>(List.of(3, 2)));
        Filled emptied = new Filled(new ArrayList<>(List.of(1)), new Order());
        assertThat(Box.copy(sorted)).isEqualTo(sorted);
        assertThat(Box.copy(emptied).items()).containsExactly(1);

        sorted.numbers().add(1);
        emptied.items().clear();
        List<Object> cycle = new ArrayList<>(List.of(1));
        cycle.add(new Filled(cycle, new Order()));
        for (Object value : List.of(sorted, emptied, cycle, new Payment(new Order()))) {
            assertThatThrownBy(() -> Box.bytesOf(value)).hasMessageContaining("whose constructor");
        }
        assertThat(sorted.numbers()).containsExactly(2, 3, 1);
    }

    @Test
    void keepsAConstantWhileItIsEqual() {
        List<Point> points = Box.copy(List.of(Point.ORIGIN, new Point(0), Point.ORIGIN));
        assertThat(points.get(0)).isSameAs(Point.ORIGIN).isSameAs(points.get(2));
        assertThat(points.get(1)).isNotSameAs(Point.ORIGIN).isEqualTo(Point.ORIGIN);

        Walker same = Box.reload(new Walker(1), new Walker(1));
        assertThat(same.at).isSameAs(same.home);
        assertThat(Box.reload(new Walker(1), new Walker(2)).at).isEqualTo(new Point(1));
    }
}
