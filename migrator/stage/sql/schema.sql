-- The staging database, version 4. docs/output.md describes it.
--
-- In every table, id counts the rows from 0, in the order in which they are read back. Times are
-- Unix times. Text that is not UTF-8, or holds a NUL, is stored as a BLOB. A table comes after those
-- that it refers to.

PRAGMA page_size = 1024; -- most tables are tiny
PRAGMA application_id = 0x53594e52; -- "SYNR"
PRAGMA user_version = 4;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON; -- unused bytes are zero, so equal content gives equal files

BEGIN;

-- The inventory.

CREATE TABLE baseline (
    id INTEGER PRIMARY KEY CHECK (id = 0),
    file TEXT NOT NULL,
    path TEXT,
    revision TEXT,
    bytes BLOB NOT NULL,
    namespace TEXT NOT NULL,
    name TEXT NOT NULL,
    weight INTEGER NOT NULL CHECK (weight >= 0),
    release_namespace TEXT NOT NULL,
    kvs_separator TEXT, -- NULL for spaces or tabs; a line break for --kvs-opaque
    values_json TEXT, -- only a plan of version 1 or 2 has values
    accepted INTEGER NOT NULL DEFAULT 3 CHECK (accepted BETWEEN 0 AND 3), -- kvs-guess 1, as-rendered 2
    umbrella TEXT,
    rendered INTEGER NOT NULL CHECK (rendered IN (0, 1)),
    products_inferred INTEGER NOT NULL CHECK (products_inferred IN (0, 1))
);

-- The files of --values, from the folder of this database. What they hold may be secret.
CREATE TABLE values_file (id INTEGER PRIMARY KEY, path TEXT NOT NULL);

-- The arguments of --assume; and those of --set and --set-string that are a truth, or show in a rule.
CREATE TABLE set_option (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE set_string_option (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE assume_option (id INTEGER PRIMARY KEY, text TEXT NOT NULL);

CREATE TABLE history (
    id INTEGER PRIMARY KEY CHECK (id = 0),
    state TEXT NOT NULL CHECK (state IN ('none', 'whole', 'cut')),
    since INTEGER NOT NULL,
    changes INTEGER NOT NULL CHECK (changes >= 0),
    changed_at INTEGER NOT NULL,
    changed_by TEXT,
    changed_in TEXT,
    releases INTEGER NOT NULL CHECK (releases >= 0),
    released_at INTEGER NOT NULL,
    released_by TEXT,
    released_in TEXT,
    releases_are_tags INTEGER NOT NULL CHECK (releases_are_tags IN (0, 1))
);

CREATE TABLE switch (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    value INTEGER NOT NULL CHECK (value IN (0, 1)),
    test TEXT, -- the pipeline with which another chart can ask it
    assumed INTEGER NOT NULL CHECK (assumed IN (0, 1))
);

-- A switch with parts is an "or": it holds when one of them has the wanted value.
CREATE TABLE switch_part (
    id INTEGER PRIMARY KEY,
    switch_id INTEGER NOT NULL REFERENCES switch,
    part_id INTEGER NOT NULL REFERENCES switch CHECK (part_id < switch_id),
    wanted INTEGER NOT NULL CHECK (wanted IN (0, 1))
);

CREATE TABLE product (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    namespace TEXT NOT NULL,
    stem TEXT, -- in place of the name, before -rules and -override
    ship TEXT NOT NULL DEFAULT 'manifest' CHECK (ship IN ('manifest', 'helm')),
    name_guessed INTEGER NOT NULL CHECK (name_guessed IN (0, 1)),
    namespace_guessed INTEGER NOT NULL CHECK (namespace_guessed IN (0, 1)),
    repo TEXT,
    path TEXT,
    deploy TEXT,
    deploys_chart INTEGER NOT NULL DEFAULT 0 CHECK (deploys_chart IN (0, 1)),
    changes INTEGER NOT NULL CHECK (changes >= 0),
    changed_at INTEGER NOT NULL,
    changed_by TEXT,
    changed_in TEXT
);

CREATE TABLE key_claim (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES product,
    type TEXT NOT NULL,
    text TEXT NOT NULL
);

-- SQLite builds a temporary index for each longer IN list on each insert, hence the ORs.
CREATE TABLE entry (
    id INTEGER PRIMARY KEY,
    data_key TEXT NOT NULL,
    rule TEXT NOT NULL CHECK (rule <> ''),
    line INTEGER NOT NULL CHECK (line >= 0),
    col INTEGER NOT NULL CHECK (col >= 0),
    active INTEGER NOT NULL CHECK (active IN (0, 1)),
    pin TEXT NOT NULL CHECK (pin = 'none' OR pin = 'condition' OR pin = 'disabled'
                             OR pin = 'values' OR pin = 'rendered' OR pin = 'uncuttable'),
    portable INTEGER NOT NULL DEFAULT 0 CHECK (portable IN (0, 1)),
    source TEXT, -- the template text of a portable line that prints values
    owner TEXT NOT NULL CHECK (owner = 'product' OR owner = 'platform'
                               OR owner = 'contested' OR owner = 'unowned'),
    product_id INTEGER REFERENCES product,
    claim TEXT,
    CHECK ((owner = 'product') = (product_id IS NOT NULL))
);

CREATE INDEX entry_by_product ON entry (product_id);

-- Every claim that fits an entry. The view "claims" ranks them, and the entry's owner follows from
-- that. A file of a version before 4 has only the result.
CREATE TABLE claim (
    id INTEGER PRIMARY KEY,
    entry_id INTEGER NOT NULL REFERENCES entry,
    product_id INTEGER REFERENCES product, -- NULL for the platform
    type TEXT NOT NULL,
    text TEXT NOT NULL
);

-- The comment lines that an entry stands under, and those directly above it.
CREATE TABLE entry_heading (
    id INTEGER PRIMARY KEY,
    entry_id INTEGER NOT NULL REFERENCES entry,
    text TEXT NOT NULL
);

CREATE TABLE entry_comment (
    id INTEGER PRIMARY KEY,
    entry_id INTEGER NOT NULL REFERENCES entry,
    text TEXT NOT NULL
);

-- An entry is rendered when each of its switches has the wanted value.
CREATE TABLE condition (
    id INTEGER PRIMARY KEY,
    entry_id INTEGER NOT NULL REFERENCES entry,
    switch_id INTEGER NOT NULL REFERENCES switch,
    wanted INTEGER NOT NULL CHECK (wanted IN (0, 1)),
    UNIQUE (entry_id, switch_id, wanted)
);

-- Where the chart may print any lines of a data key whose keys have that start.
CREATE TABLE generated_text (
    id INTEGER PRIMARY KEY,
    data_key TEXT NOT NULL,
    line INTEGER NOT NULL CHECK (line >= 0),
    source TEXT NOT NULL,
    stand_in TEXT NOT NULL, -- what a proof calls those lines
    key_start TEXT NOT NULL,
    entries_before INTEGER NOT NULL CHECK (entries_before >= 0)
);

CREATE TABLE generated_condition (
    id INTEGER PRIMARY KEY,
    generated_id INTEGER NOT NULL REFERENCES generated_text,
    switch_id INTEGER NOT NULL REFERENCES switch,
    wanted INTEGER NOT NULL CHECK (wanted IN (0, 1))
);

-- The layers that were already in the cluster.
CREATE TABLE other_layer (
    id INTEGER PRIMARY KEY,
    namespace TEXT NOT NULL,
    name TEXT NOT NULL,
    weight INTEGER NOT NULL CHECK (weight >= 0),
    UNIQUE (namespace, name)
);

CREATE TABLE other_rule (
    id INTEGER PRIMARY KEY,
    layer_id INTEGER NOT NULL REFERENCES other_layer,
    data_key TEXT NOT NULL,
    rule TEXT NOT NULL
);

-- The sites that were named or dumped, and how far each one's baseline is from the chart.
CREATE TABLE site (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    declared INTEGER NOT NULL DEFAULT 0 CHECK (declared IN (0, 1)), -- in products.yaml
    dump TEXT, -- the file that is named there, from the folder of this database
    has_values INTEGER NOT NULL DEFAULT 0 CHECK (has_values IN (0, 1)),
    dumped INTEGER NOT NULL DEFAULT 1 CHECK (dumped IN (0, 1)),
    baseline_uid TEXT,
    weight INTEGER NOT NULL DEFAULT 0 CHECK (weight >= 0),
    layers INTEGER NOT NULL CHECK (layers >= 0),
    own_lines INTEGER NOT NULL CHECK (own_lines >= 0),
    missing_lines INTEGER NOT NULL CHECK (missing_lines >= 0)
);

CREATE TABLE site_values_file (
    id INTEGER PRIMARY KEY,
    site_id INTEGER NOT NULL REFERENCES site,
    path TEXT NOT NULL
);

-- The plan. These tables are empty in an inventory.

CREATE TABLE plan (
    id INTEGER PRIMARY KEY CHECK (id = 0),
    proved INTEGER NOT NULL CHECK (proved IN (0, 1)),
    has_snapshot INTEGER NOT NULL DEFAULT 1 CHECK (has_snapshot IN (0, 1)),
    hazards_cut INTEGER NOT NULL CHECK (hazards_cut IN (0, 1))
);

-- Each distinct reason, remedy or other sentence. The words follow from the code and the arguments;
-- they are stored for people who query the file. A sentence of version 1 has nothing else.
CREATE TABLE phrase (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL,
    arguments TEXT, -- a JSON object
    english TEXT NOT NULL
);

-- What the proof covers, and what it assumes.
CREATE TABLE covered (id INTEGER PRIMARY KEY, phrase_id INTEGER NOT NULL REFERENCES phrase);
CREATE TABLE assumed (id INTEGER PRIMARY KEY, phrase_id INTEGER NOT NULL REFERENCES phrase);

CREATE TABLE fate (
    id INTEGER PRIMARY KEY REFERENCES entry,
    moved INTEGER NOT NULL CHECK (moved IN (0, 1)),
    configmap_position INTEGER, -- among the ConfigMaps of the entry's product, when it moved
    reason_id INTEGER REFERENCES phrase,
    CHECK (NOT moved OR configmap_position IS NOT NULL)
);

CREATE TABLE configmap (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES product,
    position INTEGER NOT NULL,
    namespace TEXT NOT NULL,
    name TEXT NOT NULL,
    weight INTEGER NOT NULL CHECK (weight >= 0),
    existed INTEGER NOT NULL CHECK (existed IN (0, 1)),
    carried_risks INTEGER NOT NULL DEFAULT 0 CHECK (carried_risks BETWEEN 0 AND 3),
    carried_assumed TEXT,
    carried_notes TEXT,
    carried_known TEXT,
    UNIQUE (product_id, position),
    UNIQUE (namespace, name)
);

-- What a ConfigMap holds: rules from an earlier round, moved entries, and guards.
CREATE TABLE carried_rule (
    id INTEGER PRIMARY KEY,
    configmap_id INTEGER NOT NULL REFERENCES configmap,
    data_key TEXT NOT NULL,
    rule TEXT NOT NULL,
    source TEXT,
    inactive INTEGER NOT NULL DEFAULT 0 CHECK (inactive IN (0, 1))
);

CREATE TABLE carried_condition (
    id INTEGER PRIMARY KEY,
    rule_id INTEGER NOT NULL REFERENCES carried_rule,
    switch_id INTEGER NOT NULL REFERENCES switch,
    wanted INTEGER NOT NULL CHECK (wanted IN (0, 1))
);

CREATE TABLE carried_comment (
    id INTEGER PRIMARY KEY,
    configmap_id INTEGER NOT NULL REFERENCES configmap,
    data_key TEXT NOT NULL,
    text TEXT NOT NULL
);

-- What `check` would say of a ConfigMap, if its annotation did not list that as known.
CREATE TABLE known_finding (
    id INTEGER PRIMARY KEY,
    configmap_id INTEGER NOT NULL REFERENCES configmap,
    code TEXT NOT NULL,
    rule TEXT,
    in_end_state INTEGER NOT NULL DEFAULT 1 CHECK (in_end_state IN (0, 1))
);

CREATE TABLE placement (
    id INTEGER PRIMARY KEY,
    configmap_id INTEGER NOT NULL REFERENCES configmap,
    entry_id INTEGER NOT NULL REFERENCES entry
);

CREATE TABLE guard (
    id INTEGER PRIMARY KEY,
    configmap_id INTEGER NOT NULL REFERENCES configmap,
    data_key TEXT NOT NULL,
    rule TEXT NOT NULL,
    source TEXT,
    copies_entry_id INTEGER NOT NULL REFERENCES entry,
    -- What would go wrong without it.
    event TEXT NOT NULL CHECK (event IN ('put', 'delete')),
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    reading INTEGER NOT NULL CHECK (reading BETWEEN 0 AND 15),
    state_id INTEGER REFERENCES phrase,
    action_before TEXT NOT NULL,
    action_after TEXT NOT NULL
);

-- A guard has the conditions of the entry that it copies, and these of a line whose action it takes.
CREATE TABLE guard_condition (
    id INTEGER PRIMARY KEY,
    guard_id INTEGER NOT NULL REFERENCES guard,
    switch_id INTEGER NOT NULL REFERENCES switch,
    wanted INTEGER NOT NULL CHECK (wanted IN (0, 1))
);

-- The defaults of a product's chart; a later row lies over an earlier one.
CREATE TABLE chart_values (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES product,
    json TEXT NOT NULL
);

CREATE TABLE product_test (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES product,
    name TEXT NOT NULL,
    event TEXT NOT NULL CHECK (event IN ('put', 'delete')),
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    value_unknown INTEGER NOT NULL CHECK (value_unknown IN (0, 1)),
    action TEXT NOT NULL,
    source TEXT
);

-- What a plain split at weight 0 would have changed.
CREATE TABLE hazard (
    id INTEGER PRIMARY KEY,
    product_id INTEGER REFERENCES product,
    event TEXT NOT NULL CHECK (event IN ('put', 'delete')),
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    reading INTEGER NOT NULL CHECK (reading BETWEEN 0 AND 15),
    state_id INTEGER REFERENCES phrase,
    action_before TEXT NOT NULL,
    action_after TEXT NOT NULL,
    rule_before_id INTEGER REFERENCES phrase,
    rule_after_id INTEGER REFERENCES phrase,
    remedy_id INTEGER REFERENCES phrase
);

CREATE INDEX hazard_by_product ON hazard (product_id);

-- SQLite notices a damaged page, but not a damaged rule. This does.
CREATE TABLE seal (
    id INTEGER PRIMARY KEY CHECK (id = 0),
    checksum INTEGER NOT NULL
);

-- Views, for people.

CREATE VIEW entries AS
SELECT e.line, e.data_key, e.rule, e.owner, p.name AS product, e.claim,
       (SELECT group_concat(iif(c.wanted, '', 'not ') || s.name, ' and ')
        FROM condition AS c JOIN switch AS s ON s.id = c.switch_id
        WHERE c.entry_id = e.id) AS condition,
       e.active, e.pin,
       CASE f.moved WHEN 1 THEN 'moved' WHEN 0 THEN 'kept' END AS fate,
       m.namespace || '/' || m.name AS configmap,
       r.english AS reason, r.code AS reason_code, r.arguments AS reason_arguments
FROM entry AS e
LEFT JOIN product AS p ON p.id = e.product_id
LEFT JOIN fate AS f ON f.id = e.id
LEFT JOIN phrase AS r ON r.id = f.reason_id
LEFT JOIN configmap AS m
       ON f.moved AND m.product_id = e.product_id AND m.position = f.configmap_position
ORDER BY e.id;

-- Why an entry has its owner: the claims of rank 1 win, and tie if they are of several claimants.
-- A match beats a prefix, that a group, and that a namespace; a longer prefix or group a shorter.
CREATE VIEW claims AS
SELECT c.id, c.entry_id, e.line, e.rule, c.product_id, coalesce(p.name, 'platform') AS claimant,
       c.type, c.text,
       rank() OVER (
           PARTITION BY c.entry_id
           ORDER BY CASE c.type WHEN 'match' THEN 0 WHEN 'prefix' THEN 1 WHEN 'group' THEN 2 ELSE 3 END,
                    iif(c.type = 'match', 0, length(CAST(c.text AS BLOB))) DESC) AS rank
FROM claim AS c
LEFT JOIN entry AS e ON e.id = c.entry_id
LEFT JOIN product AS p ON p.id = c.product_id;

CREATE VIEW products AS
SELECT p.name, p.namespace, count(e.id) AS entries, count(nullif(f.moved, 0)) AS moved,
       p.changes, iif(p.changes, datetime(p.changed_at, 'unixepoch'), NULL) AS last_change,
       p.changed_by AS last_author, (SELECT releases FROM history) AS chart_releases
FROM product AS p
LEFT JOIN entry AS e ON e.product_id = p.id
LEFT JOIN fate AS f ON f.id = e.id
GROUP BY p.id
ORDER BY p.id;

CREATE VIEW guards AS
SELECT p.name AS product, m.namespace || '/' || m.name AS configmap, g.data_key, g.rule,
       e.line AS copies_line, g.event, g.key, g.action_before, g.action_after
FROM guard AS g
JOIN configmap AS m ON m.id = g.configmap_id
JOIN product AS p ON p.id = m.product_id
JOIN entry AS e ON e.id = g.copies_entry_id
ORDER BY g.id;

CREATE VIEW hazards AS
SELECT p.name AS product, h.event, h.key, s.english AS state, h.action_before, h.action_after,
       r.english AS remedy
FROM hazard AS h
LEFT JOIN product AS p ON p.id = h.product_id
LEFT JOIN phrase AS s ON s.id = h.state_id
LEFT JOIN phrase AS r ON r.id = h.remedy_id
ORDER BY h.id;

COMMIT;
