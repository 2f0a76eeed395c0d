package dev.weir.server.vault;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.protocol.session.Keyring;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * All that a vault holds. Immutable.
 *
 * @param sessionKey signs the tokens of sessions on endpoints with auth
 * @param peerSecret admits the nodes of a cluster to each other's peer ports
 * @param secrets for each application and environment, the latest value of every secret that a revision was given
 * @param leftovers whether the store's files may have these in clear, or sealed with an earlier key
 */
record Contents(
        byte[] adminToken,
        byte[] sessionKey,
        byte[] peerSecret,
        Keyring signingKeys,
        Map<String, SortedMap<String, String>> secrets,
        boolean leftovers) {

    /** Format 1 has the same. */
    static final Codec<Keyring> KEYRING = new Codec<>(
            (out, ring) -> out.bytes(ring.streamKey())
                    .list(
                            List.copyOf(ring.keys().entrySet()),
                            (o, key) -> o.number(key.getKey()).bytes(key.getValue())),
            in -> new Keyring(in.bytes(), mapOf(in, i -> (int) i.number(), In::bytes)));

    static final Codec<Contents> CODEC = new Codec<>(
            (out, all) -> out.bytes(all.adminToken)
                    .bytes(all.sessionKey)
                    .bytes(all.peerSecret)
                    .bytes(KEYRING.encode(all.signingKeys))
                    .list(
                            List.copyOf(all.secrets.entrySet()),
                            (o, place) -> o.text(place.getKey())
                                    .list(
                                            List.copyOf(place.getValue().entrySet()),
                                            (p, secret) ->
                                                    p.text(secret.getKey()).text(secret.getValue())))
                    .flag(all.leftovers),
            in -> new Contents(
                    in.bytes(),
                    in.bytes(),
                    in.bytes(),
                    KEYRING.decode(in.bytes()),
                    mapOf(in, In::text, i -> mapOf(i, In::text, In::text)),
                    in.flag()));

    private static <K, V> NavigableMap<K, V> mapOf(In in, Function<In, K> key, Function<In, V> value) {
        NavigableMap<K, V> map = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            map.put(key.apply(in), value.apply(in));
        }
        return map;
    }

    static Contents fresh() {
        return new Contents(
                StoreKey.randomBytes(),
                StoreKey.randomBytes(),
                StoreKey.randomBytes(),
                new Keyring(StoreKey.randomBytes(), new TreeMap<>(Map.of(1, StoreKey.randomBytes()))),
                Map.of(),
                false);
    }

    Contents withSigningKeys(Keyring ring) {
        return new Contents(adminToken, sessionKey, peerSecret, ring, secrets, leftovers);
    }

    Contents withSecrets(String place, SortedMap<String, String> latest) {
        Map<String, SortedMap<String, String>> all = new TreeMap<>(secrets);
        all.put(place, latest);
        return new Contents(adminToken, sessionKey, peerSecret, signingKeys, all, leftovers);
    }

    Contents withLeftovers(boolean some) {
        return new Contents(adminToken, sessionKey, peerSecret, signingKeys, secrets, some);
    }

    @Override
    public String toString() {
        return "the secrets of " + secrets.keySet();
    }
}
