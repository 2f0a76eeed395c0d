package dev.weir.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.node.AgentIndex;
import dev.weir.schema.agent.AgentIds;
import dev.weir.schema.agent.AgentName;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.AgentNames;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the stored agents a page at a time, or finds one by its name. */
public final class AgentsRoute extends AdminRoute {
    private static final long PAGE_AGENTS_MAX = 500;

    private final AgentIndex agentIndex;
    private final Catalog catalog;
    private final AgentViews views;

    public AgentsRoute(Engine engine, Catalog catalog, ApiAccess access, Exchanges exchanges) {
        super("/v1/agents", access, exchanges);
        this.agentIndex = engine.agentIndex();
        this.catalog = catalog;
        this.views = new AgentViews(engine, catalog);
    }

    @Override
    protected void serve(Exchange exchange) {
        exchange.requireMethod("GET");
        Optional<String> name = text(exchange, "name");
        if (name.isPresent()) {
            Optional<String> values = text(exchange, "values");
            answer(
                    exchange,
                    _ -> JsonObject.of(
                            "agents",
                            views.summaries(values.map(json -> withValues(name.get(), json))
                                    .orElseGet(() -> named(name.get())))));
            return;
        }
        Predicate<AgentRecord> wanted = filter(exchange);
        Owner after = text(exchange, "after").map(AdminRoute::ownerOf).orElse(null);
        int count = Math.clamp(number(exchange, "limit").orElse(PAGE_AGENTS_MAX), 1, (int) PAGE_AGENTS_MAX);
        boolean paused = flag(exchange, "paused");
        answer(
                exchange,
                _ -> page(
                        paused ? paused(after, wanted, count + 1) : agentIndex.page(after, wanted, count + 1), count));
    }

    private static Predicate<AgentRecord> filter(Exchange exchange) {
        Pattern type = Pattern.compile(Stream.of("application", "environment", "type")
                .map(name -> text(exchange, name).map(Pattern::quote).orElse("[^/]+"))
                .collect(Collectors.joining("/")));
        String search = text(exchange, "search").orElse("").toLowerCase(Locale.ROOT);
        return record -> type.matcher(record.type()).matches()
                && record.name().toLowerCase(Locale.ROOT).contains(search);
    }

    /** Takes id values as plain JSON, in the place of those that the name has. */
    private List<AgentIndex.Found> withValues(String name, String values) {
        AgentName parts;
        try {
            parts = AgentName.parse(name);
        } catch (IllegalArgumentException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
        AgentType type = catalog.current(parts.application() + "/" + parts.environment() + "/" + parts.type());
        return type == null
                ? named(name)
                : storedAs(AgentIds.withPhantom(
                        type.agentName(type.schema().id().decode(values.getBytes(UTF_8))), parts.phantom()));
    }

    /** Takes a name as the list shows it, or as the REST API spells it. */
    private List<AgentIndex.Found> named(String name) {
        List<AgentIndex.Found> found = storedAs(name);
        if (!found.isEmpty() && found.getFirst().record().name().equals(name)) {
            return found;
        }
        AgentType type = catalog.current(name.split("\\(", 2)[0]);
        String stored = type == null || AgentNames.hasCaseLikeAPosition(type)
                ? null
                : AgentNames.stored(type, name.substring(type.qualify("").length()));
        found = stored == null ? List.of() : storedAs(stored);
        if (!found.isEmpty()) {
            return found;
        }
        // The fork of a session is stored under no name, and the sessions of two methods may give their forks the same.
        // Without its type, an agent with a positional name cannot be found by the one that it shows either.
        return type == null || name.contains(" fork ")
                ? agentIndex.page(
                        null,
                        record ->
                                name.startsWith(record.type()) && record.name().equals(name),
                        2)
                : List.of();
    }

    private List<AgentIndex.Found> storedAs(String name) {
        AgentIndex.Found found = agentIndex.find(Owner.named(name));
        return found == null ? List.of() : List.of(found);
    }

    private List<AgentIndex.Found> paused(@Nullable Owner after, Predicate<AgentRecord> wanted, int count) {
        return agentIndex.paused().stream()
                .filter(agent -> after == null || agent.owner().toString().compareTo(after.toString()) > 0)
                .filter(agent -> wanted.test(agent.record()))
                .limit(count)
                .toList();
    }

    private JsonObject page(List<AgentIndex.Found> found, int count) {
        JsonObject page = JsonObject.of(
                "agents", views.summaries(found.stream().limit(count).toList()));
        return found.size() <= count
                ? page
                : page.put("next", found.get(count - 1).owner().toString());
    }
}
