-- How often the file changed, and the chart was released.
INSERT INTO history (id, state, since, changes, changed_at, changed_by, changed_in, releases,
    released_at, released_by, released_in, releases_are_tags)
VALUES (:id, :state, :since, :changes, :changed_at, :changed_by, :changed_in, :releases,
    :released_at, :released_by, :released_in, :releases_are_tags);

SELECT id, state, since, changes, changed_at, changed_by, changed_in, releases, released_at,
    released_by, released_in, releases_are_tags
FROM history ORDER BY id;
