package dev.weir.api;

import dev.weir.api.internal.ByteSource;
import dev.weir.api.internal.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The sources behind {@link ByteStream}. */
final class ByteOperators {
    private ByteOperators() {}

    static ByteSource reading(byte[] bytes) {
        return new Blocks(Operators.iterating(List.of(ByteBuffer.wrap(bytes))));
    }

    static ByteSource reading(InputStream input) {
        return new ByteSource() {
            @Override
            public int read(byte[] buffer, int offset, int length) {
                try {
                    int count;
                    do {
                        count = input.read(buffer, offset, length);
                    } while (count == 0);
                    return count;
                } catch (IOException e) {
                    throw new StreamFailedException(e.toString(), e);
                }
            }

            @Override
            public void close() {
                try {
                    input.close();
                } catch (IOException e) {
                    throw new StreamFailedException(e.toString(), e);
                }
            }
        };
    }

    static ByteSource producing(Producer<ByteEmitter> producer) {
        // The producer stands still until its block is read to the end, so its array needs no copy.
        return new Blocks(new ProducerSource<ByteBuffer>(
                out -> producer.produce((bytes, offset, length) -> out.emit(ByteBuffer.wrap(bytes, offset, length)))));
    }

    /** Passes single bytes on at once: waiting to fill a block would hold them back from live readers. */
    static ByteSource packing(Source<UByte> items) {
        return new Blocks(Operators.mapping(items, item -> ByteBuffer.wrap(new byte[] {(byte) item.value()})));
    }

    static ByteSource mapping(ByteSource upstream, IntUnaryOperator function) {
        return new ByteSource() {
            private @Nullable RuntimeException failure;

            @Override
            public Source<?> upstream(Inspector inspector) {
                inspector.function(function);
                return upstream;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                if (failure != null) {
                    throw failure;
                }
                int count = upstream.read(buffer, offset, length);
                int i = offset;
                try {
                    for (; i < offset + count; i++) {
                        buffer[i] = (byte) function.applyAsInt(buffer[i] & 0xff);
                    }
                    return count;
                } catch (RuntimeException e) {
                    // The bytes before the failing one go out first, wherever the block happened to start.
                    failure = e;
                    if (i == offset) {
                        throw e;
                    }
                    return i - offset;
                }
            }

            @Override
            public void close() {
                upstream.close();
            }
        };
    }

    static ByteSource limiting(ByteSource upstream, long limit) {
        return new ByteSource() {
            private long left = limit;

            @Override
            public Source<?> upstream(Inspector inspector) {
                inspector.obstacle(Operators.LIMIT_COUNTS);
                return upstream;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                int count = left == 0 ? -1 : upstream.read(buffer, offset, (int) Math.min(length, left));
                if (count > 0) {
                    left -= count;
                }
                if (left == 0) {
                    upstream.close();
                }
                return count;
            }

            @Override
            public void close() {
                upstream.close();
            }
        };
    }

    static InputStream asInputStream(ByteSource source) {
        return new InputStream() {
            private boolean closed;

            @Override
            public int read() throws IOException {
                requireOpen();
                UByte next = source.next();
                return next == null ? -1 : next.value();
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                Objects.checkFromIndexSize(offset, length, buffer.length);
                requireOpen();
                return length == 0 ? 0 : source.read(buffer, offset, length);
            }

            @Override
            public void close() {
                closed = true;
                source.close();
            }

            private void requireOpen() throws IOException {
                if (closed) {
                    throw new IOException("This stream was closed, so it cannot be read.");
                }
            }
        };
    }

    /** Bytes that arrive as a sequence of blocks. */
    private static final class Blocks extends ByteSource {
        private final Source<ByteBuffer> blocks;
        private ByteBuffer current = ByteBuffer.allocate(0);

        Blocks(Source<ByteBuffer> blocks) {
            this.blocks = blocks;
        }

        @Override
        public Source<?> upstream(Inspector inspector) {
            return blocks;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            while (!current.hasRemaining()) {
                ByteBuffer next = blocks.next();
                if (next == null) {
                    return -1;
                }
                current = next;
            }
            int count = Math.min(length, current.remaining());
            current.get(buffer, offset, count);
            return count;
        }

        @Override
        @SuppressWarnings("ByteBufferBackingArray") // Every block wraps a whole array.
        public void transferTo(ByteEmitter out) {
            Emitter<ByteBuffer> unwrap = block -> {
                if (block.hasRemaining()) {
                    out.emit(block.array(), block.position(), block.remaining());
                }
            };
            unwrap.emit(current);
            blocks.drainTo(unwrap);
        }

        @Override
        public void close() {
            blocks.close();
        }
    }
}
