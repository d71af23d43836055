-- The figures of the whole migration, as one row. In an inventory nothing has moved.
WITH e AS (SELECT owner, coalesce(moved, 0) AS moved FROM entry LEFT JOIN fate USING (id))
SELECT count(*) FILTER (WHERE owner = 'product') AS product_entries,
       count(*) FILTER (WHERE owner = 'platform') AS platform_entries,
       count(*) FILTER (WHERE owner = 'unowned') AS unowned_entries,
       count(*) FILTER (WHERE owner = 'contested') AS contested_entries,
       count(*) FILTER (WHERE moved) AS moved,
       (SELECT count(*) FROM configmap) AS configmaps,
       (SELECT count(DISTINCT product_id) FROM configmap) AS products_with_configmaps,
       (SELECT count(*) FROM guard) AS guards
FROM e;
