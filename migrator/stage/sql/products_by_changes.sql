-- The products, those whose rules changed most often first.
SELECT id FROM product ORDER BY changes DESC, id;
