package dev.weir.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.internal.Sources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ByteStreamTest {
    enum Origin {
        ARRAY,
        PRODUCER,
        ITEMS
    }

    enum Reader {
        BLOCKS,
        ARRAY,
        INPUT_STREAM,
        ITEMS
    }

    private final List<String> log = new ArrayList<>();

    @Property(seed = "7303", tries = 500)
    void everyWayToMakeAndReadBytesAgrees(
            @ForAll @Size(max = 80) byte[] bytes,
            @ForAll Origin origin,
            @ForAll @IntRange(min = 1, max = 20) int emitSize,
            @ForAll boolean inverted,
            @ForAll boolean limited,
            @ForAll @IntRange(max = 90) int limit,
            @ForAll @IntRange(min = 1, max = 20) int readSize,
            @ForAll Reader reader)
            throws IOException {
        ByteStream stream = make(origin, bytes, emitSize);
        byte[] expected = Arrays.copyOf(bytes, limited ? Math.min(limit, bytes.length) : bytes.length);
        if (inverted) {
            stream = stream.mapBytes(b -> ~b);
            for (int i = 0; i < expected.length; i++) {
                expected[i] = (byte) ~expected[i];
            }
        }
        if (limited) {
            stream = stream.limit(limit);
        }

        // The first read leaves part of a block behind, which the next reader must not lose.
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        boolean more = readOnce(stream, readSize, all);
        switch (reader) {
            case BLOCKS -> {
                while (more) {
                    more = readOnce(stream, readSize, all);
                }
            }
            case ARRAY -> all.writeBytes(stream.toByteArray());
            case INPUT_STREAM -> stream.toInputStream().transferTo(all);
            case ITEMS -> stream.forEach(b -> all.write(b.value()));
        }
        assertThat(all.toByteArray()).isEqualTo(expected);
    }

    private static ByteStream make(Origin origin, byte[] bytes, int emitSize) {
        return switch (origin) {
            case ARRAY -> ByteStream.ofBytes(bytes);
            case ITEMS -> ByteStream.wrap(new Counting(bytes.length).stream().map(i -> UByte.of(bytes[i] & 0xff)));
            case PRODUCER ->
                ByteStream.produceBytes(out -> {
                    byte[] reused = new byte[emitSize + 1];
                    for (int at = 0; at < bytes.length; at += emitSize) {
                        int count = Math.min(emitSize, bytes.length - at);
                        System.arraycopy(bytes, at, reused, 1, count);
                        out.emit(reused, 1, count);
                        out.emit(reused, 0, 0);
                    }
                });
        };
    }

    private static boolean readOnce(ByteStream stream, int size, ByteArrayOutputStream into) {
        byte[] buffer = new byte[size + 2];
        int count = stream.read(buffer, 1, size);
        assertThat(count).isNotZero();
        into.write(buffer, 1, Math.max(count, 0));
        assertThat(new byte[] {buffer[0], buffer[size + 1]}).containsOnly(0);
        return count > 0;
    }

    private ByteStream endless() {
        return ByteStream.produceBytes(out -> {
            try {
                while (true) {
                    log.add("emit");
                    out.emit(new byte[] {1, 2, (byte) 200});
                }
            } finally {
                log.add("unwound");
            }
        });
    }

    @Test
    void aReadTakesWhatIsThereWithoutWaitingForMore() {
        try (ByteStream stream = endless().mapBytes(b -> b / 2)) {
            byte[] buffer = new byte[8];
            assertThat(stream.read(buffer, 0, 0)).isZero();
            assertThat(log).isEmpty();

            assertThat(stream.read(buffer)).isEqualTo(3);
            assertThat(buffer).startsWith(0, 1, 100, 0);
        }
        assertThat(log).containsExactly("emit", "unwound");
    }

    @Test
    void aLimitedStreamStillMovesInBulk() {
        List<Integer> sizes = new ArrayList<>();
        ByteStream.wrap(endless().limit(5)).transferTo((bytes, offset, length) -> sizes.add(length));

        assertThat(sizes).containsExactly(3, 2);
        assertThat(log).containsExactly("emit", "emit", "unwound");
        assertThatIllegalArgumentException().isThrownBy(() -> endless().limit(-1));
    }

    @Test
    void theArrayIsCopied() {
        byte[] bytes = {1};
        ByteStream stream = ByteStream.ofBytes(bytes);
        bytes[0] = 2;

        assertThat(stream.toByteArray()).containsExactly(1);
    }

    @Test
    void aStreamThatWasHandedOverRefusesEveryOtherReader() {
        List<Consumer<ByteStream>> handOvers = List.of(
                ByteStream::toByteArray,
                ByteStream::toInputStream,
                ByteStream::wrap,
                stream -> stream.limit(1),
                stream -> stream.mapBytes(b -> b),
                stream -> stream.map(b -> b));
        for (Consumer<ByteStream> first : handOvers) {
            ByteStream stream = ByteStream.ofBytes(new byte[3]);
            first.accept(stream);

            assertThatIllegalStateException().isThrownBy(() -> stream.read(new byte[1]));
            for (Consumer<ByteStream> second : handOvers) {
                assertThatIllegalStateException().isThrownBy(() -> second.accept(stream));
            }
        }
    }

    @Test
    void aRangeOutsideTheArrayIsRefusedAndLosesNothing() {
        ByteStream stream = ByteStream.ofBytes(new byte[] {7});

        assertThatIndexOutOfBoundsException().isThrownBy(() -> stream.read(new byte[2], 1, 2));
        assertThat(stream.toByteArray()).containsExactly(7);
        assertThatIndexOutOfBoundsException()
                .isThrownBy(ByteStream.produceBytes(out -> out.emit(new byte[2], 1, 2))::toByteArray);
    }

    @ParameterizedTest
    @EnumSource
    void aProducersBytesComeBeforeItsFailure(Mode mode) {
        ByteStream stream = ByteStream.produceBytes(out -> {
            out.emit(new byte[] {1, 2});
            throw new IOException("no disk");
        });
        List<UByte> seen = new ArrayList<>();

        assertThatThrownBy(() -> mode.read(stream, seen)).isInstanceOf(StreamFailedException.class);
        assertThat(seen).containsExactly(UByte.of(1), UByte.of(2));
    }

    @Test
    void whatAFailingFunctionLetsThroughDoesNotDependOnBlockBorders() {
        for (int emitSize = 1; emitSize <= 4; emitSize++) {
            ByteStream stream =
                    make(Origin.PRODUCER, new byte[] {1, 2, 0, 3}, emitSize).mapBytes(b -> 6 / b);
            ByteArrayOutputStream seen = new ByteArrayOutputStream();

            assertThatThrownBy(() -> stream.transferTo(seen::write)).isInstanceOf(ArithmeticException.class);
            assertThat(seen.toByteArray()).containsExactly(6, 3);
        }
    }

    @Test
    void closingTheInputStreamCancelsTheProducerAndEndsReading() throws IOException {
        InputStream in = endless().toInputStream();
        assertThat(in.readNBytes(2)).containsExactly(1, 2);
        assertThat(in.read()).isEqualTo(200);
        assertThat(in.read()).isEqualTo(1);
        in.close();

        assertThat(log).containsExactly("emit", "emit", "unwound");
        assertThatIOException().isThrownBy(in::read).withMessageContaining("closed");
        assertThatIOException().isThrownBy(in::readAllBytes).withMessageContaining("closed");
    }

    @Test
    void theRuntimeGetsAByteStreamForASourceOfBytes() {
        AgentStream<?> bytes = Sources.stream(ByteOperators.reading(new byte[] {4}));

        assertThat(((ByteStream) bytes).toByteArray()).containsExactly(4);
        assertThat(Sources.stream(new Counting(2)).toList()).isEqualTo(List.of(0, 1));
    }

    @Test
    void anUnsignedByteHoldsZeroTo255() {
        assertThat(UByte.of(255)).isGreaterThan(UByte.of(0)).hasToString("255");
        assertThatIllegalArgumentException().isThrownBy(() -> UByte.of(256));
        assertThatIllegalArgumentException().isThrownBy(() -> UByte.of(-1));
    }
}
