#include "stage/tables.h"

_Static_assert(sizeof(enum rule_kind) == sizeof(unsigned) && sizeof(unsigned) == sizeof(uint32_t),
               "enums are copied as unsigned, and unsigned as uint32_t");

static const char *kind_word(unsigned value)
{
    return value < KIND_COUNT ? kinds[value].data_key : NULL;
}

static const char *event_word(unsigned value)
{
    return value < EVENT_COUNT ? event_name(value) : NULL;
}

static const char *action_word(unsigned value)
{
    return value < ACTION_COUNT ? action_name(value) : NULL;
}

const char *owner_word(unsigned value)
{
    return value <= OWNER_CONTESTED ? owner_name(value) : NULL;
}

static const char *pin_word(unsigned value)
{
    return value <= PIN_UNCUTTABLE ? pin_name(value) : NULL;
}

static const char *claim_word(unsigned value)
{
    return value < CLAIM_TYPE_COUNT ? claim_type_name(value) : NULL;
}

static const char *shipping_word(unsigned value)
{
    return value <= SHIP_HELM ? shipping_name(value) : NULL;
}

static const char *history_word(unsigned value)
{
    return value <= HISTORY_CUT ? history_state_name(value) : NULL;
}

/* clang-format off */
#define ACTIVITY(counted, verb, offset) \
    {counted, COLUMN_SIZE, (offset) + AT(activity, count)}, \
    {verb "_at", COLUMN_INT64, (offset) + AT(activity, last_at)}, \
    {verb "_by", COLUMN_OPTIONAL, (offset) + AT(activity, last_author)}, \
    {verb "_in", COLUMN_OPTIONAL, (offset) + AT(activity, last_commit)}

#define EXAMPLE(offset) \
    {"event", COLUMN_ENUM, (offset) + AT(example, event), event_word}, \
    {"key", COLUMN_TEXT, (offset) + AT(example, key)}, \
    {"value", COLUMN_TEXT, (offset) + AT(example, value)}, \
    {"reading", COLUMN_UINT32, (offset) + AT(example, reading)}, \
    {"state_id", COLUMN_PHRASE, (offset) + AT(example, state)}, \
    {"action_before", COLUMN_ENUM, (offset) + AT(example, before), action_word}, \
    {"action_after", COLUMN_ENUM, (offset) + AT(example, after), action_word}

#define ROWS(parent, vec) \
    .row_size = sizeof *((struct parent *)NULL)->vec.items, .vec_off = AT(parent, vec)
#define MORE_OF(parent) .row_size = sizeof(struct parent), .vec_off = IN_PARENT

#define TESTS COLUMNS( \
    {"switch_id", COLUMN_SIZE, AT(switch_test, switch_index)}, \
    {"wanted", COLUMN_BOOL, AT(switch_test, wanted)})

static const struct stage_table site_tables[] = {
    {ROWS(planned_site, value_files), .name = "site_values_file",
     .parent_column = "site_id", .columns = COLUMNS(
        {"path", COLUMN_TEXT, 0})},
    {0},
};

static const struct stage_table generated_tables[] = {
    {ROWS(generated_text, line.tests), .name = "generated_condition",
     .parent_column = "generated_id", .columns = TESTS},
    {0},
};

static const struct stage_table switch_tables[] = {
    {ROWS(chart_switch, any_of), .name = "switch_part",
     .parent_column = "switch_id", .columns = COLUMNS(
        {"part_id", COLUMN_SIZE, AT(switch_test, switch_index)},
        {"wanted", COLUMN_BOOL, AT(switch_test, wanted)})},
    {0},
};

static const struct column product_columns[] = {
    {"name", COLUMN_TEXT, AT(product, name)},
    {"namespace", COLUMN_TEXT, AT(product, ns)},
    {"stem", COLUMN_OPTIONAL, AT(product, stem)},
    {"ship", COLUMN_ENUM, AT(product, ship), shipping_word},
    {"name_guessed", COLUMN_BOOL, AT(product, name_guessed)},
    {"namespace_guessed", COLUMN_BOOL, AT(product, ns_guessed)},
    {"repo", COLUMN_OPTIONAL, AT(product, repo)},
    {"path", COLUMN_OPTIONAL, AT(product, path)},
    {"deploy", COLUMN_OPTIONAL, AT(product, deployed)},
    {"deploys_chart", COLUMN_BOOL, AT(product, deploys_chart)},
    ACTIVITY("changes", "changed", AT(product, changes)),
    {0},
};

#define ENTRY_CLAIMS \
    {ROWS(entry, claims), .name = "claim", .parent_column = "entry_id", .columns = COLUMNS( \
        {"product_id", COLUMN_SIZE, AT(claim, product)}, \
        {"type", COLUMN_ENUM, AT(claim, type), claim_word}, \
        {"text", COLUMN_TEXT, AT(claim, text)})}

const struct stage_table claim_tables[] = {
    {ROWS(migration, products), .name = "product", .columns = product_columns},
    {ROWS(migration, entries), .children = (const struct stage_table[]){ENTRY_CLAIMS, {0}}},
    {0},
};

static const struct stage_table entry_tables[] = {
    ENTRY_CLAIMS,
    {ROWS(entry, line.heading), .name = "entry_heading",
     .parent_column = "entry_id", .columns = COLUMNS(
        {"text", COLUMN_TEXT, 0})},
    {ROWS(entry, line.comments), .name = "entry_comment",
     .parent_column = "entry_id", .columns = COLUMNS(
        {"text", COLUMN_TEXT, 0})},
    {ROWS(entry, line.tests), .name = "condition",
     .parent_column = "entry_id", .columns = TESTS},
    {0},
};

static const struct stage_table product_tables[] = {
    {ROWS(product, key_claims), .name = "key_claim",
     .parent_column = "product_id", .columns = COLUMNS(
        {"type", COLUMN_ENUM, AT(claim, type), claim_word},
        {"text", COLUMN_TEXT, AT(claim, text)})},
    {0},
};

static const struct stage_table other_layer_tables[] = {
    {ROWS(other_layer, rules), .name = "other_rule",
     .parent_column = "layer_id", .columns = COLUMNS(
        {"data_key", COLUMN_ENUM, AT(chart_entry, rule.kind), kind_word},
        {"rule", COLUMN_TEXT, AT(chart_entry, rule.text)})},
    {0},
};

const struct stage_table inventory_tables[] = {
    {MORE_OF(migration), .name = "baseline", .columns = COLUMNS(
        {"file", COLUMN_TEXT, AT(migration, file)},
        {"path", COLUMN_OPTIONAL, AT(migration, path)},
        {"revision", COLUMN_OPTIONAL, AT(migration, commit)},
        {"bytes", COLUMN_BYTES, AT(migration, bytes)},
        {"namespace", COLUMN_TEXT, AT(migration, baseline_ns)},
        {"name", COLUMN_TEXT, AT(migration, baseline_name)},
        {"weight", COLUMN_INT64, AT(migration, baseline_weight)},
        {"release_namespace", COLUMN_TEXT, AT(migration, release_ns)},
        {"kvs_separator", COLUMN_OPTIONAL, AT(migration, kvs_separator)},
        {"values_json", COLUMN_OPTIONAL, AT(migration, values)},
        {"umbrella", COLUMN_OPTIONAL, AT(migration, umbrella)},
        {"accepted", COLUMN_UINT32, AT(migration, accepted)},
        {"rendered", COLUMN_BOOL, AT(migration, has_one_rendering)},
        {"products_inferred", COLUMN_BOOL, AT(migration, products_inferred)})},
    {MORE_OF(migration), .name = "history", .columns = COLUMNS(
        {"state", COLUMN_ENUM, AT(migration, history), history_word},
        {"since", COLUMN_INT64, AT(migration, history_since)},
        ACTIVITY("changes", "changed", AT(migration, file_changes)),
        ACTIVITY("releases", "released", AT(migration, releases)),
        {"releases_are_tags", COLUMN_BOOL, AT(migration, releases_are_tags)})},
    {ROWS(migration, value_files), .name = "values_file", .columns = COLUMNS(
        {"path", COLUMN_TEXT, 0})},
    {ROWS(migration, sets), .name = "set_option", .columns = COLUMNS(
        {"text", COLUMN_TEXT, 0})},
    {ROWS(migration, set_strings), .name = "set_string_option", .columns = COLUMNS(
        {"text", COLUMN_TEXT, 0})},
    {ROWS(migration, assumptions), .name = "assume_option", .columns = COLUMNS(
        {"text", COLUMN_TEXT, 0})},
    {ROWS(migration, switches), .name = "switch",
     .children = switch_tables, .columns = COLUMNS(
        {"name", COLUMN_TEXT, AT(chart_switch, name)},
        {"value", COLUMN_BOOL, AT(chart_switch, value)},
        {"assumed", COLUMN_BOOL, AT(chart_switch, assumed)},
        {"test", COLUMN_OPTIONAL, AT(chart_switch, test)})},
    {ROWS(migration, products), .name = "product",
     .children = product_tables, .columns = product_columns},
    {ROWS(migration, entries), .name = "entry",
     .children = entry_tables, .columns = COLUMNS(
        {"data_key", COLUMN_ENUM, AT(entry, line.rule.kind), kind_word},
        {"rule", COLUMN_TEXT, AT(entry, line.rule.text)},
        {"line", COLUMN_UINT32, AT(entry, line.rule.loc.line)},
        {"col", COLUMN_UINT32, AT(entry, line.rule.loc.column)},
        {"active", COLUMN_BOOL, AT(entry, line.active)},
        {"pin", COLUMN_ENUM, AT(entry, line.pin), pin_word},
        {"portable", COLUMN_BOOL, AT(entry, line.portable)},
        {"source", COLUMN_OPTIONAL, AT(entry, line.source)},
        {"owner", COLUMN_ENUM, AT(entry, owner), owner_word},
        {"product_id", COLUMN_SIZE, AT(entry, product)},
        {"claim", COLUMN_OPTIONAL, AT(entry, claim)})},
    {ROWS(migration, generated), .name = "generated_text",
     .children = generated_tables, .columns = COLUMNS(
        {"data_key", COLUMN_ENUM, AT(generated_text, line.rule.kind), kind_word},
        {"line", COLUMN_UINT32, AT(generated_text, line.rule.loc.line)},
        {"source", COLUMN_TEXT, AT(generated_text, line.source)},
        {"stand_in", COLUMN_TEXT, AT(generated_text, line.rule.text)},
        {"key_start", COLUMN_TEXT, AT(generated_text, line.rule.key)},
        {"entries_before", COLUMN_SIZE, AT(generated_text, entries_before)})},
    {ROWS(migration, others), .name = "other_layer",
     .children = other_layer_tables, .columns = COLUMNS(
        {"namespace", COLUMN_TEXT, AT(other_layer, ns)},
        {"name", COLUMN_TEXT, AT(other_layer, name)},
        {"weight", COLUMN_INT64, AT(other_layer, weight)})},
    {ROWS(migration, sites), .name = "site",
     .children = site_tables, .columns = COLUMNS(
        {"name", COLUMN_TEXT, AT(planned_site, name)},
        {"declared", COLUMN_BOOL, AT(planned_site, is_declared)},
        {"dump", COLUMN_OPTIONAL, AT(planned_site, dump)},
        {"has_values", COLUMN_BOOL, AT(planned_site, has_values)},
        {"dumped", COLUMN_BOOL, AT(planned_site, was_dumped)},
        {"baseline_uid", COLUMN_OPTIONAL, AT(planned_site, uid)},
        {"weight", COLUMN_INT64, AT(planned_site, weight)},
        {"layers", COLUMN_SIZE, AT(planned_site, layer_count)},
        {"own_lines", COLUMN_SIZE, AT(planned_site, own_line_count)},
        {"missing_lines", COLUMN_SIZE, AT(planned_site, missing_line_count)})},
    {0},
};

static const struct stage_table carried_rule_tables[] = {
    {ROWS(chart_entry, tests), .name = "carried_condition",
     .parent_column = "rule_id", .columns = TESTS},
    {0},
};

static const struct stage_table guard_tables[] = {
    {ROWS(guard, more_tests), .name = "guard_condition",
     .parent_column = "guard_id", .columns = TESTS},
    {0},
};

static const struct stage_table configmap_tables[] = {
    {ROWS(planned_configmap, carried), .name = "carried_rule",
     .parent_column = "configmap_id", .children = carried_rule_tables, .columns = COLUMNS(
        {"source", COLUMN_OPTIONAL, AT(chart_entry, source)},
        {"inactive", COLUMN_NOT, AT(chart_entry, active)},
        {"data_key", COLUMN_ENUM, AT(chart_entry, rule.kind), kind_word},
        {"rule", COLUMN_TEXT, AT(chart_entry, rule.text)})},
    {ROWS(planned_configmap, carried_comments), .name = "carried_comment",
     .parent_column = "configmap_id", .columns = COLUMNS(
        {"data_key", COLUMN_ENUM, AT(rule, kind), kind_word},
        {"text", COLUMN_TEXT, AT(rule, text)})},
    {ROWS(planned_configmap, known), .name = "known_finding",
     .parent_column = "configmap_id", .columns = COLUMNS(
        {"code", COLUMN_TEXT, AT(known_finding, code)},
        {"in_end_state", COLUMN_BOOL, AT(known_finding, in_end_state)},
        {"rule", COLUMN_OPTIONAL, AT(known_finding, rule)})},
    {ROWS(planned_configmap, entries), .name = "placement",
     .parent_column = "configmap_id", .columns = COLUMNS(
        {"entry_id", COLUMN_SIZE, 0})},
    {ROWS(planned_configmap, guards), .name = "guard",
     .parent_column = "configmap_id", .children = guard_tables, .columns = COLUMNS(
        {"data_key", COLUMN_ENUM, AT(guard, kind), kind_word},
        {"rule", COLUMN_TEXT, AT(guard, text)},
        {"source", COLUMN_OPTIONAL, AT(guard, source)},
        {"copies_entry_id", COLUMN_SIZE, AT(guard, copies)},
        EXAMPLE(AT(guard, flips)))},
    {0},
};

static const struct stage_table product_plan_tables[] = {
    {ROWS(product, configmaps), .name = "configmap",
     .parent_column = "product_id", .position_column = "position",
     .children = configmap_tables, .columns = COLUMNS(
        {"namespace", COLUMN_TEXT, AT(planned_configmap, ns)},
        {"name", COLUMN_TEXT, AT(planned_configmap, name)},
        {"weight", COLUMN_INT64, AT(planned_configmap, weight)},
        {"existed", COLUMN_BOOL, AT(planned_configmap, existed)},
        {"carried_risks", COLUMN_UINT32, AT(planned_configmap, carried_risks)},
        {"carried_assumed", COLUMN_OPTIONAL, AT(planned_configmap, carried_assumed)},
        {"carried_notes", COLUMN_OPTIONAL, AT(planned_configmap, carried_notes)},
        {"carried_known", COLUMN_OPTIONAL, AT(planned_configmap, carried_known)})},
    {ROWS(product, chart_values), .name = "chart_values",
     .parent_column = "product_id", .columns = COLUMNS(
        {"json", COLUMN_TEXT, 0})},
    {ROWS(product, tests), .name = "product_test",
     .parent_column = "product_id", .columns = COLUMNS(
        {"name", COLUMN_TEXT, AT(product_test, name)},
        {"event", COLUMN_ENUM, AT(product_test, event.type), event_word},
        {"key", COLUMN_TEXT, AT(product_test, event.key)},
        {"value", COLUMN_TEXT, AT(product_test, event.value)},
        {"value_unknown", COLUMN_BOOL, AT(product_test, event.value_unknown)},
        {"action", COLUMN_ENUM, AT(product_test, action), action_word},
        {"source", COLUMN_OPTIONAL, AT(product_test, source)})},
    {0},
};

static const struct stage_table entry_plan_tables[] = {
    {MORE_OF(entry), .name = "fate", .columns = COLUMNS(
        {"moved", COLUMN_BOOL, AT(entry, moved)},
        {"configmap_position", COLUMN_SIZE, AT(entry, configmap)},
        {"reason_id", COLUMN_PHRASE, AT(entry, reason)})},
    {0},
};

const struct stage_table plan_tables[] = {
    {MORE_OF(migration), .name = "plan", .columns = COLUMNS(
        {"proved", COLUMN_BOOL, AT(migration, proved)},
        {"has_snapshot", COLUMN_BOOL, AT(migration, has_snapshot)},
        {"hazards_cut", COLUMN_BOOL, AT(migration, hazards_cut)})},
    {ROWS(migration, covered), .name = "covered", .columns = COLUMNS(
        {"phrase_id", COLUMN_PHRASE, 0})},
    {ROWS(migration, assumed), .name = "assumed", .columns = COLUMNS(
        {"phrase_id", COLUMN_PHRASE, 0})},
    {ROWS(migration, entries), .children = entry_plan_tables},
    {ROWS(migration, products), .children = product_plan_tables},
    {ROWS(migration, hazards), .name = "hazard", .columns = COLUMNS(
        {"product_id", COLUMN_SIZE, AT(hazard, product)},
        EXAMPLE(AT(hazard, example)),
        {"rule_before_id", COLUMN_PHRASE, AT(hazard, before_rule)},
        {"rule_after_id", COLUMN_PHRASE, AT(hazard, after_rule)},
        {"remedy_id", COLUMN_PHRASE, AT(hazard, remedy)})},
    {0},
};
/* clang-format on */
