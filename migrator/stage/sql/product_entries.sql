-- One product's moved entries, or its kept ones, in file order.
SELECT id FROM entry JOIN fate USING (id)
WHERE product_id = :product AND moved = :moved
ORDER BY id;
