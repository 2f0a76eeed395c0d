package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class EncodingPropertiesTest {
    static final class Vertex {
        int id;
        Vertex next;
        long[] weights;
        Map<Vertex, Integer> edges = new HashMap<>();
    }

    @Provide
    Arbitrary<Object> leaves() {
        Arbitrary<char[]> chars = Arbitraries.of('a', '\0', 'é', '€', '\uD83D', '\uDE00', '\uFFFF')
                .array(char[].class)
                .ofMaxSize(9000);
        Arbitrary<Double> doubles = Arbitraries.oneOf(
                Arbitraries.longs().map(Double::longBitsToDouble), Arbitraries.of(Double.NaN, -0.0, 1 / 0.0));
        return Arbitraries.oneOf(
                chars,
                chars.map(String::new),
                Arbitraries.integers().between(0, 9000).map("é😀"::repeat),
                Arbitraries.chars(),
                Arbitraries.bytes(),
                Arbitraries.shorts(),
                Arbitraries.integers(),
                Arbitraries.longs(),
                Arbitraries.integers().map(number -> 2L * number),
                doubles,
                doubles.map(Double::floatValue),
                doubles.array(double[].class),
                Arbitraries.floats().array(float[].class),
                Arbitraries.bytes().array(byte[].class),
                Arbitraries.shorts().array(short[].class),
                Arbitraries.integers().array(int[].class),
                Arbitraries.longs().array(long[].class),
                Arbitraries.of(true, false).array(boolean[].class));
    }

    @Property(tries = 500, seed = "14")
    void readsBackEveryLeaf(@ForAll("leaves") Object leaf) {
        Object[] all = {leaf, 1, leaf, "end"};
        assertThat(Arrays.deepEquals(Box.copy(all), all)).isTrue();
    }

    @Property(tries = 40, seed = "14")
    void keepsTheShapeAndDigestOfAGraph(@ForAll long seed) {
        Random random = new Random(seed);
        List<Vertex> all = new ArrayList<>();
        for (int id = 0, size = 1 + random.nextInt(600); id < size; id++) {
            Vertex vertex = new Vertex();
            vertex.id = id;
            vertex.next = all.isEmpty() ? null : all.getLast();
            vertex.weights = id > 0 && random.nextBoolean() ? all.get(random.nextInt(id)).weights : new long[] {id};
            all.add(vertex);
        }
        for (int i = 0; i < all.size(); i++) {
            all.get(random.nextInt(all.size())).edges.put(all.get(random.nextInt(all.size())), i);
        }
        Vertex copy = Box.copy(all.getLast());
        IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
        for (Vertex a = all.getLast(), b = copy; a != null; a = a.next, b = b.next) {
            copies.put(a, b);
            copies.putIfAbsent(a.weights, b.weights);
            assertThat(b.id).isEqualTo(a.id);
            assertThat(b.weights).isEqualTo(a.weights).isSameAs(copies.get(a.weights));
        }
        for (Vertex vertex : all) {
            Map<Vertex, Integer> expected = new HashMap<>();
            vertex.edges.forEach((to, label) -> expected.put((Vertex) copies.get(to), label));
            assertThat(((Vertex) copies.get(vertex)).edges).isEqualTo(expected);
        }
        // The copies have other hash codes, so their tables are in another order.
        assertThat(Box.digestOf(copy)).isEqualTo(Box.digestOf(all.getLast()));
        all.getFirst().id--;
        assertThat(Box.digestOf(copy)).isNotEqualTo(Box.digestOf(all.getLast()));
    }

    @Example
    void reportsAStateThatIsCutShort() {
        byte[] whole = Box.bytesOf(ValuesTest.samples());
        for (int length = 1; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> Box.CODEC.restore(new Box(1), cut)).hasMessageContaining("damaged");
        }
    }

    @Example
    void storesUpTo64MiB() {
        String mebibyte = "x".repeat(1 << 20);
        String large = mebibyte.repeat(63);
        assertThat(Box.copy(large).equals(large)).isTrue();
        for (Object value : List.of(new ArrayList<>(Collections.nCopies(5000, mebibyte)), new long[(8 << 20) + 1])) {
            assertThatThrownBy(() -> Box.bytesOf(value))
                    .isInstanceOf(StateException.class)
                    .hasMessageContaining("more than 64 MiB");
        }
    }
}
