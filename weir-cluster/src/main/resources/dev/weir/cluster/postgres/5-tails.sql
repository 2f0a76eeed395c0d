-- The chunk that a stream is still filling is stored in parts. Their keys have a slot in place of an end, with the highest bit
-- set, and their ends come just before the last four bytes of the value.
CREATE FUNCTION weir_part_end(content bytea) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN weir_integer(substr(content, octet_length(content) - 11, 8));

-- A slot is stale if the first is gone, or if an earlier one has been written over with a part that ends later.
CREATE FUNCTION weir_part_is_live(slot bytea, part_end bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT bool_or(key = first_slot) AND bool_and(key = slot OR weir_part_end(content) < part_end)
    FROM weir_live_entries, (SELECT substr(slot, 1, length(slot) - 8) || '\x8000000000000000'::bytea AS first_slot) AS stack
    WHERE key BETWEEN first_slot AND slot
$$;

CREATE OR REPLACE VIEW weir_chunks AS
SELECT partition, owner, weir_integer(substr(key, 19, 8)) AS invocation,
    encode(substr(key, 27, greatest(0, length(key) - 34)), 'hex') AS stream,
    CASE WHEN is_part THEN weir_part_end(value) ELSE weir_integer(substr(key, length(key) - 7)) END AS end_position,
    CASE WHEN get_byte(value, size) = 1 THEN '[' || convert_from(substr(value, 1, size - 1), 'UTF8') || ']' END AS items,
    substr(value, 1, size) AS data
FROM weir_records, LATERAL (
    SELECT CASE WHEN kind = 'chunks' THEN weir_integer(substr(value, bytes - 3))::integer END AS size,
        CASE WHEN kind = 'chunks' THEN get_byte(key, length(key) - 8) >= 128 END AS is_part) AS chunk
WHERE kind = 'chunks' AND CASE WHEN is_part THEN weir_part_is_live(key, weir_part_end(value)) ELSE true END;
