package dev.weir.server.session;

import dev.weir.engine.Engine;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.attachment.Attachment;
import dev.weir.engine.attachment.Attachments;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.protocol.session.Acceptance;
import dev.weir.protocol.session.ClientMessage;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.Keyring;
import dev.weir.protocol.session.Selector;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.session.SessionId;
import dev.weir.protocol.session.SessionLink;
import dev.weir.protocol.session.SessionStream;
import dev.weir.protocol.session.SessionValues;
import dev.weir.protocol.session.Tokens;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.server.api.ApiCaller;
import dev.weir.server.api.Targets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a connection's first message as far as an attachment. It runs on any thread, and touches no connection. */
final class Handshake {
    private final Engine engine;
    private final Targets targets;
    private final Supplier<Keyring> keyring;
    private final Runnable refreshKeys;
    private final ApiCaller caller;
    private final @Nullable String traceparent;
    private final Attachments.Attempt attempt;

    /** The session that a connection may now serve. */
    record Done(Attachment attachment, Acceptance acceptance) {}

    /** {@code refreshKeys} fetches those that another node has just made, and may have signed with. */
    Handshake(
            Engine engine,
            Targets targets,
            Supplier<Keyring> keyring,
            Runnable refreshKeys,
            ApiCaller caller,
            @Nullable String traceparent,
            Attachments.Attempt attempt) {
        this.traceparent = traceparent;
        this.engine = engine;
        this.targets = targets;
        this.keyring = keyring;
        this.refreshKeys = refreshKeys;
        this.caller = caller;
        this.attempt = attempt;
    }

    /** Throws, or fails its future with, a {@link SessionException} or a {@link Refusal}. */
    CompletableFuture<Done> attach(ClientMessage.Attach request) {
        return switch (request) {
            case ClientMessage.Start start -> start(start);
            case ClientMessage.Resume resume -> resume(resume);
        };
    }

    private CompletableFuture<Done> start(ClientMessage.Start start) {
        Selector selector = start.selector();
        AgentId agent = targets.agent(
                caller,
                selector.application(),
                selector.environment(),
                selector.agentType(),
                selector.constructorParameters(),
                selector.phantomId(),
                start.config());
        MethodSchema method = targets.method(caller, agent.type(), selector.method());
        SessionValues values = new SessionValues(method);
        SessionValues.Stored arguments = values.arguments(start.methodParameters());
        Call call = new Call(
                agent,
                method,
                arguments.plain(),
                new Call.Once(start.idempotencyKey(), caller.principal(), true),
                traceparent);
        engine.requireHere(call.agent().owner());
        byte[] config = Digests.sha256(new Out()
                .list(
                        start.config(),
                        (out, entry) -> out.list(entry.path(), Out::text).bytes(entry.value()))
                .toArray());

        Out message = new Out()
                .text(start.idempotencyKey())
                .text(method.name())
                .bytes(Digests.sha256(arguments.plain()))
                .bytes(config)
                .list(arguments.streams(), (out, input) -> out.optional(input.provisionalRef(), Out::uuid));
        Owner.write(message, agent.owner());
        return claim(message)
                .thenCompose(_ -> engine.attachments().start(call, config, arguments.streams(), attempt))
                .thenCompose(attachment -> survey(attachment, values, arguments.streams(), List.of()));
    }

    private CompletableFuture<Done> resume(ClientMessage.Resume resume) {
        refreshKeys.run();
        Tokens tokens = new Tokens(keyring);
        Tokens.Evidence evidence = tokens.readSession(resume.sessionToken(), caller.principal());
        List<Tokens.Cursor> cursors = resume.outputCursors().stream()
                .map(token -> tokens.readCursor(token, evidence.session()))
                .toList();
        if (cursors.stream().map(Tokens.Cursor::stream).distinct().count() < cursors.size()) {
            throw new SessionException(
                    ErrorCode.INVALID_CURSOR, "Two cursors are for the same output. Send only the last of each.");
        }
        UUID agent = evidence.session().agent();
        Calls.Accepted call = new Calls.Accepted(
                new Owner(agent.getMostSignificantBits(), agent.getLeastSignificantBits()),
                evidence.session().invocation());
        Out message = new Out()
                .flag(resume.takeover())
                .text(resume.sessionToken())
                .list(resume.outputCursors().stream().sorted().toList(), Out::text);

        // Whatever can refuse the attempt comes before the attaching, which fences the connection that has the session.
        return engine.attachments()
                .describe(call)
                .thenCompose(record -> targets.type(caller, record.type(), record.revision())
                        .thenApply(type -> targets.method(caller, type, record.method())))
                .thenCompose(method -> {
                    SessionValues values = new SessionValues(method);
                    return claim(message)
                            .thenCompose(_ -> engine.channels()
                                    .heads(
                                            call,
                                            cursors.stream()
                                                    .map(Tokens.Cursor::stream)
                                                    .toList()))
                            .thenCompose(outputs -> {
                                StoredSession.requireReached(cursors, outputs);
                                return engine.attachments()
                                        .resume(call, evidence.generation(), resume.takeover(), attempt);
                            })
                            .thenCompose(attachment -> survey(attachment, values, null, cursors));
                });
    }

    private CompletableFuture<Boolean> claim(Out message) {
        return engine.attachments().claim(caller.principal(), attempt.id(), Digests.sha256(message.toArray()));
    }

    private CompletableFuture<Done> survey(
            Attachment attachment,
            SessionValues values,
            @Nullable List<SessionStream> arguments,
            List<Tokens.Cursor> cursors) {
        Calls.Accepted call = attachment.call();
        boolean current = attachment.isCurrent();
        SessionId id = new SessionId(new UUID(call.owner().high(), call.owner().low()), call.invocation());
        return attachment
                .streams()
                .thenCompose(known -> extents(
                                call,
                                known.stream()
                                        .filter(SessionStream::isInput)
                                        .map(SessionStream::number)
                                        .toList())
                        .thenApply(inputs -> {
                            String token = new Tokens(keyring)
                                    .session(
                                            new Tokens.Evidence(
                                                    id, attachment.record().generation()),
                                            caller.principal());
                            return new Done(
                                    attachment,
                                    new Acceptance(
                                            id,
                                            attachment.record().idempotencyKey(),
                                            token,
                                            values,
                                            known,
                                            inputs,
                                            arguments,
                                            cursors,
                                            current));
                        }))
                .whenComplete((_, failure) -> {
                    if (failure != null) {
                        attachment.detach();
                    }
                });
    }

    private CompletableFuture<Map<Integer, SessionLink.Extent>> extents(Calls.Accepted call, List<Integer> numbers) {
        return engine.channels().heads(call, numbers).thenApply(heads -> {
            Map<Integer, SessionLink.Extent> extents = new HashMap<>();
            for (int i = 0; i < numbers.size(); i++) {
                extents.put(numbers.get(i), StoredSession.extentOf(heads.get(i)));
            }
            return extents;
        });
    }
}
