package dev.weir.benchmarks;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** A server to measure: how to start it on loopback, and where its streams are. */
enum Target {
    WEIR("Weir, through Pipe.echo", "Agents: ") {
        @Override
        List<String> command(Path checkout, Path data) {
            return List.of(
                    checkout.resolve("weir").toString(),
                    "dev",
                    checkout.resolve("examples/showcase").toString(),
                    "--data=" + data,
                    "--port=0",
                    "--api-port=0");
        }

        @Override
        Lane lane(URI origin, int number) {
            String session = "/pipes/agent-" + number + "/echo/invocations/benchmark";
            return new Lane(
                    number,
                    origin.resolve(session),
                    origin.resolve(session + "/streams/input"),
                    origin.resolve(session + "/streams/$result"));
        }
    },

    REFERENCE("@durable-streams/server, file-backed", "Streams: ") {
        @Override
        List<String> command(Path checkout, Path data) {
            return List.of(
                    "node", checkout.resolve("benchmarks/reference/server.js").toString(), data.toString());
        }

        @Override
        Lane lane(URI origin, int number) {
            URI stream = origin.resolve("/v1/stream/benchmark-" + number);
            return new Lane(number, stream, stream, stream);
        }
    };

    final String title;

    /** What the server prints before its URL, once it serves. */
    final String urlLabel;

    Target(String title, String urlLabel) {
        this.title = title;
        this.urlLabel = urlLabel;
    }

    abstract List<String> command(Path checkout, Path data);

    abstract Lane lane(URI origin, int number);
}
