package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeapSizeTest {
    private static final List<byte[]> SHARED = new ArrayList<>(List.of(new byte[1 << 20]));

    static class Keeper {
        Object stored;
        transient Object cached;
    }

    record Message(String role, String text) {}

    private static long sizeOf(Object stored, Object cached) {
        Keeper agent = new Keeper();
        agent.stored = stored;
        agent.cached = cached;
        return FieldCodec.of(Keeper.class, false).heapSize(agent, List.of()).bytes();
    }

    @Test
    void textsAndArraysCountWithTheirBytesInAnyField() {
        assertThat(sizeOf("x".repeat(400_000), null)).isBetween(400_000L, 401_000L);
        assertThat(sizeOf(null, Map.of("key", "\u4e16".repeat(400_000)))).isBetween(800_000L, 801_000L);
        assertThat(sizeOf(new long[1000][100], new BitSet(8000))).isBetween(800_000L, 850_000L);
    }

    @Test
    void smallObjectsCountWithWhatHoldsThem() {
        Map<Integer, Message> messages = new HashMap<>();
        for (int number = 0; number < 10_000; number++) {
            messages.put(number, new Message("user" + number, "message " + number));
        }
        // On a JVM with compressed references, each is 32 + 16 + 24 + 2 * 24 + 24 + 32 bytes and its slot.
        assertThat(sizeOf(messages, null)).isBetween(1_500_000L, 2_200_000L);
    }

    @Test
    void whatIsMetTwiceCountsOnceAndADeepChainTakesNoStack() {
        byte[] large = new byte[100_000];
        Object[] chain = {large, large};
        for (int link = 0; link < 100_000; link++) {
            chain = new Object[] {chain, large};
        }
        assertThat(sizeOf(chain, chain)).isBetween(2_000_000L, 3_500_000L);
    }

    @Test
    void aConstantIsNotTheAgentsOwn() {
        assertThat(sizeOf(null, SHARED)).isLessThan(100);
    }
}
