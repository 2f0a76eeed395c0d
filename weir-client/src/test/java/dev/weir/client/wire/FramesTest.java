package dev.weir.client.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.protocol.session.Frame;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramesTest {
    private static final int[] SIZES = {0, 1, 7, 125, 126, 65_521, 65_535, 65_536, 200_003};

    /** A server's frames differ from a client's only by the mask, which this takes off byte by byte. */
    private static byte[] unmasked(byte[] written) {
        ByteBuffer in = ByteBuffer.wrap(written);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        while (in.hasRemaining()) {
            out.write(in.get());
            int second = in.get() & 0xff;
            assertThat(second).isGreaterThanOrEqualTo(0x80);
            out.write(second - 0x80);
            byte[] extended = new byte[second == 0xfe ? 2 : second == 0xff ? 8 : 0];
            byte[] mask = new byte[4];
            in.get(extended).get(mask);
            out.writeBytes(extended);
            int length = extended.length == 0 ? second - 0x80 : new BigInteger(1, extended).intValueExact();
            for (int i = 0; i < length; i++) {
                out.write(in.get() ^ mask[i % 4]);
            }
        }
        return out.toByteArray();
    }

    @Property(seed = "1", tries = 40)
    void framesSurviveAnyCutsAndTimeouts(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        FrameWriter writer = new FrameWriter(written);
        List<Frame> sent = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            byte[] payload = new byte[SIZES[random.nextInt(SIZES.length)]];
            random.nextBytes(payload);
            sent.add(new Frame(random.nextBoolean(), payload));
            writer.add(sent.get(i).text() ? FrameWriter.TEXT : FrameWriter.BINARY, payload);
            writer.add(FrameWriter.PING, new byte[] {(byte) i});
        }
        writer.flush();

        List<Byte> pings = new ArrayList<>();
        FrameReader reader =
                new FrameReader(choppy(unmasked(written.toByteArray()), random), ping -> pings.add(ping[0]));
        for (Frame expected : sent) {
            Frame frame = next(reader);
            assertThat(frame.text()).isEqualTo(expected.text());
            assertThat(Arrays.equals(frame.bytes(), expected.bytes())).isTrue();
        }
        assertThatThrownBy(() -> next(reader)).isInstanceOf(SocketClosedException.class);
        assertThat(pings).hasSize(12).isSorted();
    }

    @ParameterizedTest
    @ValueSource(strings = {"c100", "818000000000", "8300", "8000", "01008100", "827f8000000000000000"})
    void framesThatBreakTheRulesAreRefused(String hex) {
        FrameReader reader =
                new FrameReader(new ByteArrayInputStream(HexFormat.of().parseHex(hex)), ping -> {});
        assertThatThrownBy(() -> next(reader)).isInstanceOf(ProtocolException.class);
    }

    private static Frame next(FrameReader reader) throws IOException {
        Frame frame;
        while ((frame = reader.poll()) == null) {
            try {
                reader.fill();
            } catch (SocketTimeoutException e) {
                // The reader has to be as it was.
            }
        }
        return frame;
    }

    private static InputStream choppy(byte[] bytes, Random random) {
        return new FilterInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (random.nextInt(4) == 0) {
                    throw new SocketTimeoutException();
                }
                return super.read(
                        into, offset, Math.min(length, 1 + random.nextInt(random.nextBoolean() ? 9 : 90_000)));
            }
        };
    }
}
