package dev.weir.schema.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.ClientSettable;
import dev.weir.api.Secret;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClientSettableTest {
    record Look(String colour, int size) {}

    record Service(String url, @ClientSettable int retries, Optional<Secret<String>> key) {}

    record Guarded(@ClientSettable Look own, Look shared, Service service, Optional<Look> spare) {}

    record Mistaken(@ClientSettable Secret<String> key) {}

    private static List<String> reserved(Class<?> config) {
        ConfigSchema schema = new ConfigSchema(ClientSettableTest.class, config);
        return schema.entries().stream()
                .filter(entry -> schema.isReservedForAdmin(entry.path()))
                .map(ConfigSchema.Entry::name)
                .toList();
    }

    @Test
    void aSecretAnywhereReservesEveryValueThatIsNotMarked() {
        assertThat(reserved(Guarded.class)).containsExactly("shared.colour", "shared.size", "service.url", "spare");
        assertThat(reserved(Look.class)).isEmpty();
        assertThatThrownBy(() -> reserved(Mistaken.class)).hasMessageContaining("no client can set a Secret");
    }
}
