package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import agents.Tokens;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TokenScannerTest {
    @Property(seed = "3", tries = 200)
    void findsTokensWhereverTheBytesAreCut(
            @ForAll @IntRange(max = 9999) int writer, @ForAll @IntRange(min = 1, max = 50) int pieceBytes) {
        ByteBuffer events = events(writer, 0, 1, 2);
        List<Long> found = new ArrayList<>();
        TokenScanner scanner = new TokenScanner(writer, found::add);
        for (int from = 0; from < events.limit(); from += pieceBytes) {
            scanner.feed(events.slice(from, Math.min(pieceBytes, events.limit() - from)));
        }
        assertThat(found).containsExactly(0L, 1L, 2L);
    }

    @Test
    void failsOnAMissingToken() {
        assertThatThrownBy(() -> new TokenScanner(7, _ -> {}).feed(events(7, 0, 1, 3)))
                .hasMessage("Answer 7 has the wrong token at index 2");
    }

    private static ByteBuffer events(int writer, int first, int second, int third) {
        return ByteBuffer.wrap("""
                event: data
                data:["%s","%s"]

                event: control
                data:{"streamNextOffset":"2","upToDate":true}

                event: data
                data:["%s"]

                """.formatted(token(writer, first), token(writer, second), token(writer, third))
                .getBytes(UTF_8));
    }

    private static String token(int writer, int index) {
        return Tokens.word(Tokens.pick(writer, index));
    }
}
