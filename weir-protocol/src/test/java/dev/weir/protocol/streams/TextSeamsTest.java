package dev.weir.protocol.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TextSeamsTest {
    @Property(seed = "71", tries = 500)
    void noPageEndsInsideACharacterOrALineBreak(@ForAll long seed) {
        Random random = new Random(seed);
        String text = random.ints(20, 0, 6)
                .mapToObj(List.of("a", "é", "€", "😀", "\r\n", "\r")::get)
                .collect(Collectors.joining());
        byte[] bytes = text.getBytes(UTF_8);
        TextSeams seams = new TextSeams();
        StringBuilder seen = new StringBuilder();
        long next = 0;
        for (int from = 0; from < bytes.length; ) {
            int to = Math.min(bytes.length, from + 1 + random.nextInt(5));
            boolean last = to == bytes.length;
            Page page = seams.mend(new Page(
                    from, to, Arrays.copyOfRange(bytes, from, to), last, last ? Ending.COMPLETED : null, Runs.NONE));
            assertThat(page.from()).isEqualTo(next);
            assertThat(page.body()).isEqualTo(Arrays.copyOfRange(bytes, (int) page.from(), (int) page.to()));
            seen.append(new String(page.body(), UTF_8).replaceAll("\r\n?", "\n"));
            next = page.to();
            from = to;
        }
        assertThat(seen).hasToString(text.replaceAll("\r\n?", "\n"));
    }
}
