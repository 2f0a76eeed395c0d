package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentStream;
import dev.weir.api.Binary;
import dev.weir.api.ByteStream;
import dev.weir.client.Server;
import dev.weir.client.WeirClient;
import dev.weir.tests.client.MediaAgent;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The showcase's agents have checkpoints while their streams are open. */
class ShowcaseCheckpointsTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.showcase();

    @Test
    void itBuildsWithoutWarnings() {
        assertThat(server.weir().log()).doesNotContain("warning:");
    }

    @ParameterizedTest
    @CsvSource({
        "pipes, Pipe, uppercase, inbox, outbox, application/json, '\"a\"'",
        "pipes, Pipe, echo, input, $result, application/json, '\"a\"'",
        "pipes, Pipe, copy, input, $result, application/octet-stream, a",
        "pipes, Pipe, split, input, odd, application/json, '[2,1]'",
        "ledgers, Ledger, running-total, amounts, $result, application/json, 1"
    })
    void overHttp(String mount, String type, String method, String input, String output, String media, String body) {
        String name = "resting-" + method;
        String streams = "/%s/%s/%s/invocations/s/streams/".formatted(mount, name, method);
        server.request("POST", streams + input)
                .body(media, body.getBytes(UTF_8))
                .send()
                .expect(204);
        server.get(streams + output + "?offset=-1&live=long-poll").expect(200);
        awaitCheckpoint(type, name);
    }

    @Test
    void overAWebSocket() {
        Weir weir = server.weir();
        CountDownLatch done = new CountDownLatch(1);
        try (WeirClient client = new WeirClient(Server.custom(weir.apiOrigin(), weir.token()), "showcase", "local")) {
            MediaAgent media =
                    client.get(MediaAgent.class, new MediaAgent.Id("resting")).call();
            ByteStream inverted = media.transform(ByteStream.produceBytes(out -> {
                out.emit(new byte[] {1});
                done.await();
            }));
            AgentStream<Binary> previews = media.makePreview(AgentStream.produce(out -> {
                out.emit(Binary.of(new byte[] {1}));
                done.await();
            }));
            assertThat(inverted.read(new byte[1])).isOne();
            assertThat(previews.pull()).isPresent();
            awaitCheckpoint("MediaAgent", "resting");
        } finally {
            done.countDown();
        }
    }

    private static void awaitCheckpoint(String type, String name) {
        StoredAgent.named(server.weir(), "showcase/local/%s(\"%s\")".formatted(type, name))
                .awaitCheckpoint();
    }
}
