-- The switches that each entry stands under.
INSERT INTO condition (id, entry_id, switch_id, wanted)
VALUES (:id, :parent, :switch_id, :wanted);

SELECT id, entry_id AS parent, switch_id, wanted
FROM condition ORDER BY id;
