package dev.weir.cli.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.agent.InvokeException;
import dev.weir.cli.agent.Json;
import dev.weir.cli.agent.Report;
import dev.weir.cli.agent.Stdout;
import dev.weir.client.wire.ApiException;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Messages;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "read",
        description =
                "Prints a stream: each JSON item on a line, or its bytes. Exits with 1 if it failed or was cancelled.",
        sortOptions = false)
final class ReadCommand implements Callable<Integer> {
    @Parameters(paramLabel = "URL", description = "A slot or a plain stream.")
    private String url = "";

    @Option(
            names = "--offset",
            paramLabel = "OFFSET",
            description = "Where to start: -1, now, or an offset that the stream sent. Default: -1")
    private String offset = "-1";

    @Option(
            names = {"-f", "--follow"},
            description = "Waits for more until the stream ends, through restarts of the server too.")
    private boolean follow;

    @Mixin
    private final Report report = new Report();

    private boolean json;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Stdout stdout = new Stdout();
        try (RemoteStream stream = new RemoteStream(url)) {
            for (String live = ""; !stdout.isClosedByReader(); ) {
                HttpRequest.Builder request = stream.request("offset=" + URLEncoder.encode(offset, UTF_8) + live)
                        .header("Prefer", "paged");
                HttpResponse<byte[]> page = live.isEmpty() ? stream.require(request) : stream.poll(request);
                if (page == null) {
                    live = "";
                    continue;
                }
                offset = RemoteStream.nextOffset(page);
                if (RemoteStream.isFailure(page)) {
                    // The refusal's body and type are not the stream's.
                    learnType(stream.require(stream.request("").HEAD()));
                    print(stdout, page, new byte[0]);
                } else {
                    learnType(page);
                    print(stdout, page, page.body());
                }
                if (endingOf(page) != null) {
                    requireCompleted(stream, page);
                    break;
                }
                if (page.headers().firstValue("Stream-Up-To-Date").isPresent()) {
                    if (!follow) {
                        break;
                    }
                    live = "&live=long-poll"
                            + page.headers()
                                    .firstValue("Stream-Cursor")
                                    .map(cursor -> "&cursor=" + URLEncoder.encode(cursor, UTF_8))
                                    .orElse("");
                }
            }
        }
        return ExitCode.OK;
    }

    private void learnType(HttpResponse<?> response) {
        response.headers().firstValue("Content-Type").ifPresent(type -> json = MediaTypes.isJson(type));
    }

    private void print(Stdout stdout, HttpResponse<?> page, byte[] body) throws IOException {
        if (!report.isText()) {
            if (page.statusCode() != 204 || RemoteStream.isClosed(page)) {
                stdout.write(report.encode(Json.object(
                        json ? "items" : "bytes",
                        !json
                                ? Base64.getEncoder().encodeToString(body)
                                : body.length == 0 ? List.of() : Json.parse(body),
                        "nextOffset",
                        offset,
                        "ending",
                        endingOf(page))));
            }
        } else if (json) {
            Messages items = JsonBatch.splitPage(body);
            for (int i = 0; i < items.count(); i++) {
                stdout.write(Arrays.copyOfRange(items.data(), items.start(i), items.start(i) + items.length(i)));
                stdout.write(new byte[] {'\n'});
            }
        } else {
            stdout.write(body);
        }
        stdout.flush();
    }

    private static @Nullable String endingOf(HttpResponse<?> page) {
        if (page.headers().firstValue("Stream-Error").isPresent()) {
            return "failed";
        }
        return page.headers().firstValue("Stream-Cancelled").isPresent()
                ? "cancelled"
                : RemoteStream.isClosed(page) ? "completed" : null;
    }

    private void requireCompleted(RemoteStream stream, HttpResponse<byte[]> page)
            throws IOException, InterruptedException {
        Optional<String> code = page.headers().firstValue("Stream-Error");
        if (code.isPresent()) {
            // Only the answer at the tail says why.
            HttpResponse<byte[]> tail = RemoteStream.isFailure(page)
                    ? page
                    : stream.send(stream.request("offset=" + URLEncoder.encode(offset, UTF_8)));
            throw new InvokeException(Report.harmless("The stream failed (" + code.get() + "). "
                    + ApiException.of(tail.statusCode(), tail.body()).getMessage()));
        }
        if ("cancelled".equals(endingOf(page))) {
            throw new InvokeException("The stream was cancelled.");
        }
    }
}
