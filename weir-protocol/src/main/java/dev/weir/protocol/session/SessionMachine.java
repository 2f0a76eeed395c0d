package dev.weir.protocol.session;

import static java.util.Objects.requireNonNull;

import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.tagged.GraphJson;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of one connection, from its first message to its close. It does no I/O and has one thread. A
 * callback that it has given to its link may throw {@link SessionException}, which goes to {@link #reject}.
 */
public final class SessionMachine {
    private static final Set<ErrorCode> VIOLATIONS = EnumSet.of(
            ErrorCode.MALFORMED_MESSAGE,
            ErrorCode.UNSUPPORTED_VERSION,
            ErrorCode.PROTOCOL_ERROR,
            ErrorCode.INVALID_CHANNEL,
            ErrorCode.INVALID_SEQUENCE);

    private final SessionLink link;
    private final Tokens tokens;
    private State state = State.OPENED;
    private @Nullable UUID attemptId;
    private @Nullable Attached attached;
    private boolean replaced;

    /** What the last message will be, once the method has ended. */
    private ServerMessage.@Nullable Finished finish;

    private enum State {
        OPENED,
        ATTACHING,
        ATTACHED,
        FINISHING,
        CLOSED
    }

    private record Attached(ChannelTable table, SessionValues values, Inputs inputs, Outputs outputs) {}

    public SessionMachine(SessionLink link, Tokens tokens) {
        this.link = link;
        this.tokens = tokens;
    }

    /** Once this is true, the link runs no more callbacks. */
    public boolean isClosed() {
        return state == State.CLOSED;
    }

    public void receive(Frame frame) {
        if (state == State.FINISHING || state == State.CLOSED) {
            return;
        }
        try {
            ClientMessage message = SessionCodec.decodeClient(frame);
            if (state == State.OPENED && message instanceof ClientMessage.Attach request) {
                state = State.ATTACHING;
                attemptId = request.attemptId();
                link.attach(request);
            } else if (attached != null && message instanceof ClientMessage.OnChannel onChannel) {
                route(attached, onChannel);
            } else {
                throw new SessionException(
                        ErrorCode.PROTOCOL_ERROR,
                        message instanceof ClientMessage.Attach
                                ? "A connection carries one session. Open another for the next."
                                : "Send invocationStart or resumeAttach first, and wait for invocationAccepted.");
            }
        } catch (SessionException e) {
            reject(e);
        }
    }

    private static void route(Attached session, ClientMessage.OnChannel message) {
        int number = session.table().numberOn(message.channel());
        boolean input = number % 2 == 1;
        if (message instanceof ClientMessage.Cancel cancel) {
            if (input) {
                session.inputs().lane(number).cancel(cancel.reason());
            } else {
                session.outputs().lane(number).cancel(new ServerMessage.Cancelled(cancel.reason()));
            }
        } else if (!input) {
            throw new SessionException(ErrorCode.INVALID_CHANNEL, "Channel " + message.channel() + " is an output.");
        } else if (message instanceof ClientMessage.InputEnd end) {
            session.inputs().lane(number).end(end.sequence());
        } else {
            session.inputs().lane(number).take((ClientMessage.Input) message);
        }
    }

    public void accepted(Acceptance acceptance) {
        ChannelTable table = new ChannelTable(acceptance.id(), tokens);
        table.learn(acceptance.known());
        Inputs inputs = new Inputs(this, link, table, acceptance);
        Outputs outputs = new Outputs(this, link, table, acceptance);
        List<Mapping> mappings = new ArrayList<>();
        if (acceptance.arguments() != null) {
            table.learn(acceptance.arguments());
            acceptance.arguments().forEach(input -> mappings.add(inputs.map(input, true)));
        } else {
            for (SessionStream stream : acceptance.known()) {
                // The acknowledgement that resolved a nested input may be lost. The first acceptance was not.
                mappings.addAll(
                        stream.isInput()
                                ? List.of(inputs.map(stream, stream.parent() != 0))
                                : outputs.map(List.of(stream)));
            }
        }
        attached = new Attached(table, acceptance.values(), inputs, outputs);
        state = State.ATTACHED;
        link.send(new ServerMessage.Accepted(
                requireNonNull(attemptId), acceptance.idempotencyKey(), mappings, acceptance.sessionToken()));
        if (replaced || !acceptance.current()) {
            revoke();
        } else {
            link.awaitOutcome(this::methodEnded);
        }
    }

    private void methodEnded(Ending ending, byte @Nullable [] value) {
        Attached session = requireNonNull(attached);
        Binding type = session.values().result();
        if (ending.isAbrupt()) {
            conclude(new ServerMessage.Failure(
                    ErrorCode.INVOCATION_FAILED,
                    ending.isFailure() ? ending.describe(link.isAdmin()) : "The invocation was cancelled."));
        } else if (type == null || value == null) {
            link.send(new ServerMessage.Result(List.of(), null));
            conclude(null);
        } else {
            try {
                List<SessionStream> streams = session.values().streamsIn(type, value, 0, value.length, 0, 0);
                ServerMessage.TypedValue typed = new ServerMessage.TypedValue(
                        GraphJson.write(type.graph()),
                        SessionValues.toSend(type, value, 0, value.length, session.table()::tokenOf));
                session.outputs().remember(streams, () -> {
                    link.send(new ServerMessage.Result(session.outputs().map(streams), typed));
                    session.outputs().start(streams);
                    conclude(null);
                });
            } catch (SessionException e) {
                conclude(SessionValues.unsendable(e));
            }
        }
    }

    private void conclude(ServerMessage.@Nullable Failure failure) {
        finish = new ServerMessage.Finished(failure);
        finishIfDone();
    }

    /**
     * Finds out why the agent has ended an input. A method's failure is stored no later than the ending that it causes,
     * but the news of the two can come in either order, so the store is asked if need be.
     */
    void explainDrop(Consumer<CancelReason> next) {
        if (finish != null) {
            next.accept(dropReason(finish.failure() != null));
            return;
        }
        link.peekOutcome(outcome -> {
            Ending ending = outcome.ending();
            next.accept(dropReason(ending != null && ending.isAbrupt()));
        });
    }

    private static CancelReason dropReason(boolean failed) {
        return failed ? CancelReason.INVOCATION_FAILED : CancelReason.CONSUMER_DROP;
    }

    /** Whether the method and every output have ended, so that no more input can matter. */
    boolean hasNothingLeftToSend() {
        return finish != null && requireNonNull(attached).outputs().haveEnded();
    }

    void finishIfDone() {
        Attached session = attached;
        ServerMessage.Finished last = finish;
        if (state != State.ATTACHED
                || session == null
                || last == null
                || !session.outputs().haveEnded()
                || !session.inputs().areSettled()) {
            return;
        }
        state = State.FINISHING;
        Runnable close = () -> {
            session.inputs().forEach(lane -> lane.drop(dropReason(last.failure() != null)));
            close(last, SessionLimits.CLOSE_NORMAL);
        };
        List<Integer> open = session.inputs().open();
        // Streams that the client never learnt of would otherwise be produced for nobody.
        if (open.isEmpty() && !session.values().hasNestedStreams() && last.failure() == null) {
            close.run();
        } else {
            link.abandon(open, close);
        }
    }

    /** Ends the connection with a diagnosis. The session itself goes on. */
    public void reject(SessionException refusal) {
        boolean tooBig = refusal.code() == ErrorCode.RESOURCE_EXHAUSTED && !refusal.isRetryable();
        boolean violation = attached != null || VIOLATIONS.contains(refusal.code());
        close(
                new ServerMessage.Rejected(
                        attemptId != null ? attemptId : refusal.attemptId(),
                        refusal.code(),
                        refusal.text(),
                        refusal.isRetryable()),
                tooBig
                        ? SessionLimits.CLOSE_TOO_BIG
                        : violation ? SessionLimits.CLOSE_VIOLATION : SessionLimits.CLOSE_NORMAL);
    }

    /** Another connection has the session now. */
    public void revoke() {
        replaced = true;
        if (attached != null) {
            close(new ServerMessage.Revoked(), SessionLimits.CLOSE_NORMAL);
        }
    }

    /** The connection is gone, which only detaches. */
    public void lost() {
        if (state == State.ATTACHED) {
            Attached session = requireNonNull(attached);
            session.inputs().forEach(InputLane::flushCancellation);
            // A client that has cancelled its last output need not stay to see the session finish.
            if (finish != null && session.outputs().areBeingGivenUp()) {
                link.abandon(session.inputs().open(), () -> {});
            }
        }
        state = State.CLOSED;
    }

    private void close(ServerMessage last, int code) {
        if (state != State.CLOSED) {
            state = State.CLOSED;
            link.send(last);
            link.close(code);
        }
    }
}
