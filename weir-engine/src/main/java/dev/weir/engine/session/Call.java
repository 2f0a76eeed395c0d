package dev.weir.engine.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Cause;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.operation.SentCall;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.MethodSchema;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A call of an agent's method. For an ephemeral agent it has to have a key, which picks the instance.
 *
 * @param arguments plain JSON, in which streams have the odd numbers
 * @param key what makes it run once however often it is sent, if anything
 */
public record Call(
        AgentId agent,
        MethodSchema method,
        byte[] arguments,
        @Nullable Once key,
        @Nullable String traceparent) {
    private static final Logger LOG = LoggerFactory.getLogger(Call.class);
    private static final int KEY_BYTES_MAX = 1024;

    public Call {
        agent = key == null ? agent : agent.forInvocation(key.principal() + "/" + key.text());
    }

    public Call(AgentId agent, MethodSchema method, byte[] arguments, @Nullable Once key) {
        this(agent, method, arguments, key, null);
    }

    /**
     * An idempotency key, which each principal has its own of.
     *
     * @param strict whether a retry has to have the same method and arguments. An agent's need not, since a replay does
     *     not compare values.
     * @param sent which call of which agent it is the key of, if any
     */
    public record Once(
            String text,
            @Nullable String principal,
            boolean strict,
            @Nullable SentCall sent) {
        public Once {
            if (text.isEmpty() || text.getBytes(UTF_8).length > KEY_BYTES_MAX) {
                throw new Refusal(Refusal.Reason.INVALID, "An idempotency key has 1 to " + KEY_BYTES_MAX + " bytes.");
            }
        }

        public Once(String text, @Nullable String principal, boolean strict) {
            this(text, principal, strict, null);
        }

        public Once(SentCall sent) {
            this(sent.key().toString(), null, false, sent);
        }

        Out keyIn(Table table, Owner owner) {
            return table.key(owner).optional(principal, Out::text).text(text);
        }
    }

    /** Writes a call that has a key, but not its agent's owner. */
    public void write(Out out) {
        Once once = requireNonNull(key);
        out.bytes(AgentRecord.CODEC.encode(agent.toRecord("")))
                .number(agent.type().revision())
                .text(method.name())
                .bytes(arguments)
                .text(once.text())
                .optional(once.principal(), Out::text)
                .flag(once.strict())
                .optional(traceparent, Out::text)
                .optional(once.sent(), SentCall::write);
    }

    /** The result refuses if the code that the call needs is not deployed. Blocks. */
    public static Supplier<Call> read(Catalog catalog, Owner owner, In in) {
        AgentRecord agent = AgentRecord.CODEC.decode(in.bytes());
        long revision = in.number();
        String name = in.text();
        byte[] arguments = in.bytes();
        String text = in.text();
        String principal = in.optional(In::text);
        boolean strict = in.flag();
        String traceparent = in.optional(In::text);
        // A call that format 1 scheduled ends here.
        Once once = new Once(text, principal, strict, in.hasMore() ? in.optional(SentCall::read) : null);
        AgentType type = catalog.at(agent.type(), revision);
        MethodSchema method = type == null ? null : type.schema().method(name).orElse(null);
        try {
            if (type != null && method != null) {
                Call call = new Call(AgentId.of(type, agent, owner), method, arguments, once, traceparent);
                return () -> call;
            }
        } catch (InvalidValueException e) {
            LOG.debug("The id of {} no longer fits its type", agent.name(), e);
        }
        return () -> {
            throw new Refusal(Refusal.Reason.PAUSED, agent.name() + "." + name + " is not deployed. Deploy it again.");
        };
    }

    @Nullable
    SentCall sent() {
        return key == null ? null : key.sent();
    }

    Cause cause() {
        return new Cause(key != null && key.strict() && method.hasStreams() ? key.text() : null, traceparent);
    }

    byte[] digest() {
        return key != null && key.strict() ? Invocations.digest(method, arguments) : new byte[0];
    }

    void requireSame(byte[] earlierDigest) {
        if (!Arrays.equals(digest(), earlierDigest)) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The idempotency key was used for another method or other arguments. Use a new key for each call.");
        }
    }
}
