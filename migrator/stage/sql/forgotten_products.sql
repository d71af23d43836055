-- The products of an earlier plan that this migration lacks, although their ConfigMaps are live.
SELECT DISTINCT p.name, m.namespace
FROM earlier.product AS p
JOIN earlier.configmap AS m ON m.product_id = p.id
JOIN main.other_layer AS live ON live.namespace = m.namespace AND live.name = m.name
WHERE p.name NOT IN (SELECT name FROM main.product)
ORDER BY p.name;
