package dev.weir.server.admin;

import dev.weir.engine.Engine;
import dev.weir.engine.access.Opening;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.inspect.AgentView;
import dev.weir.engine.node.AgentIndex;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.ForkRequest;
import dev.weir.engine.session.SessionName;
import dev.weir.engine.session.SlotAddress;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.Appended;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Parameters;
import dev.weir.schema.agent.Slot;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.api.ApiCaller;
import dev.weir.server.api.Members;
import dev.weir.server.http.Bodies;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Starts calls from plain JSON, and appends to and forks the sessions that have URLs, in their owners' names. */
public final class PlaygroundRoute extends AdminRoute {
    private static final String START = "/v1/playground";
    private static final int BODY_BYTES_MAX = 1 << 20;

    private final Engine engine;
    private final Catalog catalog;

    public PlaygroundRoute(Engine engine, Catalog catalog, ApiAccess access, Exchanges exchanges) {
        super(
                START + "|/v1/agents/" + ID + "/calls/" + NUMBER + "/streams/[0-9]{1,9}/(append|fork)",
                access,
                exchanges);
        this.engine = engine;
        this.catalog = catalog;
    }

    @Override
    protected void serve(Exchange exchange) {
        exchange.requireMethod("POST");
        String freshName =
                exchange.draw(() -> "console-" + UUID.randomUUID().toString().substring(0, 8));
        boolean close = flag(exchange, "close");
        Optional<Long> at = number(exchange, "at");
        exchange.readBody(
                BODY_BYTES_MAX,
                () -> answer(exchange, _ -> {
                    if (exchange.path().equals(START)) {
                        return start(
                                Members.of(exchange.body(), "The body", List.of("type", "id", "method", "arguments")),
                                freshName);
                    }
                    SlotAddress slot = slotAt(
                            ownerOf(segment(exchange, 2)),
                            Long.parseLong(segment(exchange, 4)),
                            Integer.parseInt(segment(exchange, 6)));
                    return exchange.path().endsWith("/append")
                            ? append(slot, exchange.body(), close)
                            : fork(slot, at.orElse(null), freshName);
                }));
    }

    private JsonObject start(Members request, String name) {
        AgentType type = deployed(catalog.current(request.text("type")));
        MethodSchema method = methodOf(type, request.text("method"));
        if (method.hasNestedStreams()) {
            throw invalid(method.name() + " has streams inside its values. Call it with a generated client.");
        }
        AgentId agent = new AgentId(type, type.schema().id().decode(request.json("id")));
        byte[] arguments = arguments(method.parameters(), request.json("arguments"));
        String principal = ApiCaller.ADMIN.principal();
        if (!method.hasStreams()) {
            Calls.Accepted call = engine.calls()
                    .accept(new Call(agent, method, arguments, new Call.Once(name, principal, true)))
                    .join();
            return JsonObject.of("id", call.owner().toString(), "call", call.invocation());
        }
        SessionName session = new SessionName(agent, method, name, null, principal);
        engine.sessions().ensure(session, arguments, null, null).join();
        return located(session);
    }

    /** The request has no members for the parameters that are streams. */
    private static byte[] arguments(Parameters parameters, byte[] json) {
        List<String> names = parameters.list().stream()
                .filter(parameter -> parameter.streamElement() == null)
                .map(Parameters.Parameter::name)
                .toList();
        Iterator<Object> given =
                Arrays.asList(parameters.only(names).decodeFinite(json)).iterator();
        @Nullable Object[] values = new Object[parameters.list().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = parameters.list().get(i).streamElement() == null ? given.next() : null;
        }
        return parameters.encode(values);
    }

    private JsonObject located(SessionName session) {
        return JsonObject.of(
                "id",
                session.owner().toString(),
                "call",
                engine.sessions().describe(session, false).join().call());
    }

    private SlotAddress slotAt(Owner owner, long call, int index) {
        AgentView stored = new AgentView(engine.store(), owner);
        AgentView.Named named = stored.sessionOf(call);
        if (named == null) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "Call " + call + " is no session with URLs. Only the client that started it can write it.");
        }
        AgentIndex.Found origin = AgentRoute.existing(engine, stored.origin());
        AgentType type =
                deployed(catalog.at(origin.record().type(), named.record().revision()));
        MethodSchema method = methodOf(type, named.method());
        Slot slot = method.slots().stream()
                .filter(each -> each.index() == index)
                .findAny()
                .orElseThrow(() -> invalid(method.name() + " has no slot " + index + "."));
        Lineage lineage = stored.lineage();
        SessionName name = new SessionName(
                AgentId.of(type, origin.record(), origin.owner()),
                method,
                named.id(),
                lineage == null ? null : lineage.fork(),
                named.record().principal());
        return new SlotAddress(
                name,
                slot,
                slot.kind() != Slot.Kind.VALUE && slot.element().isByte() ? MediaTypes.BYTES : MediaTypes.JSON);
    }

    private JsonObject append(SlotAddress address, byte[] body, boolean close) {
        if (address.slot().kind() != Slot.Kind.INPUT) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "Only the agent writes this stream. Append to an input.");
        }
        Append.Content content = Bodies.ofAppend(
                body, address.contentType(), close, address.slot().element());
        Appended appended = engine.streams()
                .append(address, new Append(content, close, null, null, Integer.MAX_VALUE))
                .join();
        if (appended.outcome() == Appended.Outcome.STREAM_ENDED) {
            throw new Refusal(Refusal.Reason.CONFLICT, "The stream has ended. Fork it, or start a new session.");
        }
        return JsonObject.of("length", appended.tail());
    }

    private JsonObject fork(SlotAddress source, @Nullable Long at, String name) {
        SlotAddress target = new SlotAddress(source.session().inFork(name), source.slot(), source.contentType());
        engine.forks()
                .ensure(new ForkRequest(
                        target,
                        source.session().fork(),
                        "",
                        new ForkPoint(at, 0),
                        new Opening(null, false, null),
                        ForkRequest.Reach.ALL_CALLS))
                .join();
        return located(target.session());
    }

    private static AgentType deployed(@Nullable AgentType type) {
        if (type == null) {
            throw new Refusal(Refusal.Reason.NOT_FOUND, "The agent's type is not deployed. Deploy it first.");
        }
        return type;
    }

    private static MethodSchema methodOf(AgentType type, String name) {
        return type.schema()
                .method(name)
                .orElseThrow(() -> new Refusal(
                        Refusal.Reason.NOT_FOUND, type.schema().name() + " has no such method. Reload the page."));
    }
}
