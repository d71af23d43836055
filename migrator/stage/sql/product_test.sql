-- Each product's expected verdicts.
INSERT INTO product_test (id, product_id, name, event, key, value, value_unknown, action, source)
VALUES (:id, :parent, :name, :event, :key, :value, :value_unknown, :action, :source);

SELECT id, product_id AS parent, name, event, key, value, value_unknown, action, source
FROM product_test ORDER BY id;
