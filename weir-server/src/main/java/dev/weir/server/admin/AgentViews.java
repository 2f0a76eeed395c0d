package dev.weir.server.admin;

import dev.weir.engine.Engine;
import dev.weir.engine.agent.AgentStatus;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.inspect.AgentView;
import dev.weir.engine.inspect.CallSummary;
import dev.weir.engine.node.AgentIndex;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.upgrade.UpgradePlan;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.agent.Slot;
import dev.weir.server.deploy.Outlook;
import dev.weir.store.Store;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Agents and their calls as JSON. Its methods block. */
final class AgentViews {
    private static final int NESTED_STREAMS_MAX = 16;
    private static final int FORKS_MAX = 200;
    private static final int CALLS_SEARCHED_MAX = 10_000;

    private final Store store;
    private final Catalog catalog;
    private final Outlook outlook;
    private final AgentIndex agentIndex;

    AgentViews(Engine engine, Catalog catalog) {
        this.store = engine.store();
        this.catalog = catalog;
        this.agentIndex = engine.agentIndex();
        this.outlook = new Outlook(engine.agentIndex());
    }

    /** Says of each agent how it is, and why it is not on the current revision. */
    List<JsonObject> summaries(List<AgentIndex.Found> agents) {
        List<Optional<UpgradePlan>> plans = outlook.of(agents, catalog::current);
        return IntStream.range(0, agents.size())
                .mapToObj(i -> summary(agents.get(i), plans.get(i)))
                .toList();
    }

    private static JsonObject summary(AgentIndex.Found agent, Optional<UpgradePlan> plan) {
        JsonObject json = JsonObject.of(
                "id",
                agent.owner().toString(),
                "name",
                agent.record().name(),
                "revision",
                agent.revision(),
                "status",
                statusOf(agent.status()));
        putIfAny(json, "busy", agent.status().stall());
        putIfAny(json, "pause", agent.status().pause());
        plan.ifPresent(found -> {
            json.put("upgrade", Outlook.wordFor(found));
            putIfAny(json, "reason", found.reason());
        });
        return json;
    }

    private static String statusOf(AgentStatus status) {
        if (status.pause() != null) {
            return "paused";
        }
        return status.stall() != null ? "busy" : status.inMemory() ? "loaded" : "stored";
    }

    /** With {@code withObstacle}, it says what prevents a checkpoint, which can take as long as loading the agent. */
    JsonObject details(AgentIndex.Found agent, long before, int callsMax, boolean withObstacle) {
        AgentView stored = new AgentView(store, agent.owner());
        JsonObject json = details(agent, stored, stored.calls(before, callsMax));
        if (withObstacle) {
            agentIndex
                    .checkpointObstacle(agent)
                    .exceptionally(_ -> Optional.of("its journal could not be tried, so the cause is not known"))
                    .join()
                    .ifPresent(why -> json.put("noCheckpoint", why));
        }
        return json;
    }

    /** Lists that call alone, which may be on no page if many are open. Calls count from 1, so 0 reads no journal. */
    JsonObject detailsWithCall(AgentIndex.Found agent, long number) {
        AgentView stored = new AgentView(store, agent.owner());
        List<CallSummary> calls = number == 0
                ? List.of()
                : stored.calls(number + 1, CALLS_SEARCHED_MAX).calls().stream()
                        .filter(call -> call.number() == number)
                        .toList();
        return details(agent, stored, new AgentView.Listing(calls, 0));
    }

    private JsonObject details(AgentIndex.Found agent, AgentView stored, AgentView.Listing listing) {
        List<Owner> forks = stored.forks();
        Lineage lineage = stored.lineage();
        JsonObject json = summaries(List.of(agent))
                .getFirst()
                .put("type", agent.record().type())
                .put(
                        "calls",
                        listing.calls().stream()
                                .map(call -> call(agent.record(), stored, call))
                                .toList())
                .put(
                        "forks",
                        forks.stream()
                                .limit(FORKS_MAX)
                                .map(this::link)
                                .filter(Objects::nonNull)
                                .toList())
                .put("forkCount", forks.size());
        putIfAny(json, "forkOf", lineage == null ? null : link(lineage.source()));
        putIfAny(json, "earlier", listing.earlier() == 0 ? null : listing.earlier());
        return json;
    }

    private @Nullable JsonObject link(Owner owner) {
        AgentRecord record = new AgentView(store, owner).record();
        return record == null ? null : JsonObject.of("id", owner.toString(), "name", record.name());
    }

    private JsonObject call(AgentRecord agent, AgentView stored, CallSummary call) {
        JsonObject json = JsonObject.of("call", call.number(), "method", call.method(), "state", word(call.state()));
        putIfAny(
                json,
                "startedAt",
                call.startedMillis() == null
                        ? null
                        : Instant.ofEpochMilli(call.startedMillis()).toString());
        putIfAny(json, "session", call.session());
        putIfAny(json, "via", call.door() == CallSummary.Door.NONE ? null : word(call.door()));
        return json.put(
                "streams", call.state() == CallSummary.State.REMOVED ? List.of() : streams(agent, stored, call));
    }

    /** The code names the slots. Without it, and for nested streams, there are only numbers. */
    private List<JsonObject> streams(AgentRecord agent, AgentView stored, CallSummary call) {
        Map<Integer, Slot> slots = new HashMap<>();
        Optional.ofNullable(catalog.at(agent.type(), stored.revisionOf(call.number())))
                .flatMap(type -> type.schema().method(call.method()))
                .ifPresent(method -> method.slots().forEach(slot -> slots.put(slot.index(), slot)));
        Set<Integer> indexes = new TreeSet<>(slots.keySet());
        indexes.add(0);
        indexes.addAll(stored.storedStreams(call.number(), NESTED_STREAMS_MAX));
        return indexes.stream()
                .map(index -> {
                    Slot slot = slots.get(index);
                    JsonObject json = JsonObject.of(
                            "index",
                            index,
                            "name",
                            slot != null ? slot.name() : index == 0 ? "result" : "stream " + index,
                            "kind",
                            index == 0 ? "result" : index % 2 == 1 ? "input" : "output",
                            "slot",
                            slot != null,
                            "bytes",
                            slot != null && index != 0 && slot.element().isByte());
                    return withHead(json, stored.head(call.number(), index));
                })
                .toList();
    }

    static JsonObject withHead(JsonObject json, StreamHead head) {
        return withEnding(json.put("length", head.tail()), head.ending());
    }

    static JsonObject withEnding(JsonObject json, @Nullable Ending ending) {
        putIfAny(json, "ending", ending == null ? null : word(ending.kind()));
        putIfAny(json, "error", ending != null && ending.isFailure() ? ending.code() + ": " + ending.message() : null);
        return json;
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static void putIfAny(JsonObject json, String name, @Nullable Object value) {
        if (value != null) {
            json.put(name, value);
        }
    }
}
