package dev.weir.engine.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Owner;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Size;

class NameSurveyTest {
    @Property(seed = "1", tries = 50)
    void aSurveyComesBackEqual(@ForAll @Size(max = 10) List<@AlphaChars String> words) {
        NameSurvey survey = new NameSurvey(
                words.stream()
                        .map(word -> new NameSurvey.Order(word, "/" + word, words))
                        .toList(),
                words.stream().map(Owner::named).collect(Collectors.toSet()),
                words.stream()
                        .map(word -> new NameSurvey.Alias(word + "(v0)", word.getBytes(UTF_8)))
                        .toList());

        assertThat(NameSurvey.CODEC.decode(NameSurvey.CODEC.encode(survey)))
                .usingRecursiveComparison()
                .isEqualTo(survey);
    }
}
