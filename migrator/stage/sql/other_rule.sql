-- The rules of each layer that was already in the cluster.
INSERT INTO other_rule (id, layer_id, data_key, rule)
VALUES (:id, :parent, :data_key, :rule);

SELECT id, layer_id AS parent, data_key, rule
FROM other_rule ORDER BY id;
