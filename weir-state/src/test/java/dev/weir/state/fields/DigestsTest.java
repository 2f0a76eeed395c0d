package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

class DigestsTest {
    static final class Meters {
        final AtomicInteger calls = new AtomicInteger();
        final LongAdder bytes = new LongAdder();
        final Map<String, Integer> cache = new ConcurrentHashMap<>();
        final Set<String> seen = ConcurrentHashMap.newKeySet();
        final List<String> log = Collections.synchronizedList(new ArrayList<>());
        final AtomicReference<Object> failure = new AtomicReference<>();
        volatile long latency;
        int total;

        void runEffect() {
            calls.incrementAndGet();
            bytes.add(2);
            cache.put("a", 1);
            seen.add("a");
            log.add("a");
            failure.set(new IllegalStateException());
            latency = 5;
        }
    }

    @Test
    void leaveOutWhatEffectsMayChange() {
        FieldCodec codec = FieldCodec.of(Meters.class, false);
        Meters meters = new Meters();
        meters.runEffect();
        assertThat(codec.digests(meters)).isEqualTo(codec.digests(new Meters())).containsOnlyKeys("total");
        assertThat(Box.digestOf(meters)).isEqualTo(Box.digestOf(new Meters()));
        meters.total++;
        assertThat(Box.digestOf(meters)).isNotEqualTo(Box.digestOf(new Meters()));
    }

    @Test
    void leaveOutTheLayoutOfAHeap() {
        assertThat(Box.digestOf(new PriorityQueue<>(List.of(1, 2, 3))))
                .isEqualTo(Box.digestOf(new PriorityQueue<>(List.of(1, 3, 2))));
    }
}
