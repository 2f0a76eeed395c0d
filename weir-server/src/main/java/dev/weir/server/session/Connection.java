package dev.weir.server.session;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.attachment.Attachment;
import dev.weir.engine.attachment.Attachments;
import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Refusal;
import dev.weir.protocol.session.ClientMessage;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.Frame;
import dev.weir.protocol.session.ServerMessage;
import dev.weir.protocol.session.SessionCodec;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.session.SessionLimits;
import dev.weir.protocol.session.SessionLink;
import dev.weir.protocol.session.SessionMachine;
import dev.weir.protocol.session.SessionStream;
import dev.weir.protocol.session.Tokens;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Page;
import dev.weir.server.http.Traffic;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.ServerWebSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins one socket, its {@link SessionMachine} and the engine. Confined to the socket's event loop. */
final class Connection implements SessionLink, Socket.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    /** The protocol has no word for "not now, and it may have happened". A client treats this as a lost socket. */
    private static final int CLOSE_TRY_AGAIN = 1013;

    /** A quarter of what the protocol lets a client send ahead: the rest waits in the network. */
    private static final long INPUT_BYTES_MAX = SessionLimits.UNACKNOWLEDGED_BYTES_MAX / 4;

    /** With the time that an edit of the client tokens takes to count, a revoked token's socket lasts about two seconds. */
    private static final long TOKEN_CHECK_MILLIS = 1000;

    private final Engine engine;
    private final Function<Attachments.Attempt, Handshake> handshakes;
    private final Context context = requireNonNull(Vertx.currentContext());
    private final SessionMemory.Share memory;
    private final SessionMachine machine;
    private final Traffic traffic;
    private final boolean admin;
    private final Socket socket;
    private final long firstMessageTimer;
    private final long tokenTimer;
    private @Nullable StoredSession session;

    /** The simple name of the session's type, once that is known. A node that passes a resumption on never learns it. */
    private @Nullable String agentType;

    private long inputBytes;

    private final Relay.@Nullable Dialer dialer;

    /** Kept until it is known which node has the session. */
    private @Nullable Frame firstMessage;

    private @Nullable Relay relay;

    /** @param mayGoOn tells whether the socket's token still allows a type, or with null all that it did */
    Connection(
            ServerWebSocket upgraded,
            Duration timeout,
            SessionMemory.Share memory,
            Traffic traffic,
            Engine engine,
            Tokens tokens,
            Relay.@Nullable Dialer dialer,
            boolean admin,
            Predicate<@Nullable String> mayGoOn,
            Function<Attachments.Attempt, Handshake> handshakes) {
        this.admin = admin;
        this.engine = engine;
        this.dialer = dialer;
        this.memory = memory;
        this.traffic = traffic;
        this.handshakes = handshakes;
        this.machine = new SessionMachine(this, tokens);
        this.socket = new Socket(upgraded, context.owner(), timeout, memory, this);
        this.firstMessageTimer = context.owner()
                .setTimer(
                        timeout.toMillis(),
                        _ -> machine.reject(new SessionException(
                                ErrorCode.PROTOCOL_ERROR, "No invocationStart or resumeAttach came in time.")));
        this.tokenTimer = context.owner().setPeriodic(TOKEN_CHECK_MILLIS, _ -> {
            if (!mayGoOn.test(agentType)) {
                expel();
            }
        });
    }

    /** The session stays, and a client that attaches again is checked afresh. */
    private void expel() {
        context.owner().cancelTimer(tokenTimer);
        run(() -> {
            machine.lost();
            detach();
            socket.close(CLOSE_TRY_AGAIN, "The token was revoked, or has lost an agent type");
        });
        // The client may neither take what precedes the closing frame nor answer it.
        context.owner().setTimer(TOKEN_CHECK_MILLIS, _ -> socket.abort());
    }

    @Override
    public void received(Frame frame) {
        if (relay != null) {
            relay.send(frame);
            return;
        }
        if (dialer != null && session == null && firstMessage == null) {
            firstMessage = frame;
        }
        run(() -> machine.receive(frame));
    }

    @Override
    public void tooBig() {
        machine.reject(new SessionException(
                ErrorCode.RESOURCE_EXHAUSTED, "A message can have " + SessionLimits.MESSAGE_BYTES_MAX + " bytes."));
    }

    @Override
    public void corrupt() {
        machine.reject(new SessionException(ErrorCode.MALFORMED_MESSAGE, "A WebSocket frame breaks RFC 6455."));
    }

    @Override
    public void overloaded() {
        drop();
    }

    @Override
    public boolean isAdmin() {
        return admin;
    }

    @Override
    public void closed() {
        context.owner().cancelTimer(tokenTimer);
        machine.lost();
        detach();
    }

    private void detach() {
        context.owner().cancelTimer(firstMessageTimer);
        if (relay != null) {
            relay.close();
            relay = null;
        }
        if (session != null) {
            session.detach();
            session = null;
            traffic.sockets(-1);
        }
    }

    @Override
    public void send(ServerMessage message) {
        if (message instanceof ServerMessage.Rejected rejected) {
            traffic.refused(rejected.code().wireName());
        }
        socket.send(SessionCodec.encode(message));
    }

    @Override
    public void close(int code) {
        detach();
        socket.close(code, null);
    }

    @Override
    public void countInput(long bytes) {
        inputBytes += bytes;
        memory.add(bytes);
        socket.hold(inputBytes >= (memory.isTight() ? 1 : INPUT_BYTES_MAX));
    }

    @Override
    public void whenWritable(Runnable next) {
        socket.whenWritable(() -> run(next));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The worker's future is composed with the one that it gives.
    public void attach(ClientMessage.Attach request) {
        context.owner().cancelTimer(firstMessageTimer);
        if (request instanceof ClientMessage.Start start) {
            agentType = start.selector().agentType();
        }
        Attachment.Holder holder = new Attachment.Holder() {
            @Override
            public void replaced() {
                context.runOnContext(_ -> machine.revoke());
            }

            @Override
            public void contested() {
                context.runOnContext(_ -> socket.probe());
            }

            @Override
            public void stranded() {
                context.runOnContext(_ -> run(Connection.this::drop));
            }
        };
        Handshake handshake = handshakes.apply(new Attachments.Attempt(request.attemptId(), holder));
        // Checking a configuration blocks, and the arguments can be large.
        CompletableFuture<Handshake.Done> done = context.executeBlocking(() -> handshake.attach(request), false)
                .toCompletionStage()
                .toCompletableFuture()
                .thenCompose(attaching -> attaching);
        Futures.onOutcome(
                done,
                (attached, failure) -> context.runOnContext(_ -> {
                    Frame first = firstMessage;
                    firstMessage = null;
                    if (failure instanceof Elsewhere elsewhere) {
                        passOn(request, first, elsewhere);
                    } else if (attached == null) {
                        fail(requireNonNull(failure));
                    } else if (machine.isClosed()) {
                        attached.attachment().detach();
                    } else {
                        String type = attached.attachment().record().type();
                        agentType = type.substring(type.lastIndexOf('/') + 1);
                        session = new StoredSession(engine, attached.attachment());
                        traffic.sockets(1);
                        run(() -> machine.accepted(attached.acceptance()));
                    }
                }));
    }

    private void passOn(ClientMessage.Attach request, @Nullable Frame first, Elsewhere elsewhere) {
        if (dialer == null || first == null) {
            missRoute(request, elsewhere);
            return;
        }
        dialer.dial(elsewhere.partition())
                .onComplete(
                        owner -> {
                            relay = new Relay(
                                    owner,
                                    socket,
                                    memory::admits,
                                    this::countInput,
                                    code -> run(() -> {
                                        machine.lost();
                                        close(code == null ? CLOSE_TRY_AGAIN : code);
                                    }));
                            if (machine.isClosed()) {
                                detach();
                            } else {
                                relay.send(first);
                            }
                        },
                        _ -> missRoute(request, elsewhere));
    }

    /** A rejection has a client drop its attempt, and a resumption that another node did accept is the only way to the new token. */
    private void missRoute(ClientMessage.Attach request, Elsewhere elsewhere) {
        fail(
                request instanceof ClientMessage.Start
                        ? SessionException.retryable(ErrorCode.ROUTING_MISS, requireNonNull(elsewhere.getMessage()))
                        : elsewhere);
    }

    @Override
    public void awaitOutcome(BiConsumer<Ending, byte @Nullable []> next) {
        ask(StoredSession::outcome, outcome -> next.accept(outcome.ending(), outcome.value()));
    }

    @Override
    public void peekOutcome(Consumer<Extent> next) {
        ask(StoredSession::outcomeSoFar, next);
    }

    @Override
    public void awaitBeyond(int stream, boolean bytes, long position, Consumer<Extent> next) {
        ask(stored -> stored.awaitBeyond(stream, bytes, position), next);
    }

    @Override
    public void read(int stream, boolean bytes, long from, Consumer<Page> next) {
        ask(stored -> stored.read(stream, bytes, from), page -> {
            if (memory.admits(page.body().length)) {
                next.accept(page);
            } else {
                drop();
            }
        });
    }

    @Override
    public void write(
            int stream,
            List<Messages> items,
            List<SessionStream> nested,
            @Nullable Ending ending,
            Consumer<Extent> next) {
        ask(stored -> stored.write(stream, items, nested, ending), next);
    }

    @Override
    public void remember(List<SessionStream> outputs, Runnable next) {
        ask(stored -> stored.attachment().remember(outputs), _ -> next.run());
    }

    @Override
    public void release(int stream) {
        if (session != null) {
            session.release(stream);
        }
    }

    @Override
    public void abandon(List<Integer> inputs, Runnable next) {
        ask(stored -> stored.abandon(inputs), _ -> next.run());
    }

    private <T> void ask(Function<StoredSession, CompletableFuture<T>> request, Consumer<T> next) {
        if (session == null) {
            return;
        }
        Futures.onOutcome(
                request.apply(session),
                (value, failure) -> context.runOnContext(_ -> {
                    if (value != null) {
                        run(() -> next.accept(value));
                    } else if (!(failure instanceof CancellationException)) {
                        fail(requireNonNull(failure));
                    }
                }));
    }

    private void run(Runnable step) {
        try {
            if (!machine.isClosed()) {
                step.run();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(e);
        }
    }

    private void fail(Throwable failure) {
        if (machine.isClosed()) {
            return;
        }
        switch (failure) {
            case SessionException refusal -> machine.reject(refusal);
            // Its replacement's commit is on its way, and the revoking follows that.
            case Attachment.Fenced _ -> {}
            case Refusal refusal when refusal.reason() == Refusal.Reason.UNAVAILABLE -> drop();
            case Refusal refusal -> machine.reject(translate(refusal));
            case OutOfMemoryError _ -> drop();
            case StoreException away when !(away instanceof StoreDamagedException) -> drop();
            default -> {
                LOG.error("A WebSocket session failed", failure);
                machine.reject(new SessionException(
                        ErrorCode.INTERNAL_ERROR, "The server could not serve the session. See its log."));
            }
        }
    }

    private void drop() {
        machine.lost();
        close(CLOSE_TRY_AGAIN);
    }

    private static SessionException translate(Refusal refusal) {
        String message = requireNonNull(refusal.getMessage());
        return switch (refusal.reason()) {
            case INVALID, CONFLICT -> new SessionException(ErrorCode.VALIDATION_ERROR, message);
            case FORBIDDEN -> new SessionException(ErrorCode.UNAUTHORIZED, message);
            case NOT_FOUND, EXPIRED, GONE -> new SessionException(ErrorCode.NOT_FOUND, message);
            case TOO_LARGE -> new SessionException(ErrorCode.RESOURCE_EXHAUSTED, message);
            case TOO_MANY -> SessionException.retryable(ErrorCode.RESOURCE_EXHAUSTED, message);
            // Retrying helps only once an operator has stepped in, so a client should not do it by itself.
            case PAUSED, UNAVAILABLE -> new SessionException(ErrorCode.INTERNAL_ERROR, message);
        };
    }
}
