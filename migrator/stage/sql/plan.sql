-- One row, once there is a plan.
INSERT INTO plan (id, proved)
VALUES (:id, :proved);

SELECT id, proved
FROM plan ORDER BY id;
