-- The values that conditions test.
INSERT INTO switch (id, name, value, assumed)
VALUES (:id, :name, :value, :assumed);

SELECT id, name, value, assumed
FROM switch ORDER BY id;
