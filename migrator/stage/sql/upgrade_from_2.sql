-- Gives the copy of a version-2 file the generated text of version 3. It named only its lists, in
-- the sentences of its proof. A column that version 3 added gets its default.

CREATE TABLE stored.generated_text AS
SELECT row_number() OVER (ORDER BY id) - 1 AS id, json_extract(arguments, '$.dataKey') AS data_key, 0 AS line,
       json_extract(arguments, '$.list') AS source, english AS stand_in, '' AS key_start, 0 AS entries_before
FROM stored.phrase WHERE code IN ('covers-list', 'assumes-list', 'assumes-list-bypassed');
