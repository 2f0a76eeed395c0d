package dev.weir.schema.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Restrict;
import dev.weir.api.Result;
import dev.weir.api.Unit;
import dev.weir.schema.agent.AgentSchema;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

@SuppressWarnings("SameNameButDifferent")
class AgentChangesTest {

    @AgentDefinition(name = "Till")
    interface Before {
        record Id(String name) {}

        record Config(int limit) {}

        enum Coin {
            GOLD,
            SILVER
        }

        record Sale(int amount, Coin coin, List<Sale> parts) {}

        Result<Sale, String> add(Sale sale);

        AgentStream<Coin> follow(AgentStream<Long> input);

        void reset();
    }

    @AgentDefinition(name = "Till")
    interface Wider {
        record Id(String name) {}

        record Config(Optional<String> label) {}

        enum Metal {
            GOLD,
            SILVER,
            COPPER
        }

        record Order(int amount, Metal coin, List<Order> parts, Optional<String> note) {}

        Result<Order, String> add(Order sale, Optional<Integer> tip);

        AgentStream<Metal> follow(AgentStream<Long> input);

        void reset();

        int total();
    }

    @AgentDefinition(name = "Till", ephemeral = true)
    interface Broken {
        record Id(String name, Optional<String> town) {}

        record Config(long limit, String label) {}

        enum Coin {
            SILVER,
            GOLD
        }

        record Sale(@Restrict.Range(min = 1) int amount, Coin coin, String buyer) {}

        Result<Sale, Unit> add(Sale sale);

        Coin follow(AgentStream<String> input);
    }

    private static List<Change> changesTo(Class<?> after) {
        return AgentChanges.between(AgentSchema.of(Before.class), AgentSchema.of(after));
    }

    @Test
    void theSameTypeHasNone() {
        assertThat(changesTo(Before.class)).isEmpty();
    }

    @Test
    void additionsBreakNothing() {
        assertThat(changesTo(Wider.class))
                .noneMatch(Change::breaking)
                .extracting(Change::text)
                .containsExactly(
                        "Metal gains the case COPPER",
                        "Order gains the optional field note",
                        "Till.add gains the optional field tip",
                        "Till gains the method total");
    }

    @Test
    void everyBreakIsNamed() {
        assertThat(changesTo(Broken.class))
                .allMatch(Change::breaking)
                .extracting(Change::text)
                .containsExactlyInAnyOrder(
                        "Till becomes ephemeral",
                        "Till.Id gains the optional field town",
                        "Sale.amount changes its type or its restrictions",
                        "Coin changes the positions of its cases, which breaks only REST and WebSocket clients until they are built or generated again",
                        "Sale loses the field parts",
                        "Sale gains the required field buyer",
                        "the result of Till.add.err no longer carries a value",
                        "Till.follow.input changes its type",
                        "the result of Till.follow changes its type",
                        "Till loses the method reset",
                        "Till.Config.limit changes its type or its restrictions",
                        "Till.Config gains the required field label");
    }
}
