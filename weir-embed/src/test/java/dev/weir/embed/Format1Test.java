package dev.weir.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentRef;
import dev.weir.store.Backup;
import dev.weir.store.RocksStore;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Format1Test {
    /** Format 1 wrote it, when USD was the second constant. */
    private static final Path BACKUP = Path.of("..", "tests", "fixtures", "wallets-format-1.weir");

    @AgentDefinition
    interface Wallet {
        enum Currency {
            EUR,
            GBP,
            USD
        }

        record Id(Currency currency) {}

        int add(int cents);
    }

    static class Purse implements Wallet {
        private int cents;

        @Override
        public int add(int more) {
            cents += more;
            return cents;
        }
    }

    static final class PurseWithFee extends Purse {
        @Override
        public int add(int more) {
            return super.add(more - 1);
        }
    }

    @TempDir
    Path data;

    @BeforeEach
    void restore() {
        try (Backup backup = Backup.open(BACKUP)) {
            RocksStore.restore(data, backup);
        }
    }

    private Weir.Builder builder(Class<?> implementation) {
        return Weir.builder()
                .application("wallets")
                .environment("local")
                .data(data)
                .agent(implementation);
    }

    @Test
    void codeThatWouldChangeABalanceIsTakenOnlyOnPurpose() {
        Wallet.Id dollars = new Wallet.Id(Wallet.Currency.USD);
        try (Weir weir = builder(PurseWithFee.class).start()) {
            assertThatThrownBy(() -> weir.get(Wallet.class, dollars).call().add(1))
                    .hasMessageContainingAll("would change its past", "acceptFormat1Changes");
        }
        try (Weir weir = builder(PurseWithFee.class).acceptFormat1Changes(true).start()) {
            assertThat(weir.get(Wallet.class, dollars).call().add(1)).isEqualTo(499);
        }
    }

    @Test
    void aReferenceFromBeforeTheStartFindsAnAgentOfFormat1() {
        try (Weir weir = builder(Purse.class).build()) {
            AgentRef<Wallet> dollars = weir.get(Wallet.class, new Wallet.Id(Wallet.Currency.USD));
            weir.start();

            assertThat(dollars.call().add(0)).isEqualTo(501);
            assertThat(weir.get(Wallet.class, new Wallet.Id(Wallet.Currency.GBP))
                            .call()
                            .add(0))
                    .isZero();
        }
    }
}
