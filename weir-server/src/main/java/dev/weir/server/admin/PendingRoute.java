package dev.weir.server.admin;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.inspect.PendingWork;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Locale;

/** Lists what the store will do with no further request, and cancels scheduled calls. */
public final class PendingRoute extends AdminRoute {
    private static final int ITEMS_MAX = 1000;
    private static final int OWNER_CHARS = 32;

    private final Engine engine;
    private final PendingWork pending;

    public PendingRoute(Engine engine, Catalog catalog, ApiAccess access, Exchanges exchanges) {
        super("/v1/store/pending(/" + ID + "[0-9a-f]+)?", access, exchanges);
        this.engine = engine;
        this.pending = new PendingWork(engine.store(), catalog);
    }

    @Override
    protected void serve(Exchange exchange) {
        if (exchange.path().endsWith("/pending")) {
            exchange.requireMethod("GET");
            answer(exchange, _ -> list());
        } else {
            exchange.requireMethod("DELETE");
            String id = segment(exchange, 3);
            answer(exchange, _ -> cancel(ownerOf(id.substring(0, OWNER_CHARS)), id.substring(OWNER_CHARS)));
        }
    }

    private JsonObject list() {
        PendingWork.Listing listing = pending.list(ITEMS_MAX);
        return JsonObject.of(
                "pending", listing.soonest().stream().map(PendingRoute::json).toList(), "total", listing.total());
    }

    private static JsonObject json(PendingWork.Item item) {
        JsonObject json = JsonObject.of(
                "kind",
                item.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                "agent",
                item.agent().toString(),
                "name",
                item.name());
        if (item.dueMillis() > 0) {
            json.put("due", Instant.ofEpochMilli(item.dueMillis()).toString());
        }
        return item.call() == null ? json : json.put("id", item.agent() + item.call());
    }

    private JsonObject cancel(Owner agent, String call) {
        engine.requireHere(agent);
        if (!pending.bookingOf(agent, call)
                .map(booking -> engine.schedule().cancel(booking).join())
                .orElse(false)) {
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    "There is no such scheduled call, or it has started. See 'weir pending'.");
        }
        return JsonObject.of("cancelled", true);
    }
}
