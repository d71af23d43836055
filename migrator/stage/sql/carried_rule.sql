-- What each ConfigMap holds from an earlier round.
INSERT INTO carried_rule (id, configmap_id, data_key, rule)
VALUES (:id, :parent, :data_key, :rule);

SELECT id, configmap_id AS parent, data_key, rule
FROM carried_rule ORDER BY id;
