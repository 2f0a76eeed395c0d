package dev.weir.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.schema.agent.PositionalNames;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

@SuppressWarnings("SameNameButDifferent")
class CaseSpellingTest {
    private static final Binding EVERYTHING = Binding.of(RandomValues.Everything.class);
    private static final Binding BEFORE = Binding.of(Before.Id.class);
    private static final Binding AFTER = Binding.of(After.Id.class);
    private static final String ID = "{'coin':'USD','text':'a,v1','state':{'Busy':'EUR'},'flags':['EUR','USD'],"
            + "'rates':[['EUR',1],['USD',2]],'next':null}";

    interface Before {
        enum Coin {
            USD,
            EUR
        }

        sealed interface State permits Idle, Busy {}

        record Idle() implements State {}

        record Busy(Coin value) implements State {}

        record Id(
                Coin coin,
                String text,
                State state,
                EnumSet<Coin> flags,
                Map<Coin, Integer> rates,
                Optional<Id> next) {}
    }

    interface After {
        enum Money {
            GBP,
            EUR,
            USD
        }

        sealed interface State permits Busy, Away, Idle {}

        record Idle() implements State {}

        record Away() implements State {}

        record Busy(Money value) implements State {}

        record Id(
                Money coin,
                String text,
                State state,
                EnumSet<Money> flags,
                Map<Money, Integer> rates,
                Optional<Id> next) {}
    }

    private static String positional(Binding binding, String json) {
        byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
        return PositionalText.format(binding, PlainJson.decode(binding, bytes, 0, bytes.length));
    }

    private static String byName(Binding binding, String positional) {
        return new CaseSpelling(binding, Map.of()).of(positional);
    }

    @Example
    void theSpellingByNameIsTheSameInAnyOrder() {
        assertThat(positional(AFTER, ID)).isNotEqualTo(positional(BEFORE, ID));
        assertThat(byName(AFTER, positional(AFTER, ID)))
                .isEqualTo(byName(BEFORE, positional(BEFORE, ID)))
                .isEqualTo("('USD','a,v1',{'Busy':'EUR'},['EUR','USD'],m[('EUR',1),('USD',2)],n)".replace('\'', '"'));
    }

    @Example
    void aKeptOrderGivesOldCasesTheirPositionsAndNewOnesNone() {
        CaseSpelling kept = new CaseSpelling(AFTER, CaseSpelling.orderOf(BEFORE));
        String nested = ID.replace("null", ID);
        assertThat(kept.of(positional(AFTER, nested))).isEqualTo(positional(BEFORE, nested));
        assertThat(kept.of(positional(AFTER, ID.replace("USD", "GBP"))))
                .isEqualTo("('GBP','a,v1',v1(v1),['EUR','GBP'],m[('GBP',2),(v1,1)],n)".replace('\'', '"'));
    }

    @Example
    void anOldTargetIsKnownByAllButItsCases() {
        String old = "T" + positional(BEFORE, ID) + ".add";
        String now = "T" + byName(AFTER, positional(AFTER, ID)) + ".add";
        assertThat(PositionalNames.mayBe(old, now)).isTrue();
        assertThat(PositionalNames.mayBe(old, now.replace(".add", ".take"))).isFalse();
        assertThat(PositionalNames.mayBe(old, now.replace("a,v1", "a,v2"))).isFalse();
        assertThat(PositionalNames.mayBe("T(v1,1,2).add", "T(\"A\",2,1).add")).isFalse();
        assertThat(PositionalNames.mayBe("T(\"A\").add", "T(\"B\").add")).isFalse();
        assertThat(PositionalNames.isPositional("(\"(v1\",@b[a/b,v1]\"\",@t[v1]\"\\\",v1\")"))
                .isFalse();
    }

    @Example
    void anIdIsSplitIntoItsValues() {
        assertThat(PositionalNames.valuesOf(
                        "{\"a\":\"å\\\",\",\"b\":-1.5,\"c\":{\"d\":[1]},\"e\":null,\"f\":7}".getBytes(UTF_8)))
                .isEqualTo(List.of("\"å\\\",\"", "-1.5", "{\"d\":[1]}", "null", "7"));
    }

    @Example
    void aPositionThatNoCaseHasIsRefused() {
        assertThatThrownBy(() -> byName(BEFORE, positional(AFTER, ID))).isInstanceOf(InvalidValueException.class);
    }

    @Property(seed = "1", tries = 300)
    void everyValueKeepsItsTextUnderItsOwnOrderAndHasNoPositionByName(@ForAll long seed) {
        String text = PositionalText.format(EVERYTHING, new RandomValues(seed).everything(2));
        String named = byName(EVERYTHING, text);

        assertThat(new CaseSpelling(EVERYTHING, CaseSpelling.orderOf(EVERYTHING)).of(text))
                .isEqualTo(text);
        assertThat(PositionalNames.isPositional(named)).isFalse();
        assertThat(PositionalNames.mayBe(text, named)).isTrue();
    }

    @Property(seed = "2", tries = 300)
    void changedTextIsRefusedOrNamesAnotherValue(@ForAll long seed) {
        String text = positional(AFTER, ID);
        Random random = new Random(seed);
        int at = random.nextInt(text.length());
        String changed = text.substring(0, at) + "012(),[]\"vn\\".charAt(random.nextInt(12)) + text.substring(at + 1);
        try {
            assertThat(byName(AFTER, changed).equals(byName(AFTER, text))).isEqualTo(changed.equals(text));
        } catch (InvalidValueException e) {
            assertThat(changed).isNotEqualTo(text);
        }
    }
}
