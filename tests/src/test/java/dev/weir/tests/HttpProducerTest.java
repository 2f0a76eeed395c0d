package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Idempotent producers on an input slot. */
class HttpProducerTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private final String input = "/mills/" + UUID.randomUUID() + "/open/invocations/s/streams/input";

    private Request write(long epoch, long seq, String json) {
        return server.request("POST", input).producer("p", epoch, seq).json(json);
    }

    @Test
    void aDuplicateGetsItsOriginalOffsetAndTheHighestSequence() {
        Reply first = write(3, 0, "['a','b']").send().expect(200);
        assertThat(first.header("Producer-Epoch")).isEqualTo("3");
        assertThat(first.header("Producer-Seq")).isEqualTo("0");
        server.append(input, "'plain'").expect(204);
        Reply second = write(3, 1, "'c'").send().expect(200);
        server.request("POST", input).producer("other", 0, 0).json("'d'").send().expect(200);

        Reply again = write(3, 0, "['a','b']").send().expect(204);
        assertThat(again.nextOffset()).isEqualTo(first.nextOffset());
        assertThat(again.header("Producer-Epoch")).isEqualTo("3");
        assertThat(again.header("Producer-Seq")).isEqualTo("1");
        assertThat(write(3, 1, "'c'").send().expect(204).nextOffset()).isEqualTo(second.nextOffset());
        assertThat(server.get(input).array()).containsExactly("a", "b", "plain", "c", "d");
    }

    @Test
    void ofRacingRetriesOneIsStored() {
        List<CompletableFuture<Reply>> retries =
                Stream.generate(() -> write(0, 0, "'a'").sendAsync()).limit(8).toList();
        assertThat(retries)
                .extracting(reply -> reply.join().status())
                .containsOnly(200, 204)
                .containsOnlyOnce(200);
        assertThat(server.get(input).array()).containsExactly("a");
    }

    @Test
    void aGapSaysWhatIsMissing() {
        assertThat(write(0, 1, "'b'").send().expect(409).header("Producer-Expected-Seq"))
                .isEqualTo("0");
        write(0, 0, "'a'").send().expect(200);
        Reply gap = write(0, 2, "'c'").closing().send();
        envelope(gap, 409, "PRODUCER_SEQ_GAP");
        assertThat(gap.header("Producer-Expected-Seq")).isEqualTo("1");
        assertThat(gap.header("Producer-Received-Seq")).isEqualTo("2");

        write(0, 1, "'b'").send().expect(200);
        write(0, 2, "'c'").send().expect(200);
        assertThat(server.get(input).array()).containsExactly("a", "b", "c");
    }

    @Test
    void aNewEpochStartsAtZeroAndFencesTheOld() {
        long highest = (1L << 53) - 1;
        write(1, 0, "'a'").send().expect(200);
        envelope(write(2, 1, "'lost'").send(), 400, "VALIDATION_ERROR");
        write(1, 1, "'b'").send().expect(200);
        write(highest, 0, "'c'").send().expect(200);

        for (int seq = 1; seq <= 2; seq++) {
            Reply fenced = write(1, seq, "'lost'").send();
            envelope(fenced, 403, "PRODUCER_FENCED");
            assertThat(fenced.header("Producer-Epoch")).isEqualTo(Long.toString(highest));
        }
        assertThat(server.get(input).array()).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @CsvSource({"\"b\", 200, 2", "'', 204, 1"})
    void afterClosureOnlyTheClosingTupleSucceeds(String body, int status, int items) {
        write(0, 0, "'a'").send().expect(200);
        Reply closed = write(0, 1, body).closing().send().expect(status);
        Reply retry = write(0, 1, body).closing().send().expect(204);
        assertThat(retry.header("Producer-Seq")).isEqualTo("1");

        Reply earlier = write(0, 0, "'a'").send().expect(409);
        Reply next = write(0, 2, "").closing().send().expect(409);
        Reply newEpoch = write(1, 0, "'c'").send().expect(409);
        for (Reply reply : List.of(closed, retry, earlier, next, newEpoch)) {
            assertThat(reply.closed()).isTrue();
            assertThat(reply.nextOffset()).isEqualTo(closed.nextOffset());
        }
        assertThat(server.get(input).array()).hasSize(items);
    }

    @ParameterizedTest
    @CsvSource({
        "p,0,",
        "p,,0",
        ",0,0",
        "'',0,0",
        "p,-1,0",
        "p,0,1.0",
        "p,0,+0",
        "p,9007199254740992,0",
        "p,0,99999999999999999999"
    })
    void anIncompleteOrMalformedTupleIsRefused(String id, String epoch, String seq) {
        Request request = server.request("POST", input).json("'a'");
        request = id == null ? request : request.header("Producer-Id", id);
        request = epoch == null ? request : request.header("Producer-Epoch", epoch);
        request = seq == null ? request : request.header("Producer-Seq", seq);
        assertThat(envelope(request.send(), 400, "VALIDATION_ERROR")).contains("Producer-");
        server.get(input).expect(404);
    }
}
