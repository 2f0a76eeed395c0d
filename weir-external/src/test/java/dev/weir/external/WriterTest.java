package dev.weir.external;

import static dev.weir.external.Failures.assertFails;
import static dev.weir.external.ScriptedServer.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.DurableStreamException.Kind;
import dev.weir.api.DurableStreamProducer;
import dev.weir.api.DurableStreamReceipt;
import dev.weir.api.DurableStreamWriteOptions;
import dev.weir.api.DurableStreamWriter;
import dev.weir.api.DurableStreams;
import dev.weir.api.Retry;
import dev.weir.api.TypeOf;
import dev.weir.external.ScriptedServer.Seen;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriterTest {
    private static final DurableStreamProducer PRODUCER = new DurableStreamProducer("orders-v1", 3);
    private static final DurableStreamWriteOptions TWICE =
            DurableStreamWriteOptions.defaults().retry(Retry.attempts(2));

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    private final Journaling agent = new Journaling();
    private final DurableStreamWriter<List<String>> writer = newWriter();

    private DurableStreamWriter<List<String>> newWriter() {
        return DurableStreams.jsonWriter(server.url(), String.class, PRODUCER, TWICE);
    }

    private static String counted(long sequence) {
        return "Producer-Epoch: 3\r\nProducer-Seq: " + sequence;
    }

    private List<String> requests() {
        return server.seen.stream()
                .map(seen -> seen.headers().get("producer-seq") + " " + seen.body()
                        + (seen.headers().containsKey("stream-closed") ? " close" : ""))
                .toList();
    }

    @Test
    void eachAcknowledgementAdvancesTheSequenceWithOrWithoutAnOffset() {
        server.answer(200, "", counted(0), "Stream-Next-Offset: a").answer(204, "", counted(1), CLOSED);
        assertThat(writer.append(List.of("one", "two")))
                .isEqualTo(new DurableStreamReceipt(0, Optional.of("a"), false, false));
        assertThat(writer.isClosed()).isFalse();
        DurableStreamReceipt last = writer.append(List.of("three"), true);
        assertThat(last).isEqualTo(new DurableStreamReceipt(1, Optional.empty(), true, true));
        assertThat(writer.isClosed()).isTrue();
        assertThat(writer.close()).isEqualTo(last);
        assertFails(Kind.CLOSED, () -> writer.append(List.of("four")));
        assertThat(writer.hasPending()).isFalse();
        assertThat(requests()).containsExactly("0 [\"one\",\"two\"]", "1 [\"three\"] close");
        assertThat(server.seen.getFirst().headers())
                .containsEntry("producer-id", "orders-v1")
                .containsEntry("producer-epoch", "3")
                .containsEntry("content-type", "application/json");
    }

    @Test
    void anItemThatIsAnArrayIsWrappedAndOnlyClosingHasNoBody() {
        server.answer(200, "", counted(0)).answer(204, "", CLOSED);
        var rows = DurableStreams.jsonWriter(server.url(), new TypeOf<List<Integer>>() {}, PRODUCER);
        rows.append(List.of(List.of(1, 2)));
        assertThatIllegalArgumentException().isThrownBy(() -> rows.append(List.of()));
        assertThat(rows.append(List.of(), true).duplicate()).isFalse();
        assertThat(requests()).containsExactly("0 [[1,2]]", "1  close");
    }

    @Test
    void anUncertainRequestStaysAsItWasUntilItIsResolved() {
        var bytes = DurableStreams.byteWriter(server.url(), PRODUCER, TWICE.contentType("audio/wav"));
        byte[] buffer = {'a', 'b'};
        server.raw("").answer(503, "");
        assertFails(Kind.UNAVAILABLE, () -> bytes.append(buffer));
        buffer[0] = 'x';
        assertThat(bytes.hasPending()).isTrue();
        assertThatIllegalStateException().isThrownBy(() -> bytes.append(buffer)).withMessageContaining("retryPending");
        assertThatIllegalStateException().isThrownBy(bytes::close);

        server.answer(401, "").answer(429, "", "Retry-After: 2").answer(204, "", counted(0));
        assertFails(Kind.UNAUTHORIZED, () -> bytes.append(new byte[] {'a', 'b'}));
        assertThat(bytes.retryPending().duplicate()).isTrue();
        assertThat(server.seen).hasSize(5).containsOnly(server.seen.getFirst());
        assertThat(server.seen.getFirst().headers()).containsEntry("content-type", "audio/wav");
        assertThat(agent.timerMillis).satisfiesExactly(Journaling.backoff(100), Journaling.exactly(2000));
        assertThatIllegalStateException().isThrownBy(bytes::retryPending);
    }

    @ParameterizedTest
    @CsvSource({
        "400, X: y, REFUSED",
        "403, Producer-Epoch: 4, FENCED",
        "403, X: y, UNAUTHORIZED",
        "404, X: y, NOT_FOUND",
        "409, Producer-Expected-Seq: 7, SEQUENCE_CONFLICT",
        "409, X: y, REFUSED",
        "409, Stream-Closed: true, CLOSED",
        "413, Retry-After: 1, TOO_LARGE"
    })
    void aRefusalOfTheFirstAttemptIsNotRetriedAndLeavesNothingPending(int status, String header, Kind kind) {
        server.answer(status, "", header);
        assertFails(kind, () -> writer.append(List.of("a")));
        assertThat(writer.hasPending()).isFalse();
        assertThat(writer.isClosed()).isEqualTo(kind == Kind.CLOSED);
        assertThat(server.seen).hasSize(1);
    }

    @Test
    void aRefusedRequestsNumberIsUsedAgainUnlessACrashHidAnAttempt() {
        server.answer(429, "").answer(413, "").answer(404, "");
        assertFails(Kind.TOO_LARGE, () -> writer.append(List.of("large")));
        agent.attempt = 2;
        assertFails(Kind.NOT_FOUND, () -> writer.append(List.of("small")));
        assertThat(writer.hasPending()).isTrue();
        assertThat(requests().getLast()).isEqualTo("0 [\"small\"]");
    }

    @Test
    void onlyAnExactAcknowledgementCounts() {
        server.answer(204, "", counted(1));
        assertFails(Kind.SEQUENCE_CONFLICT, () -> writer.append(List.of("a"), true));
        server.answer(200, "", "Producer-Epoch: 4", "Producer-Seq: 0", CLOSED);
        assertFails(Kind.SEQUENCE_CONFLICT, writer::retryPending);
        server.answer(204, "", CLOSED);
        assertFails(Kind.PROTOCOL, writer::retryPending);
        server.answer(204, "", counted(0));
        assertFails(Kind.PROTOCOL, writer::retryPending);
        server.answer(307, "", "Location: " + server.url() + "/elsewhere");
        assertFails(Kind.REFUSED, writer::retryPending).contains("Redirects");
        assertThat(writer.hasPending()).isTrue();
        assertThat(server.targets()).hasSize(5).containsOnly("/s");
    }

    @Test
    void cancellingFailsTheCallerAndKeepsTheRequest() {
        server.hold("").answer(404, "").answer(200, "", counted(0));
        agent.meanwhile.add(() -> {
            server.held.acquireUninterruptibly();
            assertThatIllegalStateException().isThrownBy(writer::retryPending).withMessageContaining("Another task");
            writer.cancel();
        });
        assertThatThrownBy(() -> writer.append(List.of("a"))).isInstanceOf(CancellationException.class);
        server.hungUp.acquireUninterruptibly();
        assertFails(Kind.NOT_FOUND, writer::retryPending);
        writer.cancel();
        assertThat(writer.retryPending().sequence()).isZero();
        assertThat(server.seen).hasSize(3).containsOnly(server.seen.getFirst());
    }

    @Test
    void disposingDuringABackoffSendsNothingMore() {
        server.answer(503, "");
        agent.meanwhile.addAll(List.of(() -> {}, writer::dispose));
        assertThatThrownBy(() -> writer.append(List.of("a"))).isInstanceOf(CancellationException.class);
        assertThat(writer.hasPending()).isFalse();
        assertThat(writer.isClosed()).isFalse();
        assertThatIllegalStateException().isThrownBy(writer::close).withMessageContaining("disposed");
        assertThat(server.seen).hasSize(1);
    }

    @Test
    void aReplayRebuildsTheSequenceAndThePendingRequestWithoutSending() {
        server.answer(200, "", counted(0)).raw("").raw("");
        writer.append(List.of("a"));
        assertFails(Kind.TRANSPORT, () -> writer.append(List.of("b")));
        Seen uncertain = server.seen.getLast();

        new Journaling(agent.journal);
        DurableStreamWriter<List<String>> replayed = newWriter();
        replayed.append(List.of("a"));
        assertFails(Kind.TRANSPORT, () -> replayed.append(List.of("b")));
        server.answer(200, "", counted(1));
        assertThat(replayed.retryPending().sequence()).isEqualTo(1);
        assertThat(server.seen).hasSize(4).last().isEqualTo(uncertain);
    }

    @Test
    void whatCannotBeSentIsRefusedAtOnce() {
        assertFails(Kind.TOO_LARGE, () -> writer.append(List.of("x".repeat(8 << 20), "y")));
        assertFails(
                Kind.TOO_LARGE,
                () -> DurableStreams.byteWriter(server.url(), PRODUCER).append(new byte[(8 << 20) + 1]));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> writer.append(Arrays.asList("a", "\ud800")))
                .withMessageContaining("$[1]");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> DurableStreams.byteWriter(server.url(), PRODUCER, TWICE.contentType("application/json")));
        assertThatIllegalArgumentException().isThrownBy(() -> new DurableStreamProducer("a\r\nX: y", 0));
        assertThatIllegalArgumentException().isThrownBy(() -> new DurableStreamProducer("a", 1L << 53));
        assertThat(writer.hasPending()).isFalse();
        assertThat(agent.journal).isEmpty();
    }
}
