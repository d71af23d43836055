-- The entries that each ConfigMap takes.
INSERT INTO placement (id, configmap_id, entry_id)
VALUES (:id, :parent, :entry_id);

SELECT id, configmap_id AS parent, entry_id
FROM placement ORDER BY id;
