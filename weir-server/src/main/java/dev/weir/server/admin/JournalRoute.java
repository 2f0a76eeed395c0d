package dev.weir.server.admin;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Owner;
import dev.weir.engine.inspect.Timeline;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import dev.weir.store.Store;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Tells a stretch of an agent's journal: that {@code from} a page on, or else that {@code before} a page or its end. */
public final class JournalRoute extends AdminRoute {
    private static final int PAGES_MAX = 1000;
    private static final long PAGES_DEFAULT = 100;

    private final Engine engine;

    public JournalRoute(Engine engine, ApiAccess access, Exchanges exchanges) {
        super("/v1/agents/" + ID + "/journal", access, exchanges);
        this.engine = engine;
    }

    @Override
    protected void serve(Exchange exchange) {
        exchange.requireMethod("GET");
        Owner owner = ownerOf(segment(exchange, 2));
        Optional<Long> from = number(exchange, "from");
        long before = number(exchange, "before").orElse(Long.MAX_VALUE);
        int count = Math.clamp(number(exchange, "limit").orElse(PAGES_DEFAULT), 1, PAGES_MAX);
        answer(exchange, _ -> {
            var _ = AgentRoute.existing(engine, owner);
            Store store = engine.store();
            long end = JournalPage.end(store, owner);
            long first = JournalPage.read(store, owner, 0, 1).stream()
                    .mapToLong(JournalPage::number)
                    .findAny()
                    .orElse(end);
            long limit = Math.min(before, end);
            long start = Math.max(first, from.orElse(limit - count));
            List<JournalPage> pages = JournalPage.read(store, owner, start, count).stream()
                    .filter(page -> page.number() < limit)
                    .toList();
            return JsonObject.of(
                    "first", first,
                    "end", end,
                    "from", start,
                    "next", pages.isEmpty() ? start : pages.getLast().number() + 1,
                    "entries",
                            pages.stream()
                                    .flatMap(page ->
                                            Timeline.of(page, ref -> StreamHead.load(store, new StreamId(owner, ref)))
                                                    .stream()
                                                    .map(line -> entry(page, line)))
                                    .toList());
        });
    }

    private static JsonObject entry(JournalPage page, Timeline.Line line) {
        JsonObject json = JsonObject.of(
                "page",
                page.number(),
                "at",
                Instant.ofEpochMilli(page.atMillis()).toString(),
                "kind",
                line.kind(),
                "text",
                line.text());
        AgentViews.putIfAny(json, "detail", line.detail());
        return json;
    }
}
