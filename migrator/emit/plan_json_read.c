#include "emit/plan_json.h"

#include "base/file.h"
#include "emit/wording.h"

#include <jansson.h>

enum { PLAN_MAX_LEN = 1 << 30 };

static bool read_text(struct str *out, struct arena *arena, const json_t *object, const char *name)
{
    const json_t *json = json_object_get(object, name);
    *out = str_copy(arena, (struct str){json_string_value(json), json_string_length(json)});
    return json_is_string(json);
}

static bool add_rule(placed_rule_vec *out, struct arena *arena, const json_t *json,
                     struct placed_rule rule)
{
    struct str data_key;
    if (!read_text(&data_key, arena, json, "dataKey") ||
        !read_text(&rule.text, arena, json, "rule"))
        return false;
    rule.kind = kind_of_data_key(data_key);
    VEC_PUSH(arena, out, rule);
    return rule.kind != KIND_COUNT;
}

static bool read_entry(placed_rule_vec *out, struct arena *arena, const json_t *entry)
{
    struct str fate = str_of(json_string_value(json_object_get(entry, "fate")));
    struct placed_rule rule = {0};
    if (!str_is(fate, "moved"))
        return str_is(fate, "kept");
    return read_text(&rule.product, arena, entry, "product") &&
           read_text(&rule.configmap, arena, entry, "configMap") &&
           add_rule(out, arena, entry, rule);
}

static bool read_configmap(placed_rule_vec *out, struct arena *arena, const json_t *configmap,
                           struct str product)
{
    struct str ns, name;
    const json_t *carried = json_object_get(configmap, "carried");
    if (!json_is_array(carried) || !read_text(&ns, arena, configmap, "namespace") ||
        !read_text(&name, arena, configmap, "name"))
        return false;
    struct placed_rule rule = {.product = product, .configmap = layer_id(arena, ns, name)};
    bool valid = true;
    for (size_t i = 0; valid && i < json_array_size(carried); i++)
        valid = add_rule(out, arena, json_array_get(carried, i), rule);
    return valid;
}

static bool read_product(placed_rule_vec *out, struct arena *arena, const json_t *product)
{
    struct str name;
    const json_t *configmaps = json_object_get(product, "configMaps");
    bool valid = read_text(&name, arena, product, "name") && json_is_array(configmaps);
    for (size_t i = 0; valid && i < json_array_size(configmaps); i++)
        valid = read_configmap(out, arena, json_array_get(configmaps, i), name);
    return valid;
}

static bool read_plan(placed_rule_vec *out, struct arena *arena, const json_t *plan)
{
    const json_t *entries = json_object_get(plan, "entries");
    const json_t *products = json_object_get(plan, "products");
    bool valid = json_is_array(entries) && json_is_array(products);
    for (size_t i = 0; valid && i < json_array_size(entries); i++)
        valid = read_entry(out, arena, json_array_get(entries, i));
    for (size_t i = 0; valid && i < json_array_size(products); i++)
        valid = read_product(out, arena, json_array_get(products, i));
    return valid;
}

int plan_json_read(placed_rule_vec *out, struct arena *arena, const char *path, struct diags *diags)
{
    struct str text;
    if (file_read(&text, arena, path, PLAN_MAX_LEN, diags) < 0)
        return -1;
    json_t *plan = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    json_int_t version = json_integer_value(json_object_get(plan, "version"));
    bool valid = version == PLAN_JSON_VERSION && read_plan(out, arena, plan);
    json_decref(plan);
    if (valid)
        return 0;
    if (version > PLAN_JSON_VERSION) {
        diag_error(diags, (struct location){path}, "newer-format",
                   "this plan.json has version %lld, and this syncrules reads version %d", version,
                   PLAN_JSON_VERSION);
        return diag_fix(diags, "upgrade syncrules");
    }
    diag_error(diags, (struct location){path}, "damaged-plan",
               "not a plan.json as syncrules writes it");
    return diag_fix(diags, "restore the file, or write to another folder");
}
