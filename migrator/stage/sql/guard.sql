-- Each ConfigMap's guards.
INSERT INTO guard (id, configmap_id, data_key, rule, copies_entry_id, event, key, value, reading,
    state, action_before, action_after)
VALUES (:id, :parent, :data_key, :rule, :copies_entry_id, :event, :key, :value, :reading, :state,
    :action_before, :action_after);

SELECT id, configmap_id AS parent, data_key, rule, copies_entry_id, event, key, value, reading,
    state, action_before, action_after
FROM guard ORDER BY id;
