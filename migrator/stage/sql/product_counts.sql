-- The figures of each product: by name or, with :largest_first, by the number of moved entries.
WITH lines AS (SELECT product_id, count(*) AS entries, sum(moved) AS moved
               FROM entry LEFT JOIN fate USING (id) GROUP BY product_id),
     layers AS (SELECT m.product_id, count(g.id) AS guards, max(m.weight) > 0 AS has_override
                FROM configmap AS m LEFT JOIN guard AS g ON g.configmap_id = m.id
                GROUP BY m.product_id)
SELECT p.id AS product, coalesce(entries, 0) AS entries, coalesce(moved, 0) AS moved,
       coalesce(guards, 0) AS guards, coalesce(has_override, 0) AS has_override
FROM product AS p
LEFT JOIN lines ON lines.product_id = p.id
LEFT JOIN layers ON layers.product_id = p.id
ORDER BY iif(:largest_first, coalesce(moved, 0), 0) DESC, p.id;
