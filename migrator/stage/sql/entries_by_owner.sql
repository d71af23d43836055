-- The products' entries first, then those that stay, and last those that need attention.
SELECT id FROM entry
ORDER BY CASE owner WHEN 'product' THEN 0 WHEN 'platform' THEN 1 WHEN 'unowned' THEN 2 ELSE 3 END,
         product_id, kind_order(data_key), id;
