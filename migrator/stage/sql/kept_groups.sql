-- The kept entries, grouped by owner and reason, at most :limit of each group. Groups that need
-- someone's attention come first, then the larger ones.
WITH kept AS (SELECT id, owner IN ('product', 'contested') AS needs_attention,
                     count(*) OVER alike AS group_size, min(id) OVER alike AS first,
                     row_number() OVER (alike ORDER BY id) AS position
              FROM entry JOIN fate USING (id)
              WHERE NOT moved
              WINDOW alike AS (PARTITION BY owner, product_id, reason_id))
SELECT id AS entry, position, group_size, needs_attention
FROM kept
WHERE position <= :limit
ORDER BY needs_attention DESC, group_size DESC, first, id;
