-- A row that is locked is passed over, so that it holds up only its own partition. Raising an epoch therefore succeeds only
-- once the commits that have locked its row are over, and fences off all later ones.
CREATE OR REPLACE FUNCTION weir_claim(claimant uuid, wanted integer[]) RETURNS SETOF weir_partitions LANGUAGE sql
SET lock_timeout = '2s' AS $$
    SELECT pg_advisory_xact_lock('weir_nodes'::regclass::oid::bigint);
    DELETE FROM weir_nodes WHERE id IN (
        SELECT id FROM weir_nodes WHERE lease_until < now() AND id <> claimant FOR UPDATE SKIP LOCKED);
    -- A renewal that this does not see is answered after the lease's end, and its node takes it for a refusal.
    UPDATE weir_partitions SET epoch = epoch + 1, node = claimant
    WHERE EXISTS (SELECT FROM weir_nodes WHERE id = claimant) AND number IN (
        SELECT number FROM weir_partitions
        WHERE number = ANY (wanted)
            AND NOT EXISTS (SELECT FROM weir_nodes WHERE id = node AND id <> claimant AND lease_until >= now())
        FOR UPDATE SKIP LOCKED)
    RETURNING *;
$$;

-- Ranges of keys that count as deleted, and whose rows are yet to be removed. They never overlap, and each lies in one
-- partition. Whoever removes rows of a range, or puts a key into it, first locks its row here.
CREATE TABLE weir_deletions (
    from_key bytea NOT NULL,
    to_key bytea PRIMARY KEY
);

CREATE FUNCTION weir_deletion_after(bytea) RETURNS SETOF weir_deletions LANGUAGE sql STABLE AS $$
    SELECT * FROM weir_deletions WHERE to_key > $1 ORDER BY to_key LIMIT 1
$$;

CREATE VIEW weir_live_entries AS
SELECT key, content FROM weir_entries WHERE NOT EXISTS (SELECT FROM weir_deletion_after(key) WHERE from_key <= key);

CREATE OR REPLACE VIEW weir_records AS
SELECT weir_partition(key) AS partition, kind,
    CASE WHEN kind <> 'alarms' THEN encode(substr(key, 3, 16), 'hex') END AS owner,
    octet_length(content) AS bytes, key, content AS value
FROM weir_live_entries JOIN weir_kinds ON substr(key, 2, 1) = convert_to(letter, 'UTF8');

-- Removes rows of a range until the deadline, and returns the first key that is left. The callers choose the plans.
CREATE FUNCTION weir_remove(range_start bytea, range_end bytea, deadline timestamptz) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
    doomed bytea;
BEGIN
    IF clock_timestamp() < deadline THEN
        FOR doomed IN
            SELECT key FROM weir_entries WHERE key >= range_start AND key < range_end ORDER BY key FOR UPDATE SKIP LOCKED
        LOOP
            DELETE FROM weir_entries WHERE key = doomed;
            EXIT WHEN clock_timestamp() >= deadline;
        END LOOP;
    END IF;
    RETURN (SELECT key FROM weir_entries WHERE key >= range_start AND key < range_end ORDER BY key LIMIT 1);
END $$;

-- One step of the removal. It waits for no lock, and any node may take it. Returns whether it got further.
CREATE FUNCTION weir_sweep() RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    deadline timestamptz;
    deletion weir_deletions;
    rest bytea;
    advanced boolean := false;
BEGIN
    FOR deletion IN SELECT * FROM weir_deletions ORDER BY to_key FOR UPDATE SKIP LOCKED LOOP
        deadline := coalesce(deadline, clock_timestamp() + interval '20 ms');
        rest := weir_remove(deletion.from_key, deletion.to_key, deadline);
        IF rest IS NULL THEN
            DELETE FROM weir_deletions WHERE to_key = deletion.to_key;
        ELSIF rest > deletion.from_key THEN
            UPDATE weir_deletions SET from_key = rest WHERE to_key = deletion.to_key;
        END IF;
        advanced := advanced OR rest IS DISTINCT FROM deletion.from_key;
        EXIT WHEN clock_timestamp() >= deadline;
    END LOOP;
    RETURN advanced;
END $$;

-- Applies the changes of the partitions whose epochs are as given, and returns those. Each range lies in one partition.
-- Plans are kept, and one that was made while the table was small must still use its index.
CREATE OR REPLACE FUNCTION weir_commit(
    epochs bigint[], range_starts bytea[], range_ends bytea[], deleted_keys bytea[], put_keys bytea[], put_values bytea[]
) RETURNS integer[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    held integer[] := ARRAY(SELECT number FROM weir_partitions WHERE epoch = epochs[number + 1] FOR SHARE SKIP LOCKED);
    deadline timestamptz := clock_timestamp() + interval '20 ms';
    rest weir_deletions;
    earlier weir_deletions;
    put_key bytea;
BEGIN
    FOR i IN 1 .. cardinality(range_starts) LOOP
        CONTINUE WHEN weir_partition(range_starts[i]) <> ALL (held);
        rest := (weir_remove(range_starts[i], range_ends[i], deadline), range_ends[i]);
        CONTINUE WHEN rest.from_key IS NULL;
        FOR earlier IN DELETE FROM weir_deletions WHERE to_key > rest.from_key AND from_key < rest.to_key RETURNING * LOOP
            rest := (least(rest.from_key, earlier.from_key), greatest(rest.to_key, earlier.to_key));
        END LOOP;
        INSERT INTO weir_deletions VALUES (rest.from_key, rest.to_key);
    END LOOP;
    IF cardinality(deleted_keys) > 0 THEN
        DELETE FROM weir_entries WHERE key = ANY (deleted_keys) AND weir_partition(key) = ANY (held);
    END IF;
    IF EXISTS (SELECT FROM weir_deletions) THEN
        -- A key that is put again is cut out of its range.
        FOREACH put_key IN ARRAY put_keys LOOP
            CONTINUE WHEN weir_partition(put_key) <> ALL (held);
            DELETE FROM weir_deletions
            WHERE to_key = (SELECT to_key FROM weir_deletion_after(put_key)) AND from_key <= put_key
            RETURNING * INTO earlier;
            CONTINUE WHEN NOT FOUND;
            INSERT INTO weir_deletions
            SELECT * FROM (VALUES (earlier.from_key, put_key), (put_key || '\x00'::bytea, earlier.to_key)) AS part (low, high)
            WHERE low < high;
        END LOOP;
    END IF;
    INSERT INTO weir_entries
    SELECT * FROM unnest(put_keys, put_values) AS put (key, value) WHERE weir_partition(put.key) = ANY (held)
    ON CONFLICT (key) DO UPDATE SET content = excluded.content;
    RETURN held;
END $$;

-- Returns those of the keys whose rows another transaction has locked.
CREATE FUNCTION weir_locked(keys bytea[]) RETURNS SETOF bytea LANGUAGE sql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
    SELECT key FROM weir_live_entries WHERE key = ANY (keys)
    EXCEPT
    SELECT key FROM (SELECT key FROM weir_entries WHERE key = ANY (keys) FOR UPDATE SKIP LOCKED) AS free
$$;

-- A loop stops reading at the limit in bytes, which LIMIT cannot. It jumps over deleted ranges, however long they are.
CREATE OR REPLACE FUNCTION weir_range(range_start bytea, range_end bytea, entries_max integer, bytes_max bigint)
RETURNS SETOF weir_entries LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    entry weir_entries;
    deletion weir_deletions;
BEGIN
    WHILE range_start < range_end LOOP
        SELECT * INTO deletion FROM weir_deletion_after(range_start);
        FOR entry IN
            SELECT * FROM weir_entries WHERE key >= range_start AND key < least(range_end, deletion.from_key) ORDER BY key
        LOOP
            RETURN NEXT entry;
            entries_max := entries_max - 1;
            bytes_max := bytes_max - octet_length(entry.content);
            IF entries_max <= 0 OR bytes_max <= 0 THEN
                RETURN;
            END IF;
        END LOOP;
        range_start := coalesce(deletion.to_key, range_end);
    END LOOP;
END $$;
