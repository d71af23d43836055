-- Gives the copy of a version-1 file the tables and columns that version 2 added. Each sentence
-- becomes a phrase without arguments.

CREATE TABLE stored.phrase AS
SELECT row_number() OVER (ORDER BY english) - 1 AS id, 'verbatim' AS code, english
FROM (SELECT reason AS english FROM stored.fate
      UNION SELECT text FROM stored.proof_note
      UNION SELECT state FROM stored.guard
      UNION SELECT state FROM stored.hazard
      UNION SELECT rule_before FROM stored.hazard
      UNION SELECT rule_after FROM stored.hazard
      UNION SELECT remedy FROM stored.hazard)
WHERE english IS NOT NULL;

CREATE INDEX stored.phrase_by_english ON phrase (english);

ALTER TABLE stored.fate ADD COLUMN reason_id;
UPDATE stored.fate SET
    reason_id = (SELECT id FROM stored.phrase WHERE english = reason);

ALTER TABLE stored.guard ADD COLUMN state_id;
UPDATE stored.guard SET
    state_id = (SELECT id FROM stored.phrase WHERE english = state);

ALTER TABLE stored.hazard ADD COLUMN state_id;
ALTER TABLE stored.hazard ADD COLUMN rule_before_id;
ALTER TABLE stored.hazard ADD COLUMN rule_after_id;
ALTER TABLE stored.hazard ADD COLUMN remedy_id;
UPDATE stored.hazard SET
    state_id = (SELECT id FROM stored.phrase WHERE english = state),
    rule_before_id = (SELECT id FROM stored.phrase WHERE english = rule_before),
    rule_after_id = (SELECT id FROM stored.phrase WHERE english = rule_after),
    remedy_id = (SELECT id FROM stored.phrase WHERE english = remedy);

CREATE TABLE stored.covered AS
SELECT row_number() OVER (ORDER BY n.id) - 1 AS id, p.id AS phrase_id
FROM stored.proof_note AS n JOIN stored.phrase AS p ON p.english = n.text WHERE n.kind = 'covered';

CREATE TABLE stored.assumed AS
SELECT row_number() OVER (ORDER BY n.id) - 1 AS id, p.id AS phrase_id
FROM stored.proof_note AS n JOIN stored.phrase AS p ON p.english = n.text WHERE n.kind = 'assumed';

CREATE TABLE stored.set_option AS
SELECT row_number() OVER (ORDER BY id) - 1 AS id, text
FROM stored.chart_argument WHERE option = 'set';

CREATE TABLE stored.assume_option AS
SELECT row_number() OVER (ORDER BY id) - 1 AS id, text
FROM stored.chart_argument WHERE option = 'assume';
