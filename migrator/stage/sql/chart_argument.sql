-- The arguments of --set (parent 0), then those of --assume (parent 1).
INSERT INTO chart_argument (id, option, text) VALUES (:id, iif(:parent, 'assume', 'set'), :text);

SELECT id, option = 'assume' AS parent, text FROM chart_argument ORDER BY id;
