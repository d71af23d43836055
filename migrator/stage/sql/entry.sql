-- Every rule line of the chart file, in file order.
INSERT INTO entry (id, data_key, rule, line, col, active, pin, owner, product_id, claim)
VALUES (:id, :data_key, :rule, :line, :col, :active, :pin, :owner, :product_id, :claim);

SELECT id, data_key, rule, line, col, active, pin, owner, product_id, claim
FROM entry ORDER BY id;
