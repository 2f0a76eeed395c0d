package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static dev.weir.tests.Refusals.tooMany;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Catch-up reads, long-polls and SSE on a slot. */
class HttpReadTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    /** A page ends with the stored chunk that takes it past a mebibyte. */
    private static final int PAGE_BYTES_MAX = (1024 + 65) * 1024;

    private final String mill = "/mills/" + UUID.randomUUID();
    private final String input = mill + "/open/invocations/s/streams/input";
    private final String audio = mill + "/audio/invocations/s/streams/input";

    /** The slot takes one live reader, so when one of two polls is refused, the other is waiting. */
    private static CompletableFuture<Reply> waitingPoll(String url) {
        CompletableFuture<Reply> one = server.request("GET", url).sendAsync();
        CompletableFuture<Reply> two = server.request("GET", url).sendAsync();
        tooMany(one.applyToEither(two, reply -> reply).join());
        return one.isDone() ? two : one;
    }

    private static List<Reply> pages(String slot) {
        List<Reply> pages = new ArrayList<>(List.of(page(slot)));
        while (pages.getLast().header("Stream-Up-To-Date") == null) {
            assertThat(pages.getLast().closed())
                    .as("closed before the last page")
                    .isFalse();
            pages.add(page(slot + "?offset=" + pages.getLast().nextOffset()));
        }
        assertThat(pages.getLast().closed()).isTrue();
        return pages;
    }

    private static Reply page(String url) {
        return server.request("GET", url).header("Prefer", "paged").send().expect(200);
    }

    private Reply ifNoneMatch(String tag) {
        return server.request("GET", input + "?offset=-1")
                .header("If-None-Match", tag)
                .send();
    }

    @Test
    void aReadStartsAtTheBeginningAnOffsetOrNow() {
        String middle = server.append(input, "'a'").nextOffset();
        String tail = server.append(input, "['b','c']").nextOffset();
        assertThat(server.get(input).array()).containsExactly("a", "b", "c");
        assertThat(server.get(input + "?offset=-1").array()).containsExactly("a", "b", "c");
        assertThat(server.get(input + "?offset=" + middle).array()).containsExactly("b", "c");
        for (String offset : List.of(tail, "now")) {
            Reply empty = server.get(input + "?offset=" + offset).expect(200);
            assertThat(empty.text()).isEqualTo("[]");
            assertThat(empty.nextOffset()).isEqualTo(tail);
            assertThat(empty.header("Stream-Up-To-Date")).isEqualTo("true");
            assertThat(empty.header("Stream-Closed")).isNull();
            assertThat(empty.header("Cache-Control")).isEqualTo("no-store");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"offset=", "offset=1", "offset=NOW", "offset=-1&offset=-1", "live=true", "live=sse&offset=x"})
    void aMalformedQueryIsRefused(String query) {
        server.append(input, "'a'").expect(204);
        envelope(server.get(input + "?" + query), 400, "VALIDATION_ERROR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&live=long-poll", "&live=sse"})
    void anOffsetPastTheEndIsRefused(String live) {
        String far = server.append(mill + "/open/invocations/long/streams/input", "['a','b','c']")
                .nextOffset();
        server.append(input, "'a'").expect(204);
        envelope(server.get(input + "?offset=" + far + live), 410, "RESOURCE_DELETED");
    }

    @Test
    void oneLargeBatchIsReadInBoundedPagesOfWholeItems() {
        List<String> items =
                IntStream.range(0, 3000).mapToObj(i -> i + "x".repeat(1000)).toList();
        server.finish(input, new JsonArray(items).encode());
        List<Object> read = new ArrayList<>();
        for (Reply page : pages(input)) {
            assertThat(page.body().length).isLessThanOrEqualTo(PAGE_BYTES_MAX);
            page.array().forEach(read::add);
        }
        assertThat(read).isEqualTo(items);
    }

    @Test
    void anItemLargerThanAPageComesWhole() {
        String large = "x".repeat(3 << 20);
        server.finish(input, "['a','" + large + "','z']");
        assertThat(pages(input).stream().flatMap(page -> page.array().stream())).containsExactly("a", large, "z");
    }

    @Test
    void bytesArePagedAndComeAsBase64OverSse() {
        byte[] bytes = new byte[(2 << 20) + 1];
        new Random(2).nextBytes(bytes);
        server.request("POST", audio).body("audio/wav", bytes).closing().send().expect(204);
        ByteArrayOutputStream paged = new ByteArrayOutputStream();
        for (Reply page : pages(audio)) {
            assertThat(page.body().length).isLessThanOrEqualTo(PAGE_BYTES_MAX);
            paged.writeBytes(page.body());
        }
        assertThat(paged.toByteArray()).isEqualTo(bytes);

        ByteArrayOutputStream decoded = new ByteArrayOutputStream();
        try (Events events = server.request("GET", audio + "?live=sse").events()) {
            assertThat(events.header("Stream-SSE-Data-Encoding")).isEqualTo("base64");
            for (Events.Event event = events.next(); event != null; event = events.next()) {
                if (event.type().equals("data")) {
                    assertThat(event.data().length() % 4).as("padding").isZero();
                    decoded.writeBytes(Base64.getDecoder().decode(event.data()));
                }
            }
        }
        assertThat(decoded.toByteArray()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"\"b\", false, 200, [\"b\"]", "\"b\", true, 200, [\"b\"]", "'', true, 204, ''"})
    void aWaitingLongPollGetsTheNextAppendTogetherWithItsClosure(String body, boolean close, int status, String page) {
        String slot = mill + "/one-reader/invocations/s/streams/input";
        server.append(slot, "'a'").expect(204);
        CompletableFuture<Reply> poll = waitingPoll(slot + "?live=long-poll&offset=now");
        Reply appended = server.request("POST", slot)
                .json(body)
                .header("Stream-Closed", close)
                .send()
                .expect(204);

        Reply reply = poll.join().expect(status);
        assertThat(reply.text()).isEqualTo(page);
        assertThat(reply.nextOffset()).isEqualTo(appended.nextOffset());
        assertThat(reply.header("Stream-Up-To-Date")).isEqualTo("true");
        assertThat(reply.closed()).isEqualTo(close);
        assertThat(reply.header("Stream-Cursor") == null).isEqualTo(close);
    }

    @Test
    void aWaitingLongPollLearnsOfCancellationAndOfDeletion() {
        String cancelled = mill + "/one-reader/invocations/cancelled";
        server.send("PUT", cancelled).expect(201);
        CompletableFuture<Reply> first = waitingPoll(cancelled + "/streams/$result?live=long-poll");
        server.send("DELETE", cancelled).expect(204);
        assertThat(first.join().expect(204).header("Stream-Cancelled")).isEqualTo("true");

        String deleted = mill + "/one-reader/invocations/deleted/streams/$result";
        server.send("PUT", deleted).expect(201);
        CompletableFuture<Reply> second = waitingPoll(deleted + "?live=long-poll");
        server.send("DELETE", deleted).expect(204);
        second.join().expect(410);
    }

    @Test
    void aCursorFollowsTheClockAndNeverRepeats() {
        server.append(input, "'a'").expect(204);
        long before = (Instant.now().getEpochSecond() - 1_728_432_000) / 20;
        long cursor =
                Long.parseLong(server.get(input + "?live=long-poll&cursor=1").header("Stream-Cursor"));
        assertThat(cursor).isBetween(before, (Instant.now().getEpochSecond() - 1_728_432_000) / 20);

        long ahead = cursor + 1000;
        Reply echoed = server.get(input + "?live=long-poll&cursor=" + ahead);
        assertThat(Long.parseLong(echoed.header("Stream-Cursor"))).isBetween(ahead + 1, ahead + 180);
        try (Events events =
                server.request("GET", input + "?live=sse&cursor=" + ahead).events()) {
            JsonObject control = new JsonObject(events.next("control").data());
            assertThat(Long.parseLong(control.getString("streamCursor"))).isBetween(ahead + 1, ahead + 180);
        }
    }

    @Test
    void sseFromNowSendsAControlEventAndThenFollows() {
        String tail = server.append(input, "'old'").nextOffset();
        try (Events events =
                server.request("GET", input + "?live=sse&offset=now").events()) {
            assertThat(events.header("Content-Type")).isEqualTo("text/event-stream");
            assertThat(events.header("Stream-SSE-Data-Encoding")).isNull();
            Events.Event first = events.next();
            assertThat(first.type()).isEqualTo("control");
            assertThat(new JsonObject(first.data()).getMap())
                    .containsEntry("streamNextOffset", tail)
                    .containsEntry("upToDate", true)
                    .doesNotContainKey("streamClosed");

            String end = server.finish(input, "['a','b']").nextOffset();
            assertThat(events.next("data").data()).isEqualTo("[\"a\",\"b\"]");
            assertThat(new JsonObject(events.next().data()))
                    .isEqualTo(JsonObject.of("streamNextOffset", end, "upToDate", true, "streamClosed", true));
            assertThat(events.next()).isNull();
        }
    }

    @Test
    void lastEventIdOutranksTheQueryAndTheFinalOneStopsReconnects() {
        String url = input + "?live=sse&offset=-1";
        server.append(input, "'a'").expect(204);
        String id;
        try (Events events = server.request("GET", url).events()) {
            id = events.next("data").id();
        }
        server.finish(input, "'b'");
        try (Events events =
                server.request("GET", url).header("Last-Event-ID", id).events()) {
            assertThat(events.next("data").data()).isEqualTo("[\"b\"]");
            id = events.next("control").id();
        }
        assertThat(server.request("GET", url)
                        .header("Last-Event-ID", id)
                        .send()
                        .expect(204)
                        .closed())
                .isTrue();
        server.request("GET", url).header("Last-Event-ID", "nonsense").send().expect(400);
    }

    @Test
    void headDescribesTheStreamWithoutABody() {
        String tail = server.append(input, "['a','b']").nextOffset();
        Reply head = server.send("HEAD", input).expect(200);
        assertThat(head.body()).isEmpty();
        assertThat(head.nextOffset()).isEqualTo(tail);
        assertThat(head.header("Content-Type")).isEqualTo("application/json");
        assertThat(head.header("Cache-Control")).isEqualTo("no-store");
        assertThat(head.header("Stream-Closed")).isNull();
        assertThat(head.header("ETag")).isEqualTo(server.get(input).header("ETag"));
    }

    @Test
    void anETagChangesWithTheItemsWithTheEndingAndWithTheStream() {
        server.append(input, "'a'").expect(204);
        String one = server.get(input).header("ETag");
        assertThat(one).matches("\"[^\"]+\"");
        assertThat(ifNoneMatch(one).expect(304).body()).isEmpty();

        server.append(input, "'b'").expect(204);
        String two = ifNoneMatch(one).expect(200).header("ETag");
        server.finish(input, "");
        String closed = ifNoneMatch(two).expect(200).header("ETag");
        assertThat(ifNoneMatch(one + ", W/" + closed).expect(304).closed()).isTrue();

        String twin = mill + "/open/invocations/twin/streams/input";
        server.finish(twin, "['a','b']");
        assertThat(server.get(twin).header("ETag")).isNotEqualTo(closed);
        server.send("DELETE", input).expect(204);
        ifNoneMatch(closed).expect(410);
    }
}
