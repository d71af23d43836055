-- One row, once there is a plan.
INSERT INTO plan (id, proved, hazards_cut)
VALUES (:id, :proved, :hazards_cut);

SELECT id, proved, hazards_cut
FROM plan ORDER BY id;
