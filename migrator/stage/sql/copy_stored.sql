-- Writes the statements that copy a stored file into a new database, whose constraints then judge
-- it. A column that the file lacks gets its default.
SELECT printf('INSERT INTO main.%s (%s) SELECT %s FROM stored.%s;', name, columns, columns, name)
       AS statement
FROM (SELECT t.name, t.rowid AS position, group_concat(c.name) AS columns
      FROM main.sqlite_master AS t, pragma_table_info(t.name, 'main') AS c
      WHERE t.type = 'table'
        AND c.name IN (SELECT name FROM pragma_table_info(t.name, 'stored'))
      GROUP BY t.name)
ORDER BY position;
