package dev.weir.server.admin;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Refusal;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import dev.weir.store.StoreException;
import io.vertx.core.json.JsonObject;

/** Tells whether the store is held, releases it, and rewrites its files. */
public final class StoreRoute extends AdminRoute {
    private final Engine engine;

    public StoreRoute(Engine engine, ApiAccess access, Exchanges exchanges) {
        super("/v1/store(/release|/purge)?", access, exchanges);
        this.engine = engine;
    }

    @Override
    protected void serve(Exchange exchange) {
        if (exchange.path().endsWith("/release")) {
            exchange.requireMethod("POST");
            answer(
                    exchange,
                    _ -> JsonObject.of(
                            "wasHeld", engine.storeRelease().release().join()));
        } else if (exchange.path().endsWith("/purge")) {
            exchange.requireMethod("POST");
            answer(exchange, _ -> {
                purge(engine, "The files are not rewritten.");
                return JsonObject.of("purged", true);
            });
        } else {
            exchange.requireMethod("GET");
            answer(exchange, _ -> JsonObject.of("held", engine.storeRelease().isHeld()));
        }
    }

    /** Blocks. A refusal starts with {@code outcome}. */
    static void purge(Engine engine, String outcome) {
        try {
            engine.store().purge();
        } catch (StoreException e) {
            throw new Refusal(Refusal.Reason.CONFLICT, outcome + " " + e.getMessage());
        }
    }
}
