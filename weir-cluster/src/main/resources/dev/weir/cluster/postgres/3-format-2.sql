-- A node of format 1 checks the version only as it starts, and may wake from a suspension at any time after that.

-- It cannot register, and so claims no partition.
ALTER TABLE weir_nodes ADD COLUMN format_version integer NOT NULL DEFAULT 1;

CREATE FUNCTION weir_admit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    needed integer := (SELECT format_version FROM weir_store);
BEGIN
    IF NEW.format_version < needed THEN
        RAISE 'The database now has format version %. Stop this node and upgrade its Weir', needed;
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER weir_admit BEFORE INSERT ON weir_nodes FOR EACH ROW EXECUTE FUNCTION weir_admit();

-- What admits nodes to each other is sealed with the store's other secrets.
ALTER TABLE weir_store DROP COLUMN peer_secret;

-- Reading needs no lease, so the two names that it reads by are gone.
ALTER TABLE weir_entries RENAME COLUMN value TO content;
DROP FUNCTION weir_scan;

-- Applies the changes of the partitions whose epochs are as given, and returns those. Plans are kept, and one that was
-- made while the table was small must still use its index.
CREATE OR REPLACE FUNCTION weir_commit(
    epochs bigint[], range_starts bytea[], range_ends bytea[], deleted_keys bytea[], put_keys bytea[], put_values bytea[]
) RETURNS integer[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    held integer[] := ARRAY(SELECT number FROM weir_partitions WHERE epoch = epochs[number + 1] ORDER BY number FOR SHARE);
BEGIN
    FOR i IN 1 .. cardinality(range_starts) LOOP
        DELETE FROM weir_entries WHERE key >= range_starts[i] AND key < range_ends[i] AND weir_partition(key) = ANY (held);
    END LOOP;
    IF cardinality(deleted_keys) > 0 THEN
        DELETE FROM weir_entries WHERE key = ANY (deleted_keys) AND weir_partition(key) = ANY (held);
    END IF;
    INSERT INTO weir_entries
    SELECT * FROM unnest(put_keys, put_values) AS put (key, value) WHERE weir_partition(put.key) = ANY (held)
    ON CONFLICT (key) DO UPDATE SET content = excluded.content;
    RETURN held;
END $$;

-- A loop stops reading at the limit in bytes, which LIMIT cannot.
CREATE FUNCTION weir_range(range_start bytea, range_end bytea, entries_max integer, bytes_max bigint)
RETURNS SETOF weir_entries LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    entry weir_entries;
BEGIN
    FOR entry IN SELECT * FROM weir_entries WHERE key >= range_start AND key < range_end ORDER BY key LOOP
        RETURN NEXT entry;
        entries_max := entries_max - 1;
        bytes_max := bytes_max - octet_length(entry.content);
        EXIT WHEN entries_max <= 0 OR bytes_max <= 0;
    END LOOP;
END $$;

CREATE OR REPLACE VIEW weir_kinds (letter, kind) AS VALUES
    ('a', 'agents'), ('b', 'format_1_starts'), ('c', 'chunks'), ('d', 'hold_debts'), ('e', 'attempts'), ('f', 'forks'),
    ('g', 'format_1_signing_keys'), ('h', 'heads'), ('j', 'journals'), ('k', 'idempotency_keys'), ('l', 'scheduled_calls'),
    ('o', 'holds'), ('p', 'producers'), ('q', 'queued_calls'), ('r', 'session_streams'), ('s', 'sessions'),
    ('t', 'alarms'), ('u', 'plain_streams'), ('v', 'attachments'), ('w', 'lifecycles'), ('x', 'format_1_secrets'),
    ('y', 'metadata'), ('i', 'lineages'), ('m', 'ageing_agents'), ('n', 'fork_references'), ('z', 'trim_points'),
    ('D', 'sent_calls'), ('E', 'key_removals'), ('K', 'checkpoints'), ('M', 'migrated'), ('S', 'replay_starts'),
    ('Q', 'quarantines'), ('Z', 'erasures'), ('H', 'held');
