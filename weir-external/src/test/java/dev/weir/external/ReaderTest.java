package dev.weir.external;

import static dev.weir.external.Failures.assertFails;
import static dev.weir.external.Journaling.backoff;
import static dev.weir.external.Journaling.exactly;
import static dev.weir.external.ScriptedServer.CLOSED;
import static dev.weir.external.ScriptedServer.JSON;
import static dev.weir.external.ScriptedServer.UP_TO_DATE;
import static dev.weir.external.ScriptedServer.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.DurableStreamCheckpoint;
import dev.weir.api.DurableStreamException.Kind;
import dev.weir.api.DurableStreamReadOptions;
import dev.weir.api.DurableStreams;
import dev.weir.api.Retry;
import dev.weir.api.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReaderTest {
    private static final DurableStreamReadOptions QUICK =
            DurableStreamReadOptions.defaults().idleDelay(Duration.ofMillis(1));
    private static final DurableStreamReadOptions SSE = QUICK.live(DurableStreamReadOptions.Live.SSE);
    private static final String EVENTS = head(200, "Content-Type: text/event-stream");
    private static final String BYTES = "Content-Type: application/octet-stream";

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    private final Journaling agent = new Journaling();

    private AgentStream<Integer> read(DurableStreamReadOptions options) {
        return DurableStreams.json(server.url(), Integer.class, options);
    }

    private void idle(String offset) {
        server.answer(204, "", "Stream-Next-Offset: " + offset, UP_TO_DATE, "Stream-Cursor: later");
    }

    private static String data(String text) {
        return "event: data\ndata: " + text + "\n\n";
    }

    private static String control(String offset, String more) {
        return "event: control\ndata: " + ("{'streamNextOffset':'" + offset + "'" + more + "}\n\n").replace('\'', '"');
    }

    @Test
    void itCatchesUpThenPollsAndJournalsNoEmptyPoll() {
        server.page("[1,2]", "a").page("[]", "a", UP_TO_DATE, "Stream-Cursor: c");
        idle("a");
        server.page("[]", "b", UP_TO_DATE).page("[3]", "c", UP_TO_DATE, CLOSED);
        assertThat(read(QUICK).toList()).containsExactly(1, 2, 3);
        assertThat(server.targets())
                .containsExactly(
                        "/s?offset=-1",
                        "/s?offset=a",
                        "/s?offset=a&live=long-poll&cursor=c",
                        "/s?offset=a&live=long-poll&cursor=later",
                        "/s?offset=b&live=long-poll&cursor=later");
        assertThat(agent.journal).hasSize(3);
    }

    @Test
    void nowIsUsedOnceEvenAcrossACrash() {
        server.page("[]", "tail", UP_TO_DATE);
        assertFails(Kind.REFUSED, read(QUICK.from(DurableStreamCheckpoint.NOW))::pull);
        new Journaling(agent.journal.subList(0, 1));
        server.page("[1]", "end", UP_TO_DATE, CLOSED);
        assertThat(read(QUICK.from(DurableStreamCheckpoint.NOW)).toList()).containsExactly(1);
        assertThat(server.targets())
                .containsExactly("/s?offset=now", "/s?offset=tail&live=long-poll", "/s?offset=tail&live=long-poll");
    }

    @Test
    void closedIsTheEndOnlyWhenUpToDate() {
        server.page("[1]", "a", CLOSED).page("[2]", "b", CLOSED, UP_TO_DATE);
        assertThat(read(QUICK).toList()).containsExactly(1, 2);
    }

    @Test
    void dataThatALiveEndingLeftOutIsRead() {
        server.page("[]", "a", UP_TO_DATE).answer(204, "", "Stream-Next-Offset: a", UP_TO_DATE, CLOSED);
        server.page("[1]", "b", UP_TO_DATE, CLOSED);
        assertThat(read(QUICK).toList()).containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource({"Stream-Cancelled: true, CANCELLED", "Stream-Error: producer-error, FAILED"})
    void aStreamThatStopsShortGivesItsItemsAndThenThrowsForEver(String header, Kind kind) {
        server.page("[1]", "a", UP_TO_DATE, CLOSED, header);
        AgentStream<Integer> stream = read(QUICK);
        assertThat(stream.pull()).contains(1);
        assertFails(kind, stream::pull);
        assertFails(kind, stream::pull);
    }

    @Test
    void aRefusalAtTheTailOfAFailedStreamIsItsFailure() {
        server.page("[1]", "a", "Stream-Error: producer-error").answer(424, "", "Stream-Error: producer-error");
        AgentStream<Integer> stream = read(QUICK);
        assertThat(stream.pull()).contains(1);
        assertFails(Kind.FAILED, stream::pull);
    }

    @ParameterizedTest
    @CsvSource({
        "302, REFUSED",
        "400, REFUSED",
        "401, UNAUTHORIZED",
        "403, UNAUTHORIZED",
        "404, NOT_FOUND",
        "410, GONE",
        "424, REFUSED",
        "501, REFUSED",
        "206, PROTOCOL"
    })
    void otherStatusesAreNeitherTheEndNorRetriedNorFollowed(int status, Kind kind) {
        server.answer(status, "", "Location: " + server.url() + "/elsewhere", UP_TO_DATE, CLOSED);
        assertFails(kind, read(QUICK)::pull).contains("answered " + status);
        assertThat(server.seen).hasSize(1);
    }

    @Test
    void answersThatMakeNoSenseAreErrors() {
        server.page("[1,", "a", UP_TO_DATE, CLOSED);
        assertFails(Kind.DECODING, read(QUICK)::pull);
        server.page("{}", "a", UP_TO_DATE, CLOSED);
        assertFails(Kind.DECODING, read(QUICK)::pull);
        server.answer(200, "[1]", JSON, UP_TO_DATE, CLOSED);
        assertFails(Kind.PROTOCOL, read(QUICK)::pull).contains("no next offset");
        server.page("[1]", "-1");
        assertFails(Kind.PROTOCOL, read(QUICK)::pull);
        server.page("[]", "-1", CLOSED);
        assertFails(Kind.PROTOCOL, read(QUICK)::pull);
        server.answer(200, "[1]", BYTES, "Stream-Next-Offset: a");
        assertFails(Kind.DECODING, read(QUICK)::pull).contains("DurableStreams.bytes");
        server.page("[1]", "a");
        assertFails(Kind.DECODING, DurableStreams.bytes(server.url())::pull).contains("DurableStreams.json");
    }

    @Test
    void anItemThatDoesNotFitFailsTheStreamAfterThoseBeforeIt() {
        server.page("[1,'two',3]", "a", UP_TO_DATE, CLOSED);
        AgentStream<Integer> stream = read(QUICK);
        assertThat(stream.pull()).contains(1);
        assertFails(Kind.DECODING, stream::pull).contains("found a string");
        assertFails(Kind.DECODING, stream::pull);
    }

    @Test
    void aBatchHasAnyNumberOfItemsButAtMostEightMebibytes() {
        server.page(Collections.nCopies(200_000, 7).toString(), "a", UP_TO_DATE, CLOSED);
        assertThat(read(QUICK).toList()).hasSize(200_000);
        String most = "x".repeat(8 << 20);
        server.answer(200, most, BYTES, "Stream-Next-Offset: a", UP_TO_DATE, CLOSED);
        assertThat(DurableStreams.bytes(server.url()).toByteArray()).hasSize(8 << 20);
        assertThat(agent.journal.getLast().length()).isLessThan(16 << 20);

        server.hold(head(200, JSON, "Stream-Next-Offset: a", "Content-Length: " + (most.length() + 1)));
        assertFails(Kind.TOO_LARGE, read(QUICK)::pull);
        server.hold(head(200, JSON, "Stream-Next-Offset: a") + most + "x");
        assertFails(Kind.TOO_LARGE, read(QUICK)::pull);
        server.page("[]", "a", UP_TO_DATE).hold(EVENTS + "data:" + most + most);
        assertFails(Kind.TOO_LARGE, read(SSE)::pull);
    }

    @Test
    void thoseWhoFailTogetherDoNotReturnTogether() {
        assertThat(Stream.generate(() ->
                                new Budget(Retry.attempts(2), "Reading").charge(new Failure(Kind.TIMEOUT, "late")))
                        .limit(100)
                        .distinct())
                .hasSizeGreaterThan(10);
    }

    @Test
    void transientFailuresBackOffAndHeedRetryAfter() {
        server.raw(head(200, JSON, "Stream-Next-Offset: a", UP_TO_DATE, CLOSED, "Content-Length: 9") + "[9]")
                .answer(503, "")
                .answer(429, "", "Retry-After: 7")
                .answer(504, "", "Retry-After: soon")
                .answer(503, "", "Date: Tue, 01 Jan 2030 00:00:00 GMT", "Retry-After: Tue, 01 Jan 2030 00:00:09 GMT")
                .page("[1]", "a")
                .answer(500, "")
                .page("[2]", "b", UP_TO_DATE, CLOSED);
        assertThat(read(QUICK).toList()).containsExactly(1, 2);
        assertThat(agent.timerMillis)
                .satisfiesExactly(backoff(100), backoff(200), exactly(7000), backoff(800), exactly(9000), backoff(100));
    }

    @Test
    void theBudgetIsBoundedAndAReplayDoesNotRefillIt() {
        DurableStreamReadOptions options = QUICK.retry(Retry.attempts(3));
        server.answer(503, "").answer(503, "").answer(503, "").answer(429, "");
        assertFails(Kind.UNAVAILABLE, read(options)::pull).contains("after 3 attempts");
        new Journaling(agent.journal.subList(0, 2));
        assertFails(Kind.RATE_LIMITED, read(options)::pull).contains("after 3 attempts");
        assertThat(server.seen).hasSize(4);

        server.answer(429, "", "Retry-After: 999999999999999999");
        assertFails(Kind.RATE_LIMITED, read(QUICK)::pull).contains("is too long");
        server.answer(503, "");
        assertFails(Kind.UNAVAILABLE, read(QUICK.retry(Retry.attempts(3).when(_ -> false)))::pull);
    }

    @Test
    void failuresFarApartDoNotAddUpWhileAStreamIsQuiet() {
        server.page("[]", "a", UP_TO_DATE);
        for (int i = 0; i < 3; i++) {
            server.answer(503, "");
            idle("a");
        }
        server.page("[1]", "b", UP_TO_DATE, CLOSED);
        assertThat(read(QUICK.retry(Retry.attempts(2))).toList()).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\n" + JSON + "\r\nStream-Next-Offset: a\r\n\r\n[1"})
    void silenceBeforeOrWithinTheBodyIsATimeout(String before) {
        server.hold(before);
        assertFails(Kind.TIMEOUT, read(QUICK.timeout(Duration.ofMillis(200)).retry(Retry.attempts(1)))::pull);
    }

    @Test
    void aLaterReaderGoesOnFromTheMiddleOfABatchHoweverItIsPagedThen() {
        List<DurableStreamCheckpoint> told = new ArrayList<>();
        server.page("[1]", "a", "Stream-Cursor: c").page("[2,3,4,5]", "z");
        assertThat(read(QUICK.onCheckpoint(told::add)).limit(4).toList()).containsExactly(1, 2, 3, 4);
        assertThat(told.getFirst()).isEqualTo(new DurableStreamCheckpoint("a", Optional.of("c"), 0));
        assertThat(told.getLast()).isEqualTo(new DurableStreamCheckpoint("a", Optional.of("c"), 3));

        server.page("[2,3]", "b").page("[4,5,6]", "d", UP_TO_DATE, CLOSED);
        DurableStreamReadOptions later = QUICK.from(told.getLast()).onCheckpoint(told::add);
        assertThat(read(later).toList()).containsExactly(5, 6);
        assertThat(server.targets().get(2)).isEqualTo("/s?offset=a");
        assertThat(told.subList(4, 6))
                .containsExactly(
                        new DurableStreamCheckpoint("b", Optional.of("c"), 2),
                        new DurableStreamCheckpoint("d", Optional.of("c"), 0));
    }

    @Test
    void bytesHaveCheckpointsToo() {
        List<DurableStreamCheckpoint> told = new ArrayList<>();
        server.answer(200, "abcde", BYTES, "Stream-Next-Offset: a");
        try (ByteStream first = DurableStreams.bytes(server.url(), QUICK.onCheckpoint(told::add))) {
            assertThat(first.read(new byte[3])).isEqualTo(3);
        }
        server.answer(200, "ab", BYTES, "Stream-Next-Offset: 2");
        server.answer(200, "cdef", BYTES, "Stream-Next-Offset: 6", UP_TO_DATE, CLOSED);
        assertThat(DurableStreams.bytes(server.url(), QUICK.from(told.getLast()))
                        .toByteArray())
                .asString(UTF_8)
                .isEqualTo("def");
    }

    @Test
    void oneSseConnectionServesManyEffectsAndAReplayConnectsAgain() {
        String end = data("[4]") + control("d", ",'streamClosed':true");
        server.page("[1]", "a", UP_TO_DATE)
                .hold(EVENTS
                        + control("a", "")
                        + data("[2]")
                        + data("[3]")
                        + control("c", ",'streamCursor':'k'")
                        + end);
        assertThat(read(SSE).toList()).containsExactly(1, 2, 3, 4);
        server.hungUp.acquireUninterruptibly();
        assertThat(agent.dropsAfterCall).isEmpty();

        new Journaling(agent.journal.subList(0, 2));
        server.raw(EVENTS + end);
        assertThat(read(SSE).toList()).containsExactly(1, 2, 3, 4);
        assertThat(server.targets())
                .containsExactly("/s?offset=-1", "/s?offset=a&live=sse", "/s?offset=c&live=sse&cursor=k");
    }

    @Test
    void aCutSseConnectionEndsNothingAndItsUnconfirmedDataIsReadOnce() {
        server.page("[]", "a", UP_TO_DATE)
                .raw(EVENTS + control("a", ",'upToDate':true"))
                .raw(EVENTS + data("[1]") + control("b", "") + data("[2]"))
                .raw(EVENTS + data("[2]") + control("c", ",'streamClosed':true").strip())
                .raw(EVENTS + data("[2]") + control("c", ",'streamClosed':true,'streamError':'producer-error'"));
        List<Integer> items = new ArrayList<>();
        assertFails(Kind.FAILED, () -> read(SSE).forEach(items::add)).contains("producer-error");
        assertThat(items).containsExactly(1, 2);
        assertThat(agent.timerMillis).satisfiesExactly(backoff(100), backoff(200));
    }

    @Test
    void aParkedConnectionIsDroppedAfterTheCallAndOnClose() {
        server.page("[]", "a", UP_TO_DATE)
                .hold(EVENTS + data("[1]") + control("b", ""))
                .hold(EVENTS + data("[2]") + control("c", ""));
        try (AgentStream<Integer> stream = read(SSE)) {
            assertThat(stream.pull()).contains(1);
            agent.dropsAfterCall.getFirst().run();
            server.hungUp.acquireUninterruptibly();
            assertThat(stream.pull()).contains(2);
            assertThat(agent.dropsAfterCall).hasSize(1);
        }
        server.hungUp.acquireUninterruptibly();
        assertThat(agent.dropsAfterCall).isEmpty();
    }

    @Test
    void bytesComeAsBase64OverSseAndTextByLongPoll() {
        server.answer(200, "", BYTES, "Stream-Next-Offset: a", UP_TO_DATE)
                .raw(head(200, "Content-Type: text/event-stream", "Stream-SSE-Data-Encoding: base64")
                        + data("AA3/")
                        + control("b", ",'streamClosed':true"));
        assertThat(DurableStreams.bytes(server.url(), SSE).toByteArray()).containsExactly(0, 13, -1);

        server.answer(200, "", "Content-Type: text/plain", "Stream-Next-Offset: a", UP_TO_DATE)
                .answer(200, "\r\n", "Content-Type: text/plain", "Stream-Next-Offset: b", UP_TO_DATE, CLOSED);
        assertThat(DurableStreams.bytes(server.url(), SSE).toByteArray()).containsExactly(13, 10);
        assertThat(server.targets().getLast()).endsWith("live=long-poll");
    }

    @Test
    void closingFromAnotherTaskFailsTheReadAndHangsUp() {
        AgentStream<Integer> stream = read(QUICK);
        server.hold("");
        agent.meanwhile.add(() -> {
            server.held.acquireUninterruptibly();
            stream.close();
        });
        assertThatThrownBy(stream::pull).isInstanceOf(CancellationException.class);
        server.hungUp.acquireUninterruptibly();
    }

    @Test
    void tokensAreSentButNeitherJournaledNorShown() {
        server.answer(401, "hidden-1 hidden-2");
        var options = QUICK.auth(Secret.of("token", "hidden-1\r\n"));
        assertFails(Kind.UNAUTHORIZED, DurableStreams.json(server.url() + "?key=hidden-2", String.class, options)::pull)
                .contains(server.url())
                .doesNotContain("hidden");
        assertThat(server.seen.getFirst().headers()).containsEntry("authorization", "Bearer hidden-1");

        assertFails(Kind.UNAUTHORIZED, read(QUICK.auth(Secret.of("token", "hidden\n3")))::pull)
                .contains("Secret[token]")
                .doesNotContain("hidden");
        assertThat(agent.journal).hasSize(2).noneMatch(outcome -> outcome.contains("hidden"));
    }
}
