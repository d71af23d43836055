-- What a plain split would have changed.
INSERT INTO hazard (id, product_id, event, key, value, reading, state, action_before, action_after,
    rule_before, rule_after, remedy)
VALUES (:id, :product_id, :event, :key, :value, :reading, :state, :action_before, :action_after,
    :rule_before, :rule_after, :remedy);

SELECT id, product_id, event, key, value, reading, state, action_before, action_after, rule_before,
    rule_after, remedy
FROM hazard ORDER BY id;
