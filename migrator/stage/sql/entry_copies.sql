-- The entries whose rule another layer has too, with the layers in the order they are asked.
SELECT e.id AS entry, l.namespace || '/' || l.name AS layer
FROM entry AS e
JOIN other_rule AS r USING (data_key, rule)
JOIN other_layer AS l ON l.id = r.layer_id
GROUP BY e.id, l.id
ORDER BY e.id, l.id;
