package dev.weir.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Owner;
import dev.weir.engine.plain.PlainAddress;
import dev.weir.engine.plain.PlainIndex;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamReader;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.Page;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists the plain streams, and shows a stretch of any stream, whoever owns it. */
public final class StreamViewRoute extends AdminRoute {
    private static final int PAGE_STREAMS = 50;
    private static final int PAGE_BYTES = 64 << 10;
    private static final int ITEMS_MAX = 500;
    private static final int ITEM_BYTES_MAX = 4096;
    private static final int BYTES_MAX = 4096;
    private static final long WAIT_SECONDS = 15;

    private final Engine engine;

    public StreamViewRoute(Engine engine, ApiAccess access, Exchanges exchanges) {
        super(
                "/v1/plain-streams(/items)?|/v1/agents/" + ID + "/calls/" + NUMBER + "/streams/[0-9]{1,9}/items",
                access,
                exchanges);
        this.engine = engine;
    }

    @Override
    protected void serve(Exchange exchange) {
        exchange.requireMethod("GET");
        if (!exchange.path().endsWith("/items")) {
            Owner after = text(exchange, "after").map(AdminRoute::ownerOf).orElse(null);
            String search = text(exchange, "search").orElse("").toLowerCase(Locale.ROOT);
            answer(exchange, _ -> list(after, search));
            return;
        }
        Optional<Long> position = number(exchange, "from");
        Optional<Offset> offset = text(exchange, "offset").map(Offset::parse);
        boolean waits = flag(exchange, "wait");
        Supplier<CompletableFuture<StreamReader>> opener = opener(exchange);
        answer(exchange, _ -> {
            try (StreamReader reader = opener.get().join()) {
                Optional<Long> from = offset.map(reader::positionOf).or(() -> position);
                if (waits && from.isPresent()) {
                    reader.awaitBeyond(from.get())
                            .completeOnTimeout(StreamHead.EMPTY, WAIT_SECONDS, TimeUnit.SECONDS)
                            .join();
                }
                return stretch(reader, from);
            }
        });
    }

    /** The result blocks. */
    private Supplier<CompletableFuture<StreamReader>> opener(Exchange exchange) {
        if (exchange.path().startsWith("/v1/plain-streams")) {
            PlainAddress address = PlainAddress.of(text(exchange, "path").orElse(""));
            return () -> engine.streams().open(address);
        }
        Owner owner = ownerOf(segment(exchange, 2));
        StreamRef ref = new StreamRef(Long.parseLong(segment(exchange, 4)), Integer.parseInt(segment(exchange, 6)));
        return () -> {
            var _ = AgentRoute.existing(engine, owner);
            return engine.channels().open(new StreamId(owner, ref), false);
        };
    }

    /** Without a position, this is the stream's last stretch. */
    private JsonObject stretch(StreamReader reader, Optional<Long> wanted) {
        StreamHead head = reader.head();
        boolean bytes = head.tail() > head.first() && !head.deleted() && !head.holdsJson(engine.store(), reader.id());
        int positionsMax = bytes ? BYTES_MAX : ITEMS_MAX;
        long from = wanted.orElse(Math.max(0, head.tail() - positionsMax));
        JsonObject json = JsonObject.of("from", from, "length", head.tail());
        // What comes after an empty stream could be of either kind.
        Page page = head.tail() == 0 && !head.deleted()
                ? new Page(0, 0, new byte[] {'[', ']'}, true, head.ending(), head.runs())
                : engine.channels()
                        .watch(reader.id(), bytes, typed -> typed.read(from, PAGE_BYTES))
                        .join();
        int count = (int) Math.min(page.to() - page.from(), positionsMax);
        if (bytes) {
            json.put("bytes", Base64.getEncoder().encodeToString(Arrays.copyOf(page.body(), count)));
        } else {
            Messages items = JsonBatch.splitPage(page.body());
            json.put(
                    "items",
                    IntStream.range(0, count).mapToObj(i -> item(items, i)).toList());
        }
        long to = page.from() + count;
        return AgentViews.withEnding(
                json.put("to", to)
                        .put("offset", page.runs().offsetAt(to).text())
                        .put("length", Math.max(to, head.tail())),
                to == page.to() ? page.ending() : null);
    }

    /** An item goes as the text of its JSON, so that a page neither rounds its numbers nor has to take all of it. */
    private static JsonObject item(Messages items, int index) {
        int length = items.length(index);
        JsonObject item = JsonObject.of(
                "json", new String(items.data(), items.start(index), Math.min(length, ITEM_BYTES_MAX), UTF_8));
        return length > ITEM_BYTES_MAX ? item.put("cutFrom", length) : item;
    }

    private JsonObject list(@Nullable Owner after, String search) {
        List<PlainIndex.Found> found = PlainIndex.page(
                engine.store(), after, path -> path.toLowerCase(Locale.ROOT).contains(search), PAGE_STREAMS + 1);
        JsonObject page = JsonObject.of(
                "streams",
                found.stream()
                        .limit(PAGE_STREAMS)
                        .map(stream -> AgentViews.withHead(
                                JsonObject.of("path", stream.path(), "contentType", stream.contentType()),
                                stream.head()))
                        .toList());
        return found.size() <= PAGE_STREAMS
                ? page
                : page.put("next", found.get(PAGE_STREAMS - 1).home().toString());
    }
}
