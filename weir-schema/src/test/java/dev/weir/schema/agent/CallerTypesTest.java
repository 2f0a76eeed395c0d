package dev.weir.schema.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Claims;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CallerTypesTest {
    @AgentDefinition
    interface Desk {
        void ask(String before, Claims claims, Map<String, List<String>> after, Claims again);
    }

    private static final MethodSchema ASK =
            AgentSchema.of(Desk.class).method("ask").orElseThrow();

    private static byte[] comparable(String before, String claim, String after) {
        Claims claims = Claims.of(claim, claim);
        return ASK.comparable(ASK.parameters()
                .encode(new Object[] {before, claims, Map.of("claims", List.of(after)), claims}));
    }

    @Property(tries = 200, seed = "1")
    void aRetryMayDifferInItsClaimsAndInNothingElse(@ForAll String before, @ForAll String claim, @ForAll String after) {
        byte[] first = comparable(before, "", after);
        assertThat(comparable(before, claim + "\"}]", after)).isEqualTo(first);
        assertThat(comparable(before + "é", claim, after)).isNotEqualTo(first);
        assertThat(comparable(before, claim, after + "é")).isNotEqualTo(first);
    }
}
