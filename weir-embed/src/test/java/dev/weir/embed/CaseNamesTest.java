package dev.weir.embed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentRef;
import dev.weir.store.Backup;
import dev.weir.store.RocksStore;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaseNamesTest {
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

    static final class Purse implements Wallet {
        private int cents;

        @Override
        public int add(int more) {
            cents += more;
            return cents;
        }
    }

    @Test
    void aReferenceFromBeforeTheStartFindsAnAgentOfFormat1(@TempDir Path data) {
        try (Backup backup = Backup.open(BACKUP)) {
            RocksStore.restore(data, backup);
        }
        try (Weir weir = Weir.builder()
                .application("wallets")
                .environment("local")
                .data(data)
                .agent(Purse.class)
                .build()) {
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
