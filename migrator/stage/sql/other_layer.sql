-- The layers that were already in the cluster.
INSERT INTO other_layer (id, namespace, name, weight)
VALUES (:id, :namespace, :name, :weight);

SELECT id, namespace, name, weight
FROM other_layer ORDER BY id;
