-- The tables of a database, each after those that it refers to. SCHEMA is filled in, since SQL
-- cannot bind one.
SELECT name FROM SCHEMA.sqlite_master WHERE type = 'table' ORDER BY rowid;
