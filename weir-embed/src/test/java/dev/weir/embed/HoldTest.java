package dev.weir.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Durable;
import dev.weir.engine.core.Hold;
import dev.weir.store.RocksStore;
import dev.weir.store.Store;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HoldTest {
    private static final AtomicInteger PAID = new AtomicInteger();

    @AgentDefinition
    interface Refunds {
        int pay();

        int paid();
    }

    static final class Payer implements Refunds {
        private int paid;

        @Override
        public int pay() {
            paid = Durable.run("pay", Integer.class, _ -> PAID.incrementAndGet());
            return paid;
        }

        @Override
        public int paid() {
            return paid;
        }
    }

    @Test
    void heldDataPaysNothingUntilItIsReleased(@TempDir Path data) {
        try (Store store = RocksStore.open(data)) {
            store.putIfAbsent(Hold.MARK.key(), Hold.MARK.value());
        }
        try (Weir weir =
                Weir.builder().application("shop").data(data).agent(Payer.class).start()) {
            Refunds refunds = weir.get(Refunds.class).call();
            assertThat(weir.isHeld()).isTrue();
            assertThatThrownBy(refunds::pay).hasMessageContaining("The store is held");
            assertThat(PAID).hasValue(0);

            assertThat(weir.release()).isTrue();
            assertThat(weir.isHeld()).isFalse();
            assertThat(refunds.paid()).isEqualTo(1);
            assertThat(PAID).hasValue(1);
        }
    }
}
