-- Writes the statements that give what the checksum covers: the rows of every table but its own,
-- and the names of their columns. SCHEMA is filled in, since SQL cannot bind one.
SELECT printf('SELECT * FROM SCHEMA."%w"; SELECT %Q, name FROM pragma_table_info(%Q, %Q);',
              name, name, name, 'SCHEMA') AS statement
FROM SCHEMA.sqlite_master
WHERE type = 'table' AND name <> 'seal';
