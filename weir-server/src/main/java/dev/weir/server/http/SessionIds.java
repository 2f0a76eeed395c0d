package dev.weir.server.http;

import dev.weir.engine.core.Digests;
import dev.weir.engine.core.Out;
import java.math.BigInteger;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** Session ids that the server chooses, in the form of a ULID. */
final class SessionIds {
    private static final String DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final int LENGTH = 26;
    private static final SecureRandom RANDOM = new SecureRandom();

    private SessionIds() {}

    static String fresh() {
        byte[] random = new byte[10];
        RANDOM.nextBytes(random);
        return format(
                BigInteger.valueOf(System.currentTimeMillis()).shiftLeft(80).or(new BigInteger(1, random)));
    }

    /** Returns the same id for one caller's key, which makes a retry find the session that its first try created. */
    static String forKey(String idempotencyKey, @Nullable String principal) {
        byte[] name =
                new Out().optional(principal, Out::text).text(idempotencyKey).toArray();
        return format(new BigInteger(1, Digests.sha256(name), 0, 16));
    }

    private static String format(BigInteger bits) {
        char[] text = new char[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            text[i] = DIGITS.charAt(bits.shiftRight(5 * (LENGTH - 1 - i)).intValue() & 31);
        }
        return new String(text);
    }
}
