package dev.weir.engine.attachment;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.Table;
import dev.weir.engine.session.Calls;
import java.util.UUID;

/**
 * A session that connections attach to, one at a time.
 *
 * @param type the qualified name of its agent's type
 * @param revision whose types its streams have
 * @param config a digest of the configuration that it was started with
 * @param generation counts its attachments, from a random number
 * @param attempt the attempt that made the last of them
 */
public record AttachmentRecord(
        String type,
        long revision,
        String method,
        String idempotencyKey,
        byte[] config,
        long generation,
        UUID attempt) {
    public static final Codec<AttachmentRecord> CODEC = new Codec<>(
            (out, record) -> out.text(record.type)
                    .number(record.revision)
                    .text(record.method)
                    .text(record.idempotencyKey)
                    .bytes(record.config)
                    .number(record.generation)
                    .uuid(record.attempt),
            in -> new AttachmentRecord(
                    in.text(), in.number(), in.text(), in.text(), in.bytes(), in.number(), in.uuid()));

    /** More attachments than any session has, and far fewer than lie between the generations of two sessions. */
    private static final long GENERATIONS_MAX = 1L << 32;

    /** After a restore another call can get the number of a lost one, whose tokens must not open it. */
    static long firstGeneration(Platform platform) {
        return platform.randomLong() >>> 2;
    }

    boolean isOfSameSession(long otherGeneration) {
        return Math.abs(otherGeneration - generation) < GENERATIONS_MAX;
    }

    static Key key(Calls.Accepted call) {
        return Table.ATTACHMENTS.key(call.owner()).fixed(call.invocation()).toKey();
    }

    AttachmentRecord next(UUID by) {
        return new AttachmentRecord(type, revision, method, idempotencyKey, config, generation + 1, by);
    }
}
