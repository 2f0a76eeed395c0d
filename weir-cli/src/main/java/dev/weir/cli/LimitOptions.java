package dev.weir.cli;

import dev.weir.server.ServerSettings;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that change a node's limits. One that is not given leaves the server's default. */
final class LimitOptions {
    @Option(
            names = "--stall-timeout",
            paramLabel = "TIME",
            description = "How long a client may stall before it is cut off. Default: 60s")
    private @Nullable Duration stallTimeout;

    @Option(
            names = "--max-body-size",
            paramLabel = "SIZE",
            converter = BodySize.class,
            description = "The largest request body, up to 16MiB. Default: 16MiB")
    private @Nullable Integer bodySize;

    @Option(
            names = "--max-stream-size",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The largest stream. Default: 64GiB")
    private @Nullable Long streamSize;

    @Option(
            names = "--max-readers",
            paramLabel = "N",
            converter = CountConverter.class,
            description = "The most live readers of the node. Default: 50000, or fewer in a small heap")
    private @Nullable Integer readers;

    @Option(
            names = "--max-readers-per-stream",
            paramLabel = "N",
            converter = CountConverter.class,
            description = "The most live readers of one stream. Default: 10000")
    private @Nullable Integer readersPerStream;

    @Option(
            names = "--max-forks",
            paramLabel = "N",
            converter = CountConverter.class,
            description = "The most forks of one session or plain stream. Default: 1024")
    private @Nullable Integer forks;

    @Option(
            names = "--max-forks-per-second",
            paramLabel = "N",
            converter = CountConverter.class,
            description = "The most forks that the node makes in a second. Default: 200")
    private @Nullable Integer forksPerSecond;

    @Option(
            names = "--max-fork-history",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The most of a checkpoint and journal that one fork copies. Default: 64MiB")
    private @Nullable Long forkHistory;

    ServerSettings applyTo(ServerSettings settings) {
        Optional.ofNullable(stallTimeout).ifPresent(settings::stallTimeout);
        Optional.ofNullable(bodySize).ifPresent(settings::bodyBytesMax);
        Optional.ofNullable(streamSize).ifPresent(settings::streamBytesMax);
        Optional.ofNullable(readers).ifPresent(settings::readersMax);
        Optional.ofNullable(readersPerStream).ifPresent(settings::readersPerStreamMax);
        Optional.ofNullable(forks).ifPresent(settings::forksPerSourceMax);
        Optional.ofNullable(forksPerSecond).ifPresent(settings::forksPerSecondMax);
        Optional.ofNullable(forkHistory).ifPresent(settings::forkHistoryBytesMax);

        return settings;
    }

    /** A body is held in memory whole, and may be one item, which has the same limit. */
    static final class BodySize implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            long bytes = new SizeConverter().convert(text);
            if (bytes > 16 << 20) {
                throw new TypeConversionException("a body can be 16MiB at most. Send more in several appends.");
            }
            return (int) bytes;
        }
    }
}
