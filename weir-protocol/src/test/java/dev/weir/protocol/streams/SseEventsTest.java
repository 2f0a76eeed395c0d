package dev.weir.protocol.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SseEventsTest {
    private record Event(String type, String data) {}

    /** Parses as the HTML standard has a browser do it. */
    private static List<Event> parse(byte[] stream) {
        List<Event> events = new ArrayList<>();
        String type = "";
        List<String> data = new ArrayList<>();
        for (String line : new String(stream, UTF_8).lines().toList()) {
            String value = line.replaceFirst("^[a-z]*: ?", "");
            if (line.isEmpty()) {
                events.add(new Event(type, String.join("\n", data)));
                data.clear();
            } else if (line.startsWith("event:")) {
                type = value;
            } else if (line.startsWith("data:")) {
                data.add(value);
            }
        }
        return events;
    }

    @Property(seed = "41", tries = 500)
    void textStaysOneEventWhateverItHolds(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> parts = List.of("\n", "\r", "\r\n", " ", "event: control", "data: x", "id: 1", ":", "é");
        String text = IntStream.rangeClosed(0, random.nextInt(8))
                .mapToObj(i -> parts.get(random.nextInt(parts.size())))
                .collect(Collectors.joining());
        List<Event> events =
                parse(SseEvents.encode(new Page(0, 1, text.getBytes(UTF_8), false, null, Runs.NONE), false, 7));
        assertThat(events).extracting(Event::type).containsExactly("data", "control");
        assertThat(events.get(0).data()).isEqualTo(text.replaceAll("\r\n?", "\n"));
    }

    @Test
    void bytesAreBase64AndAFailureIsNamedButNeitherClosedNorUpToDate() {
        Page last = new Page(
                0, 2, new byte[] {-1, 0}, true, Ending.failed("producer-error", "private"), Runs.NONE.plus(0, 0xab));
        assertThat(parse(SseEvents.encode(last, true, 7)))
                .containsExactly(
                        new Event("data", "/wA="),
                        new Event(
                                "control",
                                "{\"streamNextOffset\":\"0000000000000002_00000000000000ab\",\"streamCursor\":\"7\","
                                        + "\"streamCancelled\":true,\"streamError\":\"producer-error\","
                                        + "\"streamErrorMessage\":\"The agent failed. The server's log has the cause.\"}"));
        Page refused = new Page(
                0, 0, new byte[0], true, Ending.refused(402, "NO", "Café \"closed\"\n\nevent: data"), Runs.NONE);
        assertThat(parse(SseEvents.encode(refused, true, 7)))
                .singleElement()
                .extracting(Event::data)
                .asString()
                .endsWith("\"Café \\\"closed\\\"\\n\\nevent: data\"}");
    }
}
