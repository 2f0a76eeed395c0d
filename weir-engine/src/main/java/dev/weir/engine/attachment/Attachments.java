package dev.weir.engine.attachment;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.session.SessionStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which connection has a session. Generations are stored; who is attached is not, so a restart detaches
 * everything. What the protocol has a code for is refused with a {@link SessionException}.
 */
public final class Attachments {
    private static final Codec<byte[]> DIGEST = new Codec<>(Out::bytes, In::bytes);

    private static final Duration ATTEMPTS_KEPT = Duration.ofDays(7);

    private final Partitions partitions;
    private final PartitionRpc.Procedure<Claim, Boolean> claims;

    /** An entry changes only under its session's partition's lock, or by its own detaching. */
    private final Map<Calls.Accepted, Attachment> attached = new ConcurrentHashMap<>();

    /** One try to attach, and the connection that makes it. */
    public record Attempt(UUID id, Attachment.Holder holder) {}

    private record Claim(String name, byte[] digest) {
        static final Codec<Claim> CODEC = new Codec<>(
                (out, claim) -> out.text(claim.name).bytes(claim.digest), in -> new Claim(in.text(), in.bytes()));

        Owner owner() {
            return Owner.named(name);
        }
    }

    public Attachments(Partitions partitions, PartitionRpc rpc) {
        this.partitions = partitions;
        this.claims = rpc.define("claim", Claim.CODEC, Codec.FLAG, Claim::owner, this::claimHere);
    }

    /** Ties a principal's attempt id to a digest of its message, or refuses if it is tied to another. */
    public CompletableFuture<Boolean> claim(String principal, UUID attempt, byte[] digest) {
        return claims.ask(new Claim(attempt + "/" + principal, digest)).thenApply(fits -> {
            if (!fits) {
                throw new SessionException(
                        ErrorCode.ATTEMPT_CONFLICT,
                        "The attempt id was used for a different message. Repeat that exactly, or use a new id.");
            }
            return true;
        });
    }

    private CompletableFuture<Boolean> claimHere(Claim claim) {
        Key key = Table.ATTEMPTS.key(claim.owner()).toKey();
        Partition partition = partitions.of(claim.owner()).partition();
        return partition.submit(() -> {
            byte[] earlier = partition.records().get(key, DIGEST);
            if (earlier == null) {
                partition.requireRoomLocked();
                partition.records().put(key, DIGEST, claim.digest());
                forgetLater(partitions.of(claim.owner()), key);
            }
            return earlier == null || Arrays.equals(earlier, claim.digest());
        });
    }

    private static void forgetLater(LoadedPartition loaded, Key attempt) {
        loaded.alarms().set(loaded.nowMillis() + ATTEMPTS_KEPT.toMillis(), attempt);
    }

    /** Answers the alarm of an attempt that no client repeats any more. */
    public CompletableFuture<Boolean> forget(Key attempt) {
        Partition partition = partitions.of(attempt.owner()).partition();
        return partition.submit(() -> {
            partition.records().delete(attempt);
            return true;
        });
    }

    /** Starts a call, or attaches to the same call under the same key. {@code inputs} are the streams in its arguments. */
    public CompletableFuture<Attachment> start(Call call, byte[] config, List<SessionStream> inputs, Attempt attempt) {
        LoadedPartition loaded = partitions.of(call.agent().owner());
        Partition partition = loaded.partition();
        Key starter =
                Table.ATTEMPTS.key(call.agent().owner()).uuid(attempt.id()).toKey();
        return attach(partition, () -> {
            boolean retried = partition.records().get(starter, Codec.MARK) != null;
            boolean known = wasAccepted(loaded, call);
            Calls.Accepted accepted = new Calls.Accepted(call.agent().owner(), Calls.admitLocked(loaded, call));
            AttachmentRecord record;
            if (known) {
                record = recordOf(partition, accepted);
                if (!Arrays.equals(config, record.config())) {
                    throw keyConflict();
                }
                if (retried) {
                    return replay(loaded, accepted, record, attempt);
                }
                requireDetached(accepted);
                partition.requireRoomLocked();
                record = record.next(attempt.id());
            } else {
                record = new AttachmentRecord(
                        call.agent().type().qualifiedName(),
                        call.agent().type().revision(),
                        call.method().name(),
                        requireNonNull(call.key()).text(),
                        config,
                        AttachmentRecord.firstGeneration(partition.platform()),
                        attempt.id());
                SessionStreams.storeLocked(partition, accepted, inputs);
            }
            partition.records().put(starter, Codec.MARK, true);
            forgetLater(loaded, starter);
            partition.records().put(AttachmentRecord.key(accepted), AttachmentRecord.CODEC, record);
            return seat(loaded, accepted, record, attempt);
        });
    }

    private static boolean wasAccepted(LoadedPartition loaded, Call call) {
        try {
            return Calls.wasAccepted(loaded, call);
        } catch (Refusal differs) {
            throw keyConflict();
        }
    }

    private static SessionException keyConflict() {
        return new SessionException(
                ErrorCode.IDEMPOTENCY_CONFLICT,
                "The idempotency key was used for another method, other arguments or another configuration."
                        + " Use a new key for each call.");
    }

    /** Gives a session's record, to authorize a caller with before it may attach. */
    public CompletableFuture<AttachmentRecord> describe(Calls.Accepted call) {
        Partition partition = partitions.of(call.owner()).partition();
        return partition.submit(() -> recordOf(partition, call));
    }

    /** Attaches the holder of a generation's token. Only a takeover does so while another connection is attached. */
    public CompletableFuture<Attachment> resume(
            Calls.Accepted call, long generation, boolean takeover, Attempt attempt) {
        LoadedPartition loaded = partitions.of(call.owner());
        Partition partition = loaded.partition();
        return attach(partition, () -> {
            AttachmentRecord record = recordOf(partition, call);
            if (!record.isOfSameSession(generation)) {
                throw gone();
            }
            if (record.attempt().equals(attempt.id())) {
                return replay(loaded, call, record, attempt);
            }
            if (generation < record.generation()) {
                throw new SessionException(
                        ErrorCode.STALE_SESSION,
                        "The session has been resumed since this token was issued. Use the token of the latest acceptance.");
            }
            if (generation > record.generation()) {
                throw new SessionException(
                        ErrorCode.FUTURE_SESSION,
                        "The token is newer than the session, as it is after data has been restored. Start a new call.");
            }
            if (!takeover) {
                requireDetached(call);
            }
            partition.requireRoomLocked();
            AttachmentRecord next = record.next(attempt.id());
            partition.records().put(AttachmentRecord.key(call), AttachmentRecord.CODEC, next);
            return seat(loaded, call, next, attempt);
        });
    }

    /** An attachment whose commit fails is nobody's, and must not keep others out. */
    private CompletableFuture<Attachment> attach(Partition partition, Supplier<Attachment> operation) {
        AtomicReference<@Nullable Attachment> made = new AtomicReference<>();
        return partition
                .submit(() -> {
                    Attachment attachment = operation.get();
                    made.set(attachment);
                    return attachment;
                })
                .whenComplete((_, failure) -> {
                    Attachment attachment = made.get();
                    if (failure != null && attachment != null) {
                        attachment.detach();
                    }
                });
    }

    private static AttachmentRecord recordOf(Partition partition, Calls.Accepted call) {
        AttachmentRecord record = partition.records().get(AttachmentRecord.key(call), AttachmentRecord.CODEC);
        if (record == null) {
            throw gone();
        }
        return record;
    }

    private static SessionException gone() {
        return new SessionException(ErrorCode.TOKEN_INVALID, "The session no longer exists. Start a new call.");
    }

    private void requireDetached(Calls.Accepted call) {
        Attachment current = attached.get(call);
        if (current != null) {
            current.holder().contested();
            throw SessionException.retryable(
                    ErrorCode.INVALID_ATTACHMENT_STATE,
                    "Another connection is attached to the session. Retry when it has gone, or take the session over.");
        }
    }

    /** A retry takes the place of its own attempt's connection. If there is none, it only learns how things stand. */
    private Attachment replay(LoadedPartition loaded, Calls.Accepted call, AttachmentRecord record, Attempt attempt) {
        return attached.containsKey(call) && record.attempt().equals(attempt.id())
                ? seat(loaded, call, record, attempt)
                : new Attachment(loaded, attached, call, record, attempt.holder());
    }

    private Attachment seat(LoadedPartition loaded, Calls.Accepted call, AttachmentRecord record, Attempt attempt) {
        Attachment attachment = new Attachment(loaded, attached, call, record, attempt.holder());
        Attachment replaced = attached.put(call, attachment);
        attachment.endWithPartitionLocked();
        if (replaced != null) {
            Futures.onOutcome(
                    loaded.partition().durableLocked(),
                    (_, _) -> replaced.holder().replaced());
        }
        return attachment;
    }
}
