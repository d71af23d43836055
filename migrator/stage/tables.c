#include "stage/tables.h"

#include "embedded.h"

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

static const char *owner_word(unsigned value)
{
    return value <= OWNER_CONTESTED ? owner_name(value) : NULL;
}

static const char *pin_word(unsigned value)
{
    return value <= PIN_UNCUTTABLE ? pin_name(value) : NULL;
}

static const char *history_word(unsigned value)
{
    return value <= HISTORY_CUT ? history_state_name(value) : NULL;
}

/* clang-format off */
#define AT(row, member) offsetof(struct row, member)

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
    {"state", COLUMN_OPTIONAL, (offset) + AT(example, state)}, \
    {"action_before", COLUMN_ENUM, (offset) + AT(example, before), action_word}, \
    {"action_after", COLUMN_ENUM, (offset) + AT(example, after), action_word}

#define TABLE(name, row, ...) \
    {embedded_##name##_sql, sizeof(row), (const struct column[]){__VA_ARGS__, {0}}}

const struct stage_table stage_tables[TABLE_COUNT] = {
    [TABLE_BASELINE] = TABLE(baseline, struct migration,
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
        {"rendered", COLUMN_BOOL, AT(migration, rendered)},
        {"products_inferred", COLUMN_BOOL, AT(migration, products_inferred)}),
    [TABLE_CHART_ARGUMENT] = TABLE(chart_argument, struct str,
        {"text", COLUMN_TEXT, 0}),
    [TABLE_HISTORY] = TABLE(history, struct migration,
        {"state", COLUMN_ENUM, AT(migration, history), history_word},
        {"since", COLUMN_INT64, AT(migration, history_since)},
        ACTIVITY("changes", "changed", AT(migration, file_changes)),
        ACTIVITY("releases", "released", AT(migration, releases)),
        {"releases_are_tags", COLUMN_BOOL, AT(migration, releases_are_tags)}),
    [TABLE_SWITCH] = TABLE(switch, struct chart_switch,
        {"name", COLUMN_TEXT, AT(chart_switch, name)},
        {"value", COLUMN_BOOL, AT(chart_switch, value)},
        {"assumed", COLUMN_BOOL, AT(chart_switch, assumed)}),
    [TABLE_PRODUCT] = TABLE(product, struct product,
        {"name", COLUMN_TEXT, AT(product, name)},
        {"namespace", COLUMN_TEXT, AT(product, ns)},
        {"name_guessed", COLUMN_BOOL, AT(product, name_guessed)},
        {"namespace_guessed", COLUMN_BOOL, AT(product, ns_guessed)},
        {"repo", COLUMN_OPTIONAL, AT(product, repo)},
        {"path", COLUMN_OPTIONAL, AT(product, path)},
        ACTIVITY("changes", "changed", AT(product, changes))),
    [TABLE_ENTRY] = TABLE(entry, struct entry,
        {"data_key", COLUMN_ENUM, AT(entry, line.rule.kind), kind_word},
        {"rule", COLUMN_TEXT, AT(entry, line.rule.text)},
        {"line", COLUMN_UINT32, AT(entry, line.rule.loc.line)},
        {"col", COLUMN_UINT32, AT(entry, line.rule.loc.column)},
        {"active", COLUMN_BOOL, AT(entry, line.active)},
        {"pin", COLUMN_ENUM, AT(entry, line.pin), pin_word},
        {"owner", COLUMN_ENUM, AT(entry, owner), owner_word},
        {"product_id", COLUMN_SIZE, AT(entry, product)},
        {"claim", COLUMN_OPTIONAL, AT(entry, claim)}),
    [TABLE_CONDITION] = TABLE(condition, struct switch_test,
        {"switch_id", COLUMN_SIZE, AT(switch_test, switch_index)},
        {"wanted", COLUMN_BOOL, AT(switch_test, wanted)}),
    [TABLE_PLAN] = TABLE(plan, struct migration,
        {"proved", COLUMN_BOOL, AT(migration, proved)},
        {"hazards_cut", COLUMN_BOOL, AT(migration, hazards_cut)}),
    [TABLE_PROOF_NOTE] = TABLE(proof_note, struct str,
        {"text", COLUMN_TEXT, 0}),
    [TABLE_FATE] = TABLE(fate, struct entry,
        {"moved", COLUMN_BOOL, AT(entry, moved)},
        {"configmap_position", COLUMN_SIZE, AT(entry, configmap)},
        {"reason", COLUMN_OPTIONAL, AT(entry, reason)}),
    [TABLE_CONFIGMAP] = TABLE(configmap, struct planned_configmap,
        {"namespace", COLUMN_TEXT, AT(planned_configmap, ns)},
        {"name", COLUMN_TEXT, AT(planned_configmap, name)},
        {"weight", COLUMN_INT64, AT(planned_configmap, weight)},
        {"existed", COLUMN_BOOL, AT(planned_configmap, existed)},
        {"carried_notes", COLUMN_OPTIONAL, AT(planned_configmap, carried_notes)}),
    [TABLE_CARRIED_RULE] = TABLE(carried_rule, struct carried_rule,
        {"data_key", COLUMN_ENUM, AT(carried_rule, kind), kind_word},
        {"rule", COLUMN_TEXT, AT(carried_rule, text)}),
    [TABLE_PLACEMENT] = TABLE(placement, size_t,
        {"entry_id", COLUMN_SIZE, 0}),
    [TABLE_GUARD] = TABLE(guard, struct guard,
        {"data_key", COLUMN_ENUM, AT(guard, kind), kind_word},
        {"rule", COLUMN_TEXT, AT(guard, text)},
        {"copies_entry_id", COLUMN_SIZE, AT(guard, copies)},
        EXAMPLE(AT(guard, flips))),
    [TABLE_PRODUCT_TEST] = TABLE(product_test, struct product_test,
        {"name", COLUMN_TEXT, AT(product_test, name)},
        {"event", COLUMN_ENUM, AT(product_test, event.type), event_word},
        {"key", COLUMN_TEXT, AT(product_test, event.key)},
        {"value", COLUMN_TEXT, AT(product_test, event.value)},
        {"value_unknown", COLUMN_BOOL, AT(product_test, event.value_unknown)},
        {"action", COLUMN_ENUM, AT(product_test, action), action_word},
        {"source", COLUMN_OPTIONAL, AT(product_test, source)}),
    [TABLE_HAZARD] = TABLE(hazard, struct hazard,
        {"product_id", COLUMN_SIZE, AT(hazard, product)},
        EXAMPLE(AT(hazard, example)),
        {"rule_before", COLUMN_OPTIONAL, AT(hazard, before_rule)},
        {"rule_after", COLUMN_OPTIONAL, AT(hazard, after_rule)},
        {"remedy", COLUMN_OPTIONAL, AT(hazard, remedy)}),
    [TABLE_OTHER_LAYER] = TABLE(other_layer, struct other_layer,
        {"namespace", COLUMN_TEXT, AT(other_layer, ns)},
        {"name", COLUMN_TEXT, AT(other_layer, name)},
        {"weight", COLUMN_INT64, AT(other_layer, weight)}),
    [TABLE_OTHER_RULE] = TABLE(other_rule, struct carried_rule,
        {"data_key", COLUMN_ENUM, AT(carried_rule, kind), kind_word},
        {"rule", COLUMN_TEXT, AT(carried_rule, text)}),
    [TABLE_SEAL] = TABLE(seal, int64_t,
        {"checksum", COLUMN_INT64, 0}),
};
/* clang-format on */
