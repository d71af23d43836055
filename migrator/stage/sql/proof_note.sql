-- What the proof covers (parent 0), then what it assumes (parent 1).
INSERT INTO proof_note (id, kind, text) VALUES (:id, iif(:parent, 'assumed', 'covered'), :text);

SELECT id, kind = 'assumed' AS parent, text FROM proof_note ORDER BY id;
