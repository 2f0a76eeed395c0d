package dev.weir.server.routes;

import static dev.weir.server.routes.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathSegmentsTest {
    @Test
    void segmentsAreDecodedOnce() {
        assertThat(PathSegments.split("/")).isEmpty();
        assertThat(PathSegments.split("/a+b/%24result/caf%c3%A9%20%F0%9F%8C%8A/%252F/.../%3F"))
                .containsExactly("a+b", "$result", "café 🌊", "%2F", "...", "?");
    }

    @ParameterizedTest
    @CsvSource({
        "'', start with a slash",
        "*, start with a slash",
        "//a, empty segment",
        "/a//b, empty segment",
        "/a/, empty segment",
        "/a/./b, or '..' segment",
        "/a/.., or '..' segment",
        "/%2e%2E/b, or '..' segment",
        "/.%2e, or '..' segment",
        "/a%2Fb, encoded slash",
        "/a%5cb, backslash",
        "/a\\b, backslash",
        "/a%00, control",
        "/a%0D%0Ab, control",
        "/a\tb, control",
        "/a%7F, control",
        "/a%C2%85, control",
        "/%, two hex digits",
        "/a%4, two hex digits",
        "/a%4/1, two hex digits",
        "/%zz, two hex digits",
        "/%+1, two hex digits",
        "/%FF, not UTF-8",
        "/%C3, not UTF-8",
        "/%C0%AF, not UTF-8",
        "/%ED%A0%80, not UTF-8",
        "/café, outside ASCII"
    })
    void ambiguousAndMalformedPathsAreRefused(String path, String reason) {
        assertRefused(() -> PathSegments.split(path), 400, "REQUEST_VALUE_PARSING_FAILED", reason);
    }

    @Provide
    Arbitrary<List<String>> segments() {
        return Arbitraries.oneOf(
                        Arbitraries.integers().between(' ', '~'),
                        Arbitraries.integers().between(0xa0, 0x1ffff))
                .filter(c -> c != '/' && c != '\\' && Character.getType(c) != Character.SURROGATE)
                .map(Character::toString)
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(characters -> String.join("", characters))
                .filter(segment -> !segment.equals(".") && !segment.equals(".."))
                .list()
                .ofMaxSize(5);
    }

    @Property(seed = "7401")
    void joinedSegmentsSplitAgainAndMeanTheSameToTheJdk(@ForAll("segments") List<String> segments) {
        String path = PathSegments.join(segments);

        assertThat(path).matches("([/A-Za-z0-9._~-]|%[0-9A-F]{2})+");
        assertThat(PathSegments.split(path)).isEqualTo(segments);
        assertThat(URI.create(path).getPath()).isEqualTo("/" + String.join("/", segments));
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.of("/", "a", "b", ".", "%", "2", "e", "F", "%2e", "%2f", "%5C", "%25", "%C3", "%A9", "%0a")
                .list()
                .ofMaxSize(6)
                .map(parts -> "/" + String.join("", parts));
    }

    @Property(seed = "7402", tries = 3000)
    void anyPathIsRefusedOrHasOnlyHarmlessSegments(@ForAll("noise") String path) {
        try {
            assertThat(PathSegments.split(path))
                    .allMatch(segment -> segment.matches("[^/\\\\\\p{Cc}]+"))
                    .doesNotContain(".", "..");
        } catch (RequestException e) {
            assertThat(e.status()).isEqualTo(400);
        }
    }
}
