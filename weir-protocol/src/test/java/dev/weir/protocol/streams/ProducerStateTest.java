package dev.weir.protocol.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.protocol.streams.ProducerState.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ProducerStateTest {
    @Property(seed = "21", tries = 200)
    void acceptsEachRequestOnceAndInOrder(@ForAll long seed) {
        Random random = new Random(seed);
        ProducerState state = null;
        long epoch = -1;
        List<Long> tails = new ArrayList<>();
        for (long tail = 1; tail < 200; tail++) {
            ProducerTuple request = new ProducerTuple(
                    "p",
                    Math.max(0, epoch + (random.nextInt(20) == 0 ? random.nextInt(3) - 1 : 0)),
                    random.nextInt(8) == 0 ? 0 : Math.max(0, tails.size() + 1 - random.nextInt(4)));
            Verdict verdict = ProducerState.judge(state, request);
            if (request.epoch() < epoch) {
                assertThat(verdict).isEqualTo(Verdict.FENCED);
            } else if (request.seq() == (request.epoch() == epoch ? tails.size() : 0)) {
                assertThat(verdict).isEqualTo(Verdict.NEXT);
                tails.subList((int) request.seq(), tails.size()).clear();
                tails.add(tail);
                epoch = request.epoch();
                state = ProducerState.after(state, request, tail);
            } else if (request.epoch() == epoch && request.seq() < tails.size()) {
                assertThat(verdict).isEqualTo(Verdict.DUPLICATE);
                long age = tails.size() - 1 - request.seq();
                assertThat(state.tailAfter(request.seq()))
                        .isEqualTo(tails.get(age < 16 ? (int) request.seq() : tails.size() - 1));
            } else {
                assertThat(verdict)
                        .isEqualTo(request.epoch() == epoch || state == null ? Verdict.GAP : Verdict.BAD_EPOCH_START);
            }
        }
    }

    @Test
    void takesAllThreeHeadersOrNone() {
        assertThat(ProducerTuple.parse(null, null, null)).isNull();
        assertThat(ProducerTuple.parse("p", "0", "9007199254740991"))
                .isEqualTo(new ProducerTuple("p", 0, (1L << 53) - 1));
        assertThatThrownBy(() -> ProducerTuple.parse("p", "0", null)).hasMessageContaining("together");
        assertThatThrownBy(() -> ProducerTuple.parse("", "0", "0")).hasMessageContaining("Producer-Id");
        for (String bad : List.of("-1", "1.0", "1e3", "+1", "", "9007199254740992")) {
            assertThatThrownBy(() -> ProducerTuple.parse("p", bad, "0")).hasMessageContaining("Producer-Epoch");
        }
    }
}
