-- The hazards that one product's move would cause.
SELECT id FROM hazard WHERE product_id = :product ORDER BY id;
