package dev.weir.protocol.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.Runs;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TokensTest {
    private static final SessionId SESSION = new SessionId(new UUID(1, 2), 3);

    private final NavigableMap<Integer, byte[]> keys = new TreeMap<>(Map.of(1, "first".getBytes(UTF_8)));
    private final Tokens tokens = new Tokens(() -> new Keyring("streams".getBytes(UTF_8), keys));

    private static void assertRefused(Runnable read, ErrorCode... codes) {
        assertThatThrownBy(read::run)
                .isInstanceOfSatisfying(
                        SessionException.class, e -> assertThat(e.code()).isIn((Object[]) codes));
    }

    @Property(seed = "7", tries = 300)
    void aTokenReadsBackAndNoChangeOfItDoes(@ForAll long seed) {
        Random random = new Random(seed);
        SessionId id = new SessionId(new UUID(random.nextLong(), random.nextLong()), random.nextLong());
        Tokens.Evidence evidence = new Tokens.Evidence(id, random.nextLong());
        Tokens.Cursor cursor = new Tokens.Cursor(
                random.nextInt(),
                new Offset(random.nextLong(), random.nextBoolean() ? Runs.NO_RUN : random.nextLong()),
                random.nextBoolean());
        String session = tokens.session(evidence, "admin");
        assertThat(tokens.readSession(session, "admin")).isEqualTo(evidence);
        assertThat(tokens.readCursor(tokens.cursor(id, cursor), id)).isEqualTo(cursor);

        assertRefused(
                () -> tokens.readSession(changed(session, random), "admin"),
                ErrorCode.TOKEN_INVALID,
                ErrorCode.UNSUPPORTED_VERSION);
        assertRefused(
                () -> tokens.readCursor(changed(tokens.cursor(id, cursor), random), id),
                ErrorCode.INVALID_CURSOR,
                ErrorCode.UNSUPPORTED_VERSION);
    }

    /** The last character is often the one, since some of its bits are spare. */
    private static String changed(String token, Random random) {
        char[] text = token.toCharArray();
        text[random.nextBoolean() ? text.length - 1 : random.nextInt(text.length)] ^= (char) (1 + random.nextInt(3));
        return new String(text);
    }

    @Test
    void aTokenIsBoundToItsKindItsSessionAndItsPrincipal() {
        String session = tokens.session(new Tokens.Evidence(SESSION, 1), "admin");
        String cursor = tokens.cursor(SESSION, new Tokens.Cursor(2, Offset.START, false));
        assertRefused(() -> tokens.readSession(session, "other"), ErrorCode.UNAUTHORIZED);
        assertRefused(() -> tokens.readSession(cursor, "admin"), ErrorCode.TOKEN_INVALID);
        assertRefused(() -> tokens.readCursor(tokens.stream(SESSION, 2), SESSION), ErrorCode.INVALID_CURSOR);
        assertRefused(() -> tokens.readCursor(cursor, new SessionId(SESSION.agent(), 4)), ErrorCode.INVALID_CURSOR);
    }

    @Test
    void rotationKeepsOldTokensValidAndStreamTokensTheSameUntilAKeyIsRetired() {
        Tokens.Evidence evidence = new Tokens.Evidence(SESSION, 1);
        String old = tokens.session(evidence, "admin");
        String stream = tokens.stream(SESSION, 2);
        keys.put(2, "second".getBytes(UTF_8));
        String fresh = tokens.session(evidence, "admin");
        assertThat(tokens.readSession(old, "admin")).isEqualTo(evidence);
        keys.remove(1);
        assertRefused(() -> tokens.readSession(old, "admin"), ErrorCode.TOKEN_INVALID);
        assertThat(tokens.readSession(fresh, "admin")).isEqualTo(evidence);
        assertThat(tokens.stream(SESSION, 2)).isEqualTo(stream);
    }
}
