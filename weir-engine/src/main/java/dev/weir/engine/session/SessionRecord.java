package dev.weir.engine.session;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.schema.agent.MethodSchema;
import java.util.Arrays;
import java.util.List;

/**
 * Ties a session id or an idempotency key to the invocation that it started.
 *
 * @param request a digest of the method and its arguments, to tell a retry from a different request
 * @param slots the index of every stream that has a URL
 */
record SessionRecord(long invocation, byte[] request, List<Integer> slots) {
    static final Codec<SessionRecord> CODEC = new Codec<>(
            (out, session) -> out.number(session.invocation)
                    .bytes(session.request)
                    .list(session.slots, (o, index) -> o.number(index)),
            in -> new SessionRecord(in.number(), in.bytes(), in.list(i -> (int) i.number())));

    static byte[] digest(MethodSchema method, byte[] arguments) {
        return Digests.sha256(new Out().text(method.name()).bytes(arguments).toArray());
    }

    boolean isFor(MethodSchema method, byte[] arguments) {
        return Arrays.equals(request, digest(method, arguments));
    }

    StreamId stream(Owner owner, int index) {
        return new StreamId(owner, new StreamRef(invocation, index));
    }
}
