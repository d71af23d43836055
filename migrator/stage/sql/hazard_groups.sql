-- What a plain split would do to each product's keys, the worst product first.
SELECT product_id AS product,
       sum(event = 'put' AND action_after = 'sync') AS overwrites,
       sum(event = 'delete' AND action_after = 'delete') AS deletes,
       sum(event = 'put' AND action_after <> 'sync') AS stops_syncing,
       sum(event = 'delete' AND action_after <> 'delete') AS stops_deleting
FROM hazard
GROUP BY product_id
ORDER BY count(*) DESC, product_id;
