package dev.weir.server.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Random;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import java.security.GeneralSecurityException;
import java.util.HexFormat;

/** An AES-256-GCM key that seals a store's secrets. A sealed value starts with the id of its key. */
final class StoreKey {
    static final int BYTES = 32;

    private static final byte[] PURPOSE = "weir store key".getBytes(UTF_8);
    private static final int ID_BYTES = 4;

    private final String id;
    private final Aead aead;

    StoreKey(byte[] key) {
        this.id = HexFormat.of()
                .formatHex(Digests.sha256(new Out().bytes(PURPOSE).bytes(key).toArray()), 0, ID_BYTES);
        try {
            // Tink's keysets would bring Protobuf, which is slow to load and has the JVM print warnings.
            this.aead = new AesGcmJce(key);
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    static byte[] randomBytes() {
        return Random.randBytes(BYTES);
    }

    /** Tells keys apart in messages, and gives nothing of them away. */
    String id() {
        return id;
    }

    static String idOf(byte[] sealed) {
        return new In(sealed).text();
    }

    byte[] seal(byte[] clear) {
        try {
            return new Out().text(id).bytes(aead.encrypt(clear, PURPOSE)).toArray();
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    byte[] open(byte[] sealed) {
        In in = new In(sealed);
        in.text();
        try {
            return aead.decrypt(in.bytes(), PURPOSE);
        } catch (GeneralSecurityException _) {
            throw In.damaged("the sealed secrets have been altered");
        }
    }

    private static IllegalStateException unavailable(GeneralSecurityException cause) {
        return new IllegalStateException("This JVM has no AES-256-GCM. Check its security providers.", cause);
    }
}
