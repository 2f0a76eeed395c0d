package dev.weir.server.deploy;

import dev.weir.engine.node.MetadataStore;
import dev.weir.server.vault.Vault;
import dev.weir.store.Store;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One application in one environment.
 *
 * @param revisions all of them, from number 1
 * @param secrets the latest value of every secret that any revision was given, which the vault has
 */
record Deployed(List<RevisionRecord> revisions, long current, SortedMap<String, String> secrets) {

    static final Deployed NOTHING = new Deployed(List.of(), 0, new TreeMap<>());

    private static final String INDEX = "applications";

    @Nullable
    RevisionRecord revision(long number) {
        return number < 1 || number > revisions.size() ? null : revisions.get((int) number - 1);
    }

    /** Returns the state once a revision is current, be it a new one or an earlier one. */
    Deployed switchedTo(RevisionRecord revision, SortedMap<String, String> latestSecrets) {
        List<RevisionRecord> all = revision.number() <= revisions.size()
                ? revisions
                : Stream.concat(revisions.stream(), Stream.of(revision)).toList();
        return new Deployed(all, revision.number(), latestSecrets);
    }

    /** One value says which revision of each application is current, so a switch is all or nothing. */
    static Map.Entry<String, byte[]> toStored(Map<String, Deployed> byPlace) {
        JsonObject index = new JsonObject();
        byPlace.forEach((place, each) ->
                index.put(place, JsonObject.of("revisions", each.revisions.size(), "current", each.current)));
        return Map.entry(INDEX, index.toBuffer().getBytes());
    }

    /** Blocks. */
    static SortedMap<String, Deployed> readAll(Store store, Vault vault) {
        SortedMap<String, Deployed> byPlace = new TreeMap<>();
        byte[] stored = MetadataStore.get(store, INDEX);
        JsonObject index = stored == null ? new JsonObject() : new JsonObject(Buffer.buffer(stored));
        // Read after the index, so that no revision is without its secrets.
        Map<String, SortedMap<String, String>> secrets = vault.secrets();
        for (String place : index.fieldNames()) {
            JsonObject each = index.getJsonObject(place);
            List<RevisionRecord> revisions = IntStream.rangeClosed(1, each.getInteger("revisions"))
                    .mapToObj(number -> RevisionRecord.read(store, place, number))
                    .toList();
            byPlace.put(
                    place,
                    new Deployed(revisions, each.getLong("current"), secrets.getOrDefault(place, new TreeMap<>())));
        }
        return byPlace;
    }

    @Override
    public String toString() {
        return "revision " + current;
    }
}
