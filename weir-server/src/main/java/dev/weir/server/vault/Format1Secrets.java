package dev.weir.server.vault;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.MetadataStore;
import dev.weir.store.Store;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The places where format 1 has secrets and keys in clear. Every method blocks. */
final class Format1Secrets {
    private static final Key ADMIN_TOKEN =
            Table.FORMAT_1_SECRETS.key(Owner.named("admin-token")).toKey();
    private static final Key SESSION_KEY =
            Table.FORMAT_1_SECRETS.key(Owner.named("session-tokens")).toKey();
    private static final Key SIGNING_KEYS =
            Table.FORMAT_1_SIGNING_KEYS.key(Owner.named("signing-keys")).toKey();

    /** The list of deployed applications, where each has a member with its secrets. */
    private static final String INDEX = "applications";

    private static final String MEMBER = "secrets";

    private Format1Secrets() {}

    /** Returns what the store has in clear, with new keys for those that it lacks. It has leftovers if there was any. */
    static Contents read(Store store) {
        Contents fresh = Contents.fresh();
        byte[] adminToken = store.get(ADMIN_TOKEN.bytes());
        byte[] sessionKey = store.get(SESSION_KEY.bytes());
        byte[] ring = store.get(SIGNING_KEYS.bytes());
        Map<String, SortedMap<String, String>> secrets = takeSecrets(index(store));
        return new Contents(
                adminToken == null ? fresh.adminToken() : new In(adminToken).bytes(),
                sessionKey == null ? fresh.sessionKey() : new In(sessionKey).bytes(),
                fresh.peerSecret(),
                ring == null ? fresh.signingKeys() : Contents.KEYRING.decode(ring),
                secrets,
                adminToken != null || sessionKey != null || ring != null || !secrets.isEmpty());
    }

    /** Returns the keys of the records that hold nothing else, and are still there. */
    static List<Key> records(Store store) {
        return Stream.of(ADMIN_TOKEN, SESSION_KEY, SIGNING_KEYS)
                .filter(key -> store.get(key.bytes()) != null)
                .toList();
    }

    /** Returns the metadata that has secrets, without them. */
    static Map<String, byte[]> cleansed(Store store) {
        JsonObject index = index(store);
        return takeSecrets(index).isEmpty()
                ? Map.of()
                : Map.of(INDEX, index.toBuffer().getBytes());
    }

    private static JsonObject index(Store store) {
        byte[] stored = MetadataStore.get(store, INDEX);
        return stored == null ? new JsonObject() : new JsonObject(Buffer.buffer(stored));
    }

    private static Map<String, SortedMap<String, String>> takeSecrets(JsonObject index) {
        Map<String, SortedMap<String, String>> byPlace = new TreeMap<>();
        for (String place : index.fieldNames()) {
            JsonObject secrets = index.getJsonObject(place).getJsonObject(MEMBER);
            if (secrets != null) {
                SortedMap<String, String> values = new TreeMap<>();
                secrets.fieldNames().forEach(name -> values.put(name, secrets.getString(name)));
                byPlace.put(place, values);
                index.getJsonObject(place).remove(MEMBER);
            }
        }
        return byPlace;
    }
}
