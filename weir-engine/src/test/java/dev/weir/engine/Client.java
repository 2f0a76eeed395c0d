package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Owner;
import dev.weir.engine.inspect.AgentView;
import dev.weir.engine.retention.Interventions;
import dev.weir.engine.session.Calls;
import dev.weir.schema.agent.MethodSchema;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Talks to one agent of a {@link World} in JSON text. Single quotes stand for double ones. */
record Client(World world, String name) {
    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    AgentId id() {
        return new AgentId(world.type, new Object[] {name});
    }

    MethodSchema method(String method) {
        return world.type.schema().method(method).orElseThrow();
    }

    CompletableFuture<Calls.Outcome> startCall(String method, String key, Object... arguments) {
        return world.engine
                .calls()
                .call(id(), method(method), method(method).parameters().encode(arguments), key, null, null);
    }

    /** Returns the result's JSON, or the failure's message. */
    String call(String method, Object... arguments) {
        Calls.Outcome outcome = world.await(startCall(method, null, arguments));
        return outcome.value() == null ? outcome.ending().message() : new String(outcome.value(), UTF_8);
    }

    Session session(String method, String id) {
        return new Session(this, method, id, null);
    }

    /** Creates a session. Stream parameters come last and are left out. */
    Session open(String method, Object... arguments) {
        Session session = session(method, "s");
        world.await(session.ensure(arguments));
        return session;
    }

    Owner owner() {
        return id().owner();
    }

    int delete() {
        return world.await(world.engine.eraser().delete(owner()));
    }

    Interventions.Stage cancel(long call) {
        return world.await(world.engine.interventions().cancel(new Calls.Accepted(owner(), call)));
    }

    /** Returns each call as its number, method and state, the latest first. */
    List<String> calls() {
        world.settle();
        return new AgentView(world.disk, owner())
                .calls(Long.MAX_VALUE, 100).calls().stream()
                        .map(call -> call.number() + " " + call.method() + " " + call.state())
                        .toList();
    }
}
