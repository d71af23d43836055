-- What the plan does with each entry.
INSERT INTO fate (id, moved, configmap_position, reason)
VALUES (:id, :moved, :configmap_position, :reason);

SELECT id, moved, configmap_position, reason
FROM fate ORDER BY id;
