-- The layers once the migration is complete, in the order they are asked. Guards are not counted.
WITH held AS (SELECT configmap_id, count(*) AS rules
              FROM (SELECT configmap_id FROM carried_rule
                    UNION ALL SELECT configmap_id FROM placement)
              GROUP BY configmap_id),
     foreign_held AS (SELECT layer_id, count(*) AS rules FROM other_rule GROUP BY layer_id)
SELECT namespace || '/' || name AS layer, weight, 1 AS is_baseline,
       (SELECT count(*) FROM entry JOIN fate USING (id) WHERE active AND NOT moved) AS rules,
       NULL AS product, NULL AS configmap
FROM baseline
UNION ALL
SELECT namespace || '/' || name, weight, 0, coalesce(rules, 0), product_id, position
FROM configmap LEFT JOIN held ON configmap_id = id
UNION ALL
SELECT namespace || '/' || name, weight, 0, coalesce(rules, 0), NULL, NULL
FROM other_layer LEFT JOIN foreign_held ON layer_id = id
WHERE (namespace, name) NOT IN (SELECT namespace, name FROM configmap)
ORDER BY weight DESC, layer;
