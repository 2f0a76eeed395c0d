package dev.weir.schema.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Secret;
import dev.weir.schema.InvalidValueException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ConfigSchemaTest {
    private static final Map<List<String>, String> KEY = Map.of(List.of("pay", "key"), "hunter2");
    private static final ConfigSchema TILL = schemaOf(Till.class);

    @AgentDefinition
    interface Till {
        record Config(Till.Tax tax, Pay pay, List<Till.Shop> shops, Optional<String> motto) {}

        record Tax(int percent) {
            public Tax {
                if (percent > 100) {
                    throw new IllegalArgumentException("percent is at most 100");
                }
            }
        }

        record Pay(Secret<String> key, Optional<Secret<String>> spare) {}

        record Shop(String name, long sales) {}
    }

    /** Till after fields were removed, reordered and added, in a section and inside a list. */
    @AgentDefinition
    interface LaterTill {
        record Config(List<LaterTill.Shop> shops, Optional<Integer> floors, LaterTill.Tax tax) {}

        record Tax(Optional<String> region, int percent) {}

        record Shop(String name, Optional<String> town) {}
    }

    @AgentDefinition
    interface Nosy {
        record Config(Secret<String> key) {
            public Config {
                if (!key.get().startsWith("sk-")) {
                    throw new IllegalArgumentException("bad key " + key.get());
                }
            }
        }
    }

    @AgentDefinition
    interface Bare {}

    private static ConfigSchema schemaOf(Class<?> agent) {
        return AgentSchema.of(agent).config().orElseThrow();
    }

    private static Map<List<String>, byte[]> json(String... pathsAndValues) {
        Map<List<String>, byte[]> values = new HashMap<>();
        for (int i = 0; i < pathsAndValues.length; i += 2) {
            values.put(List.of(pathsAndValues[i].split("\\.", -1)), pathsAndValues[i + 1].getBytes(UTF_8));
        }
        return values;
    }

    private static AgentConfig till() {
        return TILL.of(json("tax.percent", "19", "shops", "[ {\"sales\":\"3\", \"name\":\"north\"} ]"), KEY);
    }

    @Test
    void listsValuesAndSecretsByPath() {
        assertThat(TILL.javaType()).isEqualTo(Till.Config.class);
        assertThat(TILL.entries())
                .map(entry -> entry.path() + (entry.isSecret() ? "!" : "") + (entry.isOptional() ? "?" : ""))
                .containsExactly("[tax, percent]", "[pay, key]!", "[pay, spare]!?", "[shops]", "[motto]?");
        assertThat(AgentSchema.of(Bare.class).config()).isEmpty();
    }

    @Test
    void recordsOneCanonicalFormWithoutSecrets() {
        assertThat(new String(till().recorded(), UTF_8))
                .isEqualTo("{\"motto\":null,\"shops\":[{\"name\":\"north\",\"sales\":\"3\"}],\"tax.percent\":19}");
        assertThat(till().secretValues()).containsExactly("hunter2");
    }

    @Test
    void anOldRecordingGetsTodaysSecrets() {
        AgentConfig today = TILL.of(json("tax.percent", "7", "shops", "[]"), Map.of(List.of("pay", "key"), "rotated"));

        Till.Config config = (Till.Config) today.instantiate(till().recorded());

        assertThat(config.tax().percent()).isEqualTo(19);
        assertThat(config.pay().key().get()).isEqualTo("rotated");
        assertThat(config.pay().spare()).isEmpty();
        assertThat(config.toString()).contains("Secret[pay.key]").doesNotContain("rotated");
    }

    @Test
    void aRecordingOutlivesRemovedFieldsAndNewOptionalOnes() {
        AgentConfig later = schemaOf(LaterTill.class).of(json("tax.percent", "7", "shops", "[]"), Map.of());

        assertThat(later.instantiate(till().recorded()))
                .isEqualTo(new LaterTill.Config(
                        List.of(new LaterTill.Shop("north", Optional.empty())),
                        Optional.empty(),
                        new LaterTill.Tax(Optional.empty(), 19)));
        assertThatThrownBy(() -> later.instantiate("{\"shops\":[]}".getBytes(UTF_8)))
                .hasMessageStartingWith("$.tax.percent: the member \"tax.percent\" is missing");
    }

    @Property(tries = 50, seed = "1")
    void anInstanceComesBackFromItsRecording(
            @ForAll @IntRange(max = 100) int percent, @ForAll long sales, @ForAll @AlphaChars String text) {
        Till.Config given = new Till.Config(
                new Till.Tax(percent),
                new Till.Pay(Secret.of("a", "#" + text), Optional.of(Secret.of("b", ""))),
                List.of(new Till.Shop(text, sales)),
                Optional.of(text));
        AgentConfig config = TILL.of(given);

        Till.Config read = (Till.Config) config.instantiate(config.recorded());

        assertThat(List.of(read.tax(), read.shops(), read.motto()))
                .isEqualTo(List.of(given.tax(), given.shops(), given.motto()));
        assertThat(read.pay().key().get()).isEqualTo("#" + text);
        assertThat(read.pay().spare().map(Secret::get)).contains("");
        assertThat(config.secretValues()).containsExactly("#" + text);
        assertThat(new String(config.recorded(), UTF_8)).doesNotContain("#");
    }

    @Test
    void errorsNameThePath() {
        assertThatThrownBy(() -> TILL.of(json("shops", "[]"), KEY))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageStartingWith("$.tax.percent: the configuration value is missing");
        assertThatThrownBy(() -> TILL.of(json("tax.percent", "1", "shops", "[]"), Map.of()))
                .hasMessageStartingWith("$.pay.key: the secret is missing");
        assertThatThrownBy(() -> TILL.of(json("tax.percent", "1", "shops", "[{\"name\":1}]"), KEY))
                .hasMessageStartingWith("$.shops[0].name: expected a string");
        assertThatThrownBy(() -> TILL.of(json(), Map.of(List.of("motto"), "x")))
                .hasMessageStartingWith("$.motto: this is not a secret");
        assertThatThrownBy(() -> TILL.of(new Till.Tax(1))).hasMessageContaining("expected", "Till$Config");
    }

    @Test
    void overridesAreCheckedAndLeaveTheRest() {
        AgentConfig base = till();
        AgentConfig changed = base.overriddenBy(json("tax.percent", "7"));

        Till.Config config = (Till.Config) changed.instantiate(changed.recorded());
        assertThat(config.tax().percent()).isEqualTo(7);
        assertThat(config.shops()).containsExactly(new Till.Shop("north", 3));
        assertThat(config.pay().key().get()).isEqualTo("hunter2");
        assertThat(base.recorded()).isEqualTo(till().recorded());
        assertThatThrownBy(() -> base.overriddenBy(json("tax.percent", "101")))
                .hasMessage("$.tax: Tax refused the value: percent is at most 100");
        assertThatThrownBy(() -> base.overriddenBy(json("tax.rate", "1")))
                .hasMessage("$: unknown configuration value \"tax.rate\"; use one of tax.percent, shops, motto");
        assertThatThrownBy(() -> base.overriddenBy(json("pay.key", "\"mine\"")))
                .hasMessageStartingWith("$.pay.key: this is a secret");
    }

    @Test
    void aConstructorThatReadsASecretFailsBeforeAnyAgentRuns() {
        assertThatThrownBy(() -> schemaOf(Nosy.class).of(Map.of(), Map.of(List.of("key"), "sk-1")))
                .isInstanceOfSatisfying(InvalidValueException.class, e -> {
                    assertThat(e.detailForOperator()).contains("The secret key can be read only inside an effect");
                    assertThat(e.getMessage()).endsWith("refused the value: IllegalStateException");
                });
    }
}
