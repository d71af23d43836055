#include "workflow/earlier_defaults.h"

#include "base/file.h"
#include "emit/product_chart.h"
#include "emit/wording.h"
#include "helm/values.h"
#include "input/caps.h"

/* Template text that uses the values which the carried lines use. */
static struct str carried_text(struct arena *arena, const struct migration *migration,
                               const struct product *product)
{
    struct buf text = {arena};
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        VEC_EACH (const struct carried_rule, rule, &configmap->carried) {
            buf_add(&text, rule->source);
            VEC_EACH (const struct switch_test, test, &rule->tests) {
                struct str asked = migration->switches.items[test->switch_index].test;
                if (asked.len)
                    buf_printf(&text, "{{ if %.*s }}{{ end }}", STR_ARG(asked));
            }
        }
    return buf_str(&text);
}

static bool is_stand_in(const json_t *value)
{
    return json_is_string(value) && strcmp(json_string_value(value), VALUE_STAND_IN) == 0;
}

static bool is_alike(const json_t *now, const json_t *old)
{
    if (is_stand_in(now) || is_stand_in(old))
        return value_is_true(now) == value_is_true(old);
    if (json_is_number(now) && json_is_number(old))
        return json_number_value(now) == json_number_value(old);
    return json_equal(now, old ? old : json_null());
}

/* The path, after a dot, of a default that differs; or "". One that was deleted is kept. */
static struct str changed_path(struct arena *arena, json_t *now, const json_t *old)
{
    const char *key;
    json_t *value;
    json_object_foreach (now, key, value) {
        struct str below = changed_path(arena, value, json_object_get(old, key));
        if (below.len || (!json_is_object(value) && !is_alike(value, json_object_get(old, key))))
            return str_printf(arena, ".%s%s", key, below.ptr);
    }
    return STR("");
}

static int check_product(struct arena *arena, const struct migration *migration,
                         const struct product *product, const struct chart *baseline,
                         const struct outdir *outdir, struct diags *diags)
{
    struct str text = carried_text(arena, migration, product), now, bytes;
    const char *file = outdir_previous(outdir, path_join(arena, product_folder(arena, product),
                                                         PRODUCT_CHART_FOLDER "/values.yaml"));
    json_t *old;
    if (!text.len)
        return 0;
    /* The file comes first, since its owners may have followed the change. */
    str_vec earlier = {product->chart_values.items, product->chart_values.count - 1};
    bytes = emit_chart_values(arena, &earlier);
    if ((file && file_read(&bytes, arena, file, LIMIT_FILE_LEN, diags) < 0) ||
        values_parse(&old, arena, bytes, file, diags) < 0 ||
        chart_values_used(&now, arena, baseline, text, false, diags) < 0)
        return -1;
    struct str path = changed_path(arena, values_of_text(arena, now), old);
    if (!path.len)
        return 0;
    diag_error(diags, (struct location){file ? file : baseline->file}, "default-changed",
               "the default of .Values%s in etcd-sync's chart is no longer the one with which an "
               "earlier round moved lines to %.*s",
               path.ptr, STR_ARG(product->name));
    return diag_fix(diags, "put the old default back; or make the same change in the product's "
                           "values.yaml in OUT, release both charts, and dump again");
}

int earlier_defaults_check(struct arena *arena, const struct migration *migration,
                           const struct chart *baseline, const struct outdir *outdir,
                           struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct product, product, &migration->products)
        if (product->chart_values.count > 1)
            status |= check_product(arena, migration, product, baseline, outdir, diags);
    return status;
}
