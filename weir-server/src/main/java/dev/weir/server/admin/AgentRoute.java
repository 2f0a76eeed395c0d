package dev.weir.server.admin;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.node.AgentIndex;
import dev.weir.engine.retention.Interventions;
import dev.weir.engine.session.Calls;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;

/** Shows, resumes and deletes one agent, and cancels its calls. */
public final class AgentRoute extends AdminRoute {
    private static final int PAGE_CALLS = 50;

    private final Engine engine;
    private final AgentViews views;

    public AgentRoute(Engine engine, Catalog catalog, ApiAccess access, Exchanges exchanges) {
        super("/v1/agents/" + ID + "(/resume|/calls/" + NUMBER + "/cancel)?", access, exchanges);
        this.engine = engine;
        this.views = new AgentViews(engine, catalog);
    }

    @Override
    protected void serve(Exchange exchange) {
        Owner owner = ownerOf(segment(exchange, 2));
        if (exchange.path().endsWith("/resume")) {
            exchange.requireMethod("POST");
            boolean accept = flag(exchange, "accept");
            answer(exchange, _ -> resume(owner, accept));
        } else if (exchange.path().endsWith("/cancel")) {
            exchange.requireMethod("POST");
            Calls.Accepted call = new Calls.Accepted(owner, Long.parseLong(segment(exchange, 4)));
            answer(
                    exchange,
                    _ -> JsonObject.of(
                            "call",
                            call.invocation(),
                            "was",
                            AgentViews.word(engine.interventions().cancel(call).join())));
        } else if (exchange.method().equals("DELETE")) {
            boolean purge = flag(exchange, "purge");
            answer(exchange, _ -> delete(owner, purge));
        } else {
            exchange.requireMethod("GET", "DELETE");
            long before = number(exchange, "before").orElse(Long.MAX_VALUE);
            Optional<Long> call = number(exchange, "call");
            boolean checkpoint = flag(exchange, "checkpoint");
            answer(
                    exchange,
                    _ -> call.isPresent()
                            ? views.detailsWithCall(existing(engine, owner), call.get())
                            : views.details(existing(engine, owner), before, PAGE_CALLS, checkpoint));
        }
    }

    /** Blocks. */
    static AgentIndex.Found existing(Engine engine, Owner owner) {
        AgentIndex.Found agent = engine.agentIndex().find(owner);
        if (agent == null) {
            throw Interventions.noSuchAgent();
        }
        return agent;
    }

    private JsonObject resume(Owner owner, boolean accept) {
        boolean wasPaused = existing(engine, owner).status().pause() != null;
        engine.interventions().resume(owner, accept).join();
        return views.summaries(List.of(existing(engine, owner))).getFirst().put("wasPaused", wasPaused);
    }

    private JsonObject delete(Owner owner, boolean purge) {
        engine.requireHere(owner);
        int agents = engine.eraser().delete(owner).join();
        if (purge) {
            StoreRoute.purge(engine, "The agent is deleted, but the files are not rewritten.");
        }
        return JsonObject.of("deleted", agents);
    }
}
