package dev.weir.server.deploy;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.node.MetadataStore;
import dev.weir.schema.Binding;
import dev.weir.schema.tagged.GraphJson;
import dev.weir.server.Application;
import dev.weir.server.routes.PathSegments;
import dev.weir.server.routes.Route;
import dev.weir.store.Store;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What is stored of one revision.
 *
 * @param replaced the revision that was current before it, or 0
 * @param contract a digest of its streaming endpoints with their types
 * @param endpoints the path templates of those, so that a session's URL leads here without any code being loaded
 */
record RevisionRecord(
        long number, long replaced, Instant deployedAt, Bundle bundle, String contract, List<String> endpoints) {

    static RevisionRecord of(long number, long replaced, Bundle bundle, Application application) {
        List<Route> streaming =
                application.routes().stream().filter(Route::streaming).toList();
        Out contract = new Out();
        for (Route route : streaming) {
            Binding result = route.method().result();
            contract.text(route.describe() + route.auth())
                    .list(route.slots(), (out, slot) -> out.text(slot.contentType()))
                    .bytes(GraphJson.write(route.method().parameters().graph()))
                    .bytes(result == null ? new byte[0] : GraphJson.write(result.graph()));
        }
        return new RevisionRecord(
                number,
                replaced,
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                bundle,
                Bundle.digestOf(contract.toArray()),
                streaming.stream().map(Route::pathTemplate).toList());
    }

    boolean hasEndpoint(String path) {
        List<String> segments = PathSegments.split(path.isEmpty() ? "/" : path);
        return endpoints.stream()
                .map(template -> Stream.of(template.split("/", -1))
                        .filter(segment -> !segment.isEmpty())
                        .toList())
                .anyMatch(template -> template.size() == segments.size()
                        && IntStream.range(0, segments.size())
                                .allMatch(i -> template.get(i).startsWith("{")
                                        || template.get(i).equals(segments.get(i))));
    }

    private static String nameOf(String place, long number) {
        return "revision/" + place + "/" + number;
    }

    Map.Entry<String, byte[]> toStored() {
        JsonObject json = JsonObject.of(
                "replaced",
                replaced,
                "deployedAt",
                deployedAt.toString(),
                "bundle",
                bundle.toJson(),
                "contract",
                contract,
                "endpoints",
                new JsonArray(endpoints));
        return Map.entry(nameOf(bundle.place(), number), json.toBuffer().getBytes());
    }

    /** Blocks. */
    static RevisionRecord read(Store store, String place, long number) {
        byte[] stored = MetadataStore.get(store, nameOf(place, number));
        if (stored == null) {
            throw In.damaged("revision " + number + " of " + place + " is missing");
        }
        JsonObject json = new JsonObject(Buffer.buffer(stored));
        return new RevisionRecord(
                number,
                json.getLong("replaced"),
                Instant.parse(json.getString("deployedAt")),
                Bundle.of(json.getJsonObject("bundle")),
                json.getString("contract"),
                Bundle.textsIn(json.getJsonArray("endpoints")));
    }
}
