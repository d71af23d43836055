-- The rules that an earlier plan put in a product's ConfigMap, and that are now neither in the
-- baseline nor in another layer. Guards do not count, since a new plan works them out again.
-- Nor does a line that depends on values while its ConfigMap is live: a site may have it off.
WITH placed AS (
    SELECT 0 AS part, e.id, e.data_key, e.rule, m.id AS configmap_id,
           e.pin <> 'none' OR e.source IS NOT NULL AS uses_values
    FROM earlier.entry AS e
    JOIN earlier.fate AS f ON f.id = e.id AND f.moved
    JOIN earlier.configmap AS m ON m.product_id = e.product_id AND m.position = f.configmap_position
    UNION ALL
    SELECT 1, id, data_key, rule, configmap_id,
           source IS NOT NULL OR id IN (SELECT rule_id FROM earlier.carried_condition)
    FROM earlier.carried_rule)
SELECT placed.rule, m.namespace || '/' || m.name AS configmap
FROM placed JOIN earlier.configmap AS m ON m.id = placed.configmap_id
WHERE (placed.data_key, placed.rule) NOT IN (SELECT data_key, rule FROM main.entry
                                             UNION SELECT data_key, rule FROM main.other_rule)
  AND NOT (placed.uses_values
           AND (m.namespace, m.name) IN (SELECT namespace, name FROM main.other_layer))
ORDER BY placed.part, placed.id;
