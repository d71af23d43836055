-- The layers once the migration is complete, in the order they are asked. With :only, which is
-- otherwise -1, that product alone has moved. "rules" counts the baseline's entries, and the rules
-- of a layer that the plan does not write.
WITH written AS (SELECT * FROM configmap WHERE :only IN (-1, product_id)),
     held AS (SELECT layer_id, count(*) AS rules FROM other_rule GROUP BY layer_id)
SELECT namespace || '/' || name AS layer, weight, 1 AS is_baseline,
       (SELECT count(*) FROM entry JOIN fate USING (id)
        WHERE NOT (moved AND :only IN (-1, product_id))) AS rules,
       NULL AS product, NULL AS configmap
FROM baseline
UNION ALL
SELECT namespace || '/' || name, weight, 0, 0, product_id, position FROM written
UNION ALL
SELECT namespace || '/' || name, weight, 0, coalesce(rules, 0), NULL, NULL
FROM other_layer LEFT JOIN held ON layer_id = id
WHERE (namespace, name) NOT IN (SELECT namespace, name FROM written)
ORDER BY weight DESC, layer;
