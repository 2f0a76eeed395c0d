package dev.weir.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreKeyTest {
    @TempDir
    Path folder;

    private Weir.Builder onDisk() {
        return Labs.builder(new Mailer()).data(folder.resolve("data"));
    }

    private Weir.Builder signing() {
        return onDisk().apiPort(0).token("a-token-of-the-test");
    }

    private static int add(Weir.Builder builder) {
        try (Weir weir = builder.start()) {
            return weir.get(Lab.class, Labs.A).call().add();
        }
    }

    @Test
    void theKeyIsNeededWhileSomethingIsSigned() throws IOException {
        String key = "ab".repeat(32);
        assertThat(add(signing().storeKey(key))).isEqualTo(2);
        Weir.Builder other = signing().storeKey("cd".repeat(32));
        String refusal = catchThrowable(other::start).getMessage();
        assertThat(refusal).contains("sealed with the store key", "lostStoreKey");
        assertThat(add(onDisk().storeKeyFile(folder.resolve("missing")))).isEqualTo(4);
        assertThat(add(signing().storeKeyFile(Files.writeString(folder.resolve("key"), key + "\r\n"))))
                .isEqualTo(6);
        assertThat(add(other.lostStoreKey(refusal.replaceAll(".*--lost-store-key (\\w+).*", "$1"))))
                .isEqualTo(8);
    }

    @Test
    void aShortSecretIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(onDisk().config(new Lab.Config(2, Secret.of("key", "4821")))::build)
                .withMessageContaining("the secret 'key', which is too short");
    }
}
