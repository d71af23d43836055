-- The products, by name.
INSERT INTO product (id, name, namespace, name_guessed, namespace_guessed, repo, path, changes,
    changed_at, changed_by, changed_in)
VALUES (:id, :name, :namespace, :name_guessed, :namespace_guessed, :repo, :path, :changes,
    :changed_at, :changed_by, :changed_in);

SELECT id, name, namespace, name_guessed, namespace_guessed, repo, path, changes, changed_at,
    changed_by, changed_in
FROM product ORDER BY id;
