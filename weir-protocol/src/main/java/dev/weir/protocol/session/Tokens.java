package dev.weir.protocol.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.Runs;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs and verifies the protocol's opaque tokens. It is not thread-safe. */
public final class Tokens {
    private static final String PREFIX = "gai1_";
    private static final String ALGORITHM = "HmacSHA256";
    private static final byte VERSION = 1;
    private static final int SIGNATURE_BYTES = 32;
    private static final int PRINCIPAL_BYTES = 16;
    private static final int STREAM_KEY_ID = 0;

    /** The version, the kind, the key's id and the session. */
    private static final int HEAD_BYTES = 2 + Integer.BYTES + 3 * Long.BYTES;

    private final Supplier<Keyring> keyring;
    private final Map<Integer, Mac> macs = new HashMap<>();

    private enum Kind {
        SESSION(1, Long.BYTES + PRINCIPAL_BYTES),
        STREAM(2, Integer.BYTES),
        /** A cursor whose offset has no run. */
        BARE_CURSOR(3, Integer.BYTES + Long.BYTES + 1),
        CURSOR(4, Integer.BYTES + Long.BYTES + 1 + Long.BYTES);

        final byte code;
        final int payloadBytes;

        Kind(int code, int fieldBytes) {
            this.code = (byte) code;
            this.payloadBytes = HEAD_BYTES + fieldBytes;
        }
    }

    /** What a session token proves: which attachment its holder last had. */
    public record Evidence(SessionId session, long generation) {}

    /** The items of an output before an offset have been delivered, and with {@code terminal} its ending too. */
    public record Cursor(int stream, Offset offset, boolean terminal) {}

    public Tokens(Supplier<Keyring> keyring) {
        this.keyring = keyring;
    }

    public String session(Evidence evidence, String principal) {
        return sign(begin(Kind.SESSION, evidence.session())
                .putLong(evidence.generation())
                .put(fingerprint(principal)));
    }

    public String stream(SessionId session, int stream) {
        return sign(begin(Kind.STREAM, session).putInt(stream));
    }

    public String cursor(SessionId session, Cursor cursor) {
        boolean bare = cursor.offset().run() == Runs.NO_RUN;
        ByteBuffer token = begin(bare ? Kind.BARE_CURSOR : Kind.CURSOR, session)
                .putInt(cursor.stream())
                .putLong(cursor.offset().position())
                .put((byte) (cursor.terminal() ? 1 : 0));
        return sign(bare ? token : token.putLong(cursor.offset().run()));
    }

    /** @throws SessionException unless this deployment issued the token to that principal */
    public Evidence readSession(String token, String principal) {
        ByteBuffer fields = verify(decode(token), Kind.SESSION, ErrorCode.TOKEN_INVALID);
        Evidence evidence = new Evidence(readId(fields), fields.getLong());
        byte[] holder = new byte[PRINCIPAL_BYTES];
        fields.get(holder);
        if (!Arrays.equals(holder, fingerprint(principal))) {
            throw new SessionException(
                    ErrorCode.UNAUTHORIZED,
                    "The session was started with another bearer token. Resume it with that one.");
        }
        return evidence;
    }

    /** @throws SessionException unless this deployment issued the token for that session */
    public Cursor readCursor(String token, SessionId session) {
        byte[] bytes = decode(token);
        boolean bare = bytes.length == Kind.BARE_CURSOR.payloadBytes + SIGNATURE_BYTES;
        ByteBuffer fields = verify(bytes, bare ? Kind.BARE_CURSOR : Kind.CURSOR, ErrorCode.INVALID_CURSOR);
        if (!readId(fields).equals(session)) {
            throw new SessionException(ErrorCode.INVALID_CURSOR, "A cursor belongs to another session.");
        }
        int stream = fields.getInt();
        long position = fields.getLong();
        boolean terminal = fields.get() != 0;
        return new Cursor(stream, new Offset(position, bare ? Runs.NO_RUN : fields.getLong()), terminal);
    }

    private ByteBuffer begin(Kind kind, SessionId session) {
        return ByteBuffer.allocate(kind.payloadBytes + SIGNATURE_BYTES)
                .put(VERSION)
                .put(kind.code)
                .putInt(
                        kind == Kind.STREAM
                                ? STREAM_KEY_ID
                                : keyring.get().keys().lastKey())
                .putLong(session.agent().getMostSignificantBits())
                .putLong(session.agent().getLeastSignificantBits())
                .putLong(session.invocation());
    }

    private static SessionId readId(ByteBuffer fields) {
        return new SessionId(new UUID(fields.getLong(), fields.getLong()), fields.getLong());
    }

    @SuppressWarnings("ByteBufferBackingArray") // It was allocated for this token alone.
    private String sign(ByteBuffer token) {
        return textOf(token.put(signatureOf(token.array())).array());
    }

    private static String textOf(byte[] token) {
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(token);
    }

    /** Returns the token from its session on. */
    private ByteBuffer verify(byte[] bytes, Kind kind, ErrorCode code) {
        String name = kind == Kind.SESSION ? "The session token" : "A cursor";
        if (bytes.length > 0 && bytes[0] != VERSION) {
            throw new SessionException(
                    ErrorCode.UNSUPPORTED_VERSION, name + " has a version that this server does not know.");
        }
        if (bytes.length != kind.payloadBytes + SIGNATURE_BYTES || bytes[1] != kind.code) {
            throw new SessionException(code, name + " is malformed. Send it exactly as the server did.");
        }
        if (!keyring.get().keys().containsKey(keyIdOf(bytes))
                || !MessageDigest.isEqual(
                        signatureOf(bytes), Arrays.copyOfRange(bytes, kind.payloadBytes, bytes.length))) {
            throw new SessionException(
                    code, name + " was changed, is from another server, or its key has been retired.");
        }
        return ByteBuffer.wrap(bytes).position(2 + Integer.BYTES);
    }

    /** Returns nothing for a text that is not exactly what some bytes are written as. */
    private static byte[] decode(String token) {
        if (token.length() > SessionLimits.TOKEN_BYTES_MAX || !token.startsWith(PREFIX)) {
            return new byte[0];
        }
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(token.substring(PREFIX.length()));
            // The decoder overlooks padding and the spare bits of the last character.
            return textOf(bytes).equals(token) ? bytes : new byte[0];
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }

    private static int keyIdOf(byte[] token) {
        return ByteBuffer.wrap(token).getInt(2);
    }

    /** The kind is among the signed bytes, so no token passes for one of another kind. */
    private byte[] signatureOf(byte[] token) {
        Mac mac = macs.computeIfAbsent(keyIdOf(token), this::newMac);
        mac.update(token, 0, token.length - SIGNATURE_BYTES);
        return mac.doFinal();
    }

    private Mac newMac(int keyId) {
        Keyring ring = keyring.get();
        byte[] key = keyId == STREAM_KEY_ID ? ring.streamKey() : ring.keys().get(keyId);
        if (key == null) {
            throw SessionException.retryable(ErrorCode.INTERNAL_ERROR, "The signing keys have just changed.");
        }
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new AssertionError("Every JDK has " + ALGORITHM, e);
        }
    }

    private static byte[] fingerprint(String principal) {
        try {
            return Arrays.copyOf(
                    MessageDigest.getInstance("SHA-256").digest(principal.getBytes(UTF_8)), PRINCIPAL_BYTES);
        } catch (GeneralSecurityException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
