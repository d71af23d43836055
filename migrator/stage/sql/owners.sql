-- The owner of each entry that has a claim, and the reason in words. An entry is contested if
-- several claimants share the strongest claim; the reason then names them all.
WITH strongest AS (
    SELECT entry_id, product_id, claimant, type || ' ' || text AS claim, min(id)
    FROM claims WHERE rank = 1
    GROUP BY entry_id, product_id),
counted AS (
    SELECT *, count(*) OVER rivals AS claimants,
           group_concat(claimant || ' by ' || claim, ', ') OVER rivals AS all_claims
    FROM strongest
    WINDOW rivals AS (PARTITION BY entry_id ORDER BY product_id NULLS LAST
                      ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
SELECT DISTINCT entry_id AS entry,
       CASE WHEN claimants > 1 THEN 'contested'
            WHEN product_id IS NULL THEN 'platform'
            ELSE 'product' END AS owner,
       iif(claimants > 1, NULL, product_id) AS product,
       iif(claimants > 1, all_claims, claim) AS claim
FROM counted
ORDER BY entry_id;
