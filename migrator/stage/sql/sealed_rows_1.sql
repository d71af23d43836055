-- The rows and columns that the checksum of a version-1 file covers.
SELECT id, 0, file, path, revision, bytes, namespace, name, weight, release_namespace,
    kvs_separator, values_json, rendered, products_inferred FROM stored.baseline;
SELECT id, option = 'assume', text FROM stored.chart_argument;
SELECT id, 0, state, since, changes, changed_at, changed_by, changed_in, releases, released_at,
    released_by, released_in, releases_are_tags FROM stored.history;
SELECT id, 0, name, value, assumed FROM stored.switch;
SELECT id, 0, name, namespace, name_guessed, namespace_guessed, repo, path, changes, changed_at,
    changed_by, changed_in FROM stored.product;
SELECT id, 0, data_key, rule, line, col, active, pin, owner, product_id, claim FROM stored.entry;
SELECT id, entry_id, switch_id, wanted FROM stored.condition;
SELECT id, 0, proved, hazards_cut FROM stored.plan;
SELECT id, kind = 'assumed', text FROM stored.proof_note;
SELECT id, 0, moved, configmap_position, reason FROM stored.fate;
SELECT id, product_id, namespace, name, weight, existed, carried_notes FROM stored.configmap;
SELECT id, configmap_id, data_key, rule FROM stored.carried_rule;
SELECT id, configmap_id, entry_id FROM stored.placement;
SELECT id, configmap_id, data_key, rule, copies_entry_id, event, key, value, reading, state,
    action_before, action_after FROM stored.guard;
SELECT id, product_id, name, event, key, value, value_unknown, action, source FROM
    stored.product_test;
SELECT id, 0, product_id, event, key, value, reading, state, action_before, action_after,
    rule_before, rule_after, remedy FROM stored.hazard;
SELECT id, 0, namespace, name, weight FROM stored.other_layer;
SELECT id, layer_id, data_key, rule FROM stored.other_rule;
