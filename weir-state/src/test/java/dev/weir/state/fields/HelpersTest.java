package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** What is not stored, and yet depends on what is: helpers, comparators and the places of keys. */
@SuppressWarnings("UnusedVariable")
class HelpersTest {
    record Holder(Object held) {}

    static final class Loose {
        Map<String, Integer> counts = new HashMap<>();
        final transient Object helper;

        Loose(Function<Map<String, Integer>, Object> make) {
            helper = make.apply(counts);
        }
    }

    static final class Sound {
        final List<StringBuilder> lines = new ArrayList<>();
        List<String> other = new ArrayList<>();
        final transient Holder helper = new Holder(lines);
        final transient IntSupplier size = () -> other.size();
        transient Holder lazy;
    }

    static final class Cart {
        final List<String> items = new ArrayList<>();
        final transient Consumer<String> add = items::add;
    }

    static final class Shop {
        final Cart cart = new Cart();
    }

    static final class Registered {
        final List<Object> registry;
        List<String> queue = new ArrayList<>();

        Registered(List<Object> registry) {
            this.registry = registry;
            registry.add(queue);
        }
    }

    static final class Board {
        final TreeSet<String> ranking = new TreeSet<>(Comparator.comparingInt(this::scoreOf));
        Map<String, Integer> scores = new HashMap<>();

        int scoreOf(String name) {
            return scores.getOrDefault(name, 0);
        }
    }

    static final class Recent {
        int max = 2;
        final Map<String, Integer> entries = new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) {
                return size() > max;
            }
        };
    }

    @Test
    void refusesAMapThatWouldEvictWhileItIsFilled() {
        Recent recent = new Recent();
        recent.entries.putAll(Map.of("a", 1, "b", 2));
        recent.max = 1;
        assertThatThrownBy(() -> Box.reload(recent, new Recent())).hasMessageStartingWith("its field entries holds");
    }

    @Test
    void refusesAHelperThatWouldKeepTheConstructorsObject() {
        for (Function<Map<String, Integer>, Object> make : List.<Function<Map<String, Integer>, Object>>of(
                counts -> counts,
                Holder::new,
                Map::keySet,
                Collections::unmodifiableMap,
                counts -> (IntSupplier) counts::size,
                counts -> Comparator.<String, Integer>comparing(counts::get),
                counts -> new HashMap<>(Map.of("a", new Holder[] {new Holder(counts)})),
                counts -> Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {IntSupplier.class}, (_, _, _) -> counts.size()))) {
            assertThatThrownBy(() -> Box.reload(new Loose(make), new Loose(make)))
                    .hasMessageStartingWith("its field helper is not stored, and holds an object that is");
        }
        assertThatThrownBy(() -> Box.copy(new Cart())).hasMessageStartingWith("its field add of Cart is not stored");
        assertThatThrownBy(() -> FieldCodec.of(Registered.class, true).captureFields(new Registered(new ArrayList<>())))
                .hasMessageStartingWith("its field registry is not stored");
    }

    @Test
    void acceptsAHelperThatStaysRight() {
        Sound sound = new Sound();
        sound.lines.add(new StringBuilder("a"));
        sound.other.add("b");
        sound.lazy = new Holder(sound.other);
        Sound copy = Box.reload(sound, new Sound());
        assertThat(copy.helper.held() + " " + copy.size.getAsInt()).isEqualTo("[a] 1");

        Shop shop = new Shop();
        shop.cart.add.accept("a");
        Cart cart = Box.reload(shop, new Shop()).cart;
        cart.add.accept("b");
        assertThat(cart.items).containsExactly("a", "b");

        Loose loose = new Loose(HashMap::new);
        loose.counts.put("a", 1);
        assertThat(Box.reload(loose, new Loose(HashMap::new)).counts).containsEntry("a", 1);
    }

    @Test
    void sortsByFieldsThatAreRestoredLater() {
        Board board = new Board();
        board.scores.putAll(Map.of("a", 2, "b", 3, "c", 1));
        board.ranking.addAll(board.scores.keySet());
        assertThat(Box.reload(board, new Board()).ranking).containsExactly("c", "a", "b");

        board.scores.put("c", 9);
        assertThatThrownBy(() -> Box.reload(board, new Board())).hasMessageContaining("order has changed");
    }

    @Test
    void refusesKeysThatHaveChangedSinceTheyWereAdded() {
        List<Integer> key = new ArrayList<>(List.of(1));
        Set<List<Integer>> merged = new HashSet<>(List.of(key, List.of(2)));
        Set<List<Integer>> twins = new HashSet<>(List.of(key, new ArrayList<>(List.of(2))));
        Map<List<Integer>, String> lost = new HashMap<>(Map.of(key, "a"));
        StringBuilder first = new StringBuilder("a");
        var queue = new PriorityQueue<>(List.of(first, new StringBuilder("b")));
        List<Object> all = List.of(merged, twins, lost, queue);
        assertThat(Box.copy(all).subList(0, 3)).isEqualTo(all.subList(0, 3));
        key.set(0, 2);
        first.insert(0, 'z');
        for (Object value : all) {
            assertThatThrownBy(() -> Box.bytesOf(value)).hasMessageContaining("has changed since it was added");
        }
    }
}
