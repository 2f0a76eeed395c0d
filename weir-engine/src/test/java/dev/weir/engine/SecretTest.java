package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Secret;
import dev.weir.schema.agent.AgentSchema;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Secrets that change, or come in pieces, while effects run. */
class SecretTest {
    private static final String FIRST = "sk-first-0123456789";
    private static final String SECOND = "sk-other-9876543210";

    private final World world = new World(1);
    private volatile String latest = FIRST;

    @AgentDefinition
    interface Keeper {
        record Config(Secret<String> key) {}

        void keep();
    }

    @AfterEach
    void close() {
        world.close();
    }

    private String answer(Function<Secret<String>, Object> script) {
        world.config = AgentSchema.of(Keeper.class)
                .config()
                .orElseThrow()
                .ofRecorded("{}".getBytes(UTF_8), Map.of("key", FIRST), _ -> latest);
        return Scripted.Actor.answering(
                        world,
                        _ -> script.apply(Durable.config(Keeper.Config.class).key()))
                .call("answer");
    }

    @Test
    void valuesThatWereReadAreMaskedAfterARotation() {
        assertThat(answer(key -> {
                    latest = SECOND;
                    assertThatThrownBy(() -> Durable.run("login", _ -> {
                                String read = key.get();
                                latest = "sk-third-5555555555";
                                throw new IOException(FIRST + " and " + read + " and " + key.get());
                            }))
                            .hasMessage("[secret] and [secret] and [secret]");
                    return Durable.run("use", String.class, _ -> key.get().substring(3, 8));
                }))
                .isEqualTo("\"third\"");
        assertThat(world.stored()).doesNotContain(FIRST, SECOND, "5555555555");
    }

    @Test
    void aSecretThatIsSplitAcrossItemsIsNotStored() {
        assertThat(answer(key -> {
                    List<String> got = new ArrayList<>();
                    assertThatThrownBy(() -> Durable.effect("chat").stream(String.class, out -> {
                                        out.emit("The key is ");
                                        for (int at = 0; at < key.get().length(); at += 5) {
                                            SimulatedPlatform.pause(Duration.ofSeconds(1));
                                            out.emit(key.get()
                                                    .substring(
                                                            at,
                                                            Math.min(
                                                                    at + 5,
                                                                    key.get().length())));
                                        }
                                    })
                                    .forEach(got::add))
                            .hasMessageContaining("configured secret");
                    return got;
                }))
                .isEqualTo("\"[The key is ]\"");
        assertThat(world.stored()).contains("The key is").doesNotContain("sk-fi", "rst-0");
    }

    @Test
    void anItemThatOnlyStartsLikeASecretArrivesWhileTheEffectWaitsOrFails() {
        assertThat(answer(_ -> {
                    Instant start = Durable.now();
                    AgentStream<String> items = Durable.effect("chat").stream(String.class, out -> {
                        out.emit("task-first");
                        SimulatedPlatform.pause(Duration.ofSeconds(20));
                        out.emit(" risk-first");
                        throw new IOException("cut off");
                    });
                    String first = items.pull().orElseThrow();
                    assertThat(Duration.between(start, Durable.now())).isLessThan(Duration.ofSeconds(5));
                    String second = items.pull().orElseThrow();
                    assertThatThrownBy(items::pull).hasMessageContaining("cut off");
                    return first + second;
                }))
                .isEqualTo("\"task-first risk-first\"");
    }
}
