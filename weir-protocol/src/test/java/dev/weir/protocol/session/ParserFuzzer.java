package dev.weir.protocol.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Binary;
import dev.weir.api.Result;
import dev.weir.api.Text;
import dev.weir.api.UByte;
import dev.weir.api.Unit;
import dev.weir.protocol.streams.Offset;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainJson;
import dev.weir.schema.agent.AgentName;
import dev.weir.schema.tagged.GraphJson;
import dev.weir.schema.tagged.Tagged;
import dev.weir.schema.tagged.TaggedException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/** Jazzer's target. The first byte picks a parser, which may refuse the rest only with its own named error. */
public final class ParserFuzzer {
    enum Colour {
        RED,
        GREEN
    }

    sealed interface Shape {}

    record Dot() implements Shape {}

    record Box(double side, List<Shape> inside) implements Shape {}

    record Sample(
            boolean flag,
            long count,
            UByte level,
            String name,
            UUID id,
            Instant at,
            Duration span,
            Colour colour,
            Shape shape,
            Optional<Optional<Float>> maybe,
            Map<String, Integer> scores,
            Result<Text, Unit> outcome,
            Binary blob) {}

    private static final Binding SAMPLE = Binding.of(Sample.class);
    private static final SessionId SESSION = new SessionId(new UUID(1, 2), 3);
    private static final UUID ATTEMPT = UUID.fromString("0b6f5c1e-7a3d-4c52-9e14-2f8d6a7b9c30");
    private static final Keyring KEYS = new Keyring(new byte[] {1}, new TreeMap<>(Map.of(1, new byte[] {2})));
    private static final Tokens TOKENS = new Tokens(() -> KEYS);
    private static final byte[] PLAIN = PlainJson.encode(
            SAMPLE,
            new Sample(
                    true,
                    -5,
                    UByte.of(7),
                    "é\n",
                    ATTEMPT,
                    Instant.ofEpochSecond(1, 2),
                    Duration.ofMillis(3),
                    Colour.GREEN,
                    new Box(1.5, List.of(new Dot())),
                    Optional.of(Optional.of(Float.NaN)),
                    Map.of("a", 1),
                    Result.ok(Text.of("hej")),
                    Binary.of(new byte[] {9, -1}, "a/b")));
    private static final byte[] TAGGED = Tagged.fromPlain(SAMPLE.graph(), PLAIN, 0, PLAIN.length, null);
    private static final String CURSOR = TOKENS.cursor(SESSION, new Tokens.Cursor(2, new Offset(1, 1), false));
    private static final String TOKEN = TOKENS.session(new Tokens.Evidence(SESSION, 1), "admin");

    /** A parser, the only exception that it may throw, and inputs that it takes. */
    private record Parser(Consumer<byte[]> parse, Class<? extends RuntimeException> refusal, List<byte[]> seeds) {}

    private static final List<Parser> PARSERS = List.of(
            new Parser(
                    bytes -> SessionCodec.decodeClient(new Frame(true, bytes)),
                    SessionException.class,
                    fromClient(
                            new ClientMessage.Start(
                                    ATTEMPT,
                                    new Selector("app", "env", "Type", TAGGED, ATTEMPT, "run"),
                                    List.of(new ConfigEntry(List.of("a"), PLAIN)),
                                    "key",
                                    TAGGED),
                            new ClientMessage.Resume(ATTEMPT, true, TOKEN, List.of(CURSOR)),
                            new ClientMessage.InputItem(1, 2, TAGGED),
                            new ClientMessage.InputEnd(1, 2),
                            new ClientMessage.Cancel(1, CancelReason.CANCELLED))),
            new Parser(
                    bytes -> SessionCodec.decodeClient(new Frame(false, bytes)),
                    SessionException.class,
                    fromClient(
                            new ClientMessage.InputBytes(1, 2, new byte[] {1, 2}),
                            new ClientMessage.InputBinary(1, 2, new byte[] {1}, "a/b"))),
            new Parser(
                    bytes -> SessionCodec.decodeServer(new Frame(true, bytes)),
                    SessionException.class,
                    fromServer(
                            new ServerMessage.Accepted(
                                    ATTEMPT,
                                    "key",
                                    List.of(new Mapping(1, TOKEN, ATTEMPT, new Mapping.HighWater(1, false))),
                                    TOKEN),
                            new ServerMessage.Result(
                                    List.of(), new ServerMessage.TypedValue(GraphJson.write(SAMPLE.graph()), TAGGED)),
                            new ServerMessage.OutputEnd(
                                    2, 1, CURSOR, new ServerMessage.Failure(ErrorCode.PRODUCER_ERROR, "no")),
                            new ServerMessage.InputAck(1, 1, true, List.of()),
                            new ServerMessage.Finished(null))),
            new Parser(
                    bytes -> SessionCodec.decodeServer(new Frame(false, bytes)),
                    SessionException.class,
                    fromServer(
                            new ServerMessage.OutputBytes(2, 0, CURSOR, new byte[] {1}),
                            new ServerMessage.OutputBinary(2, 0, CURSOR, new byte[0], null))),
            new Parser(ParserFuzzer::store, SessionException.class, List.of(TAGGED)),
            new Parser(
                    bytes -> Tagged.fromPlain(SAMPLE.graph(), bytes, 0, bytes.length, null),
                    TaggedException.class,
                    List.of(PLAIN)),
            new Parser(
                    bytes -> PlainJson.decode(SAMPLE, bytes, 0, bytes.length),
                    InvalidValueException.class,
                    List.of(PLAIN)),
            new Parser(GraphJson::read, TaggedException.class, List.of(GraphJson.write(SAMPLE.graph()))),
            new Parser(
                    bytes -> TOKENS.readSession(new String(bytes, UTF_8), "admin"),
                    SessionException.class,
                    List.of(TOKEN.getBytes(UTF_8))),
            new Parser(
                    bytes -> TOKENS.readCursor(new String(bytes, UTF_8), SESSION),
                    SessionException.class,
                    List.of(CURSOR.getBytes(UTF_8))),
            new Parser(
                    bytes -> AgentName.parse(new String(bytes, UTF_8)),
                    IllegalArgumentException.class,
                    List.of(("app/env/Type(\"a,b\", [1, {\"c\": 2}], word)[" + ATTEMPT + "]").getBytes(UTF_8))));

    private ParserFuzzer() {}

    private static List<byte[]> fromClient(ClientMessage... messages) {
        return Arrays.stream(messages)
                .map(message -> SessionCodec.encode(message).bytes())
                .toList();
    }

    private static List<byte[]> fromServer(ServerMessage... messages) {
        return Arrays.stream(messages)
                .map(message -> SessionCodec.encode(message).bytes())
                .toList();
    }

    /** What the server does with a value. One that it takes, it must be able to send. */
    private static void store(byte[] tagged) {
        byte[] plain = SessionValues.checked(() -> Tagged.toPlain(SAMPLE.graph(), tagged, null));
        SessionValues.checked(() -> PlainJson.decode(SAMPLE, plain, 0, plain.length));
        Tagged.fromPlain(SAMPLE.graph(), plain, 0, plain.length, null);
    }

    /** Returns an input for each seed, having checked that its parser takes it. */
    static List<byte[]> corpus() {
        List<byte[]> inputs = new ArrayList<>();
        for (int index = 0; index < PARSERS.size(); index++) {
            for (byte[] seed : PARSERS.get(index).seeds()) {
                PARSERS.get(index).parse().accept(seed);
                inputs.add(ByteBuffer.allocate(1 + seed.length)
                        .put((byte) index)
                        .put(seed)
                        .array());
            }
        }
        return inputs;
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > 0) {
            Parser parser = PARSERS.get(Math.floorMod(input[0], PARSERS.size()));
            try {
                parser.parse().accept(Arrays.copyOfRange(input, 1, input.length));
            } catch (RuntimeException e) {
                if (e.getClass() != parser.refusal() || e.getMessage().isBlank()) {
                    throw e;
                }
            }
        }
    }
}
