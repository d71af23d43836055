#include "ship/checks.h"

#include "base/file.h"
#include "helm/run.h"
#include "pages/wording.h"
#include "plan/verify.h"
#include "ship/chart_files.h"
#include "ship/read_back.h"

/* Adds the values that the product's templates use: the defaults, or those given. */
static int add_used_values(str_vec *layers, struct arena *arena, const struct migration *migration,
                           const struct product *product, const struct chart *baseline, bool given,
                           struct diags *diags)
{
    struct str json,
        text = lines_template(arena, migration, product_lines(arena, migration, product));
    if (chart_values_used(&json, arena, baseline, text, given, diags) < 0)
        return -1;
    VEC_PUSH(arena, layers, json);
    return 0;
}

int product_charts_add_values(struct migration *migration, struct arena *arena,
                              const struct chart *baseline, struct diags *diags)
{
    VEC_EACH (struct product, product, &migration->products) {
        if (!has_chart(product))
            continue;
        /* Not the values given: they are one site's, and the next site would inherit them. */
        if (add_used_values(&product->chart_values, arena, migration, product, baseline, false,
                            diags) < 0)
            return -1;
    }
    return 0;
}

static const char *chart_folder(struct arena *arena, const struct product *product)
{
    return path_join(arena, product_folder(arena, product), PRODUCT_CHART_FOLDER);
}

int product_charts_read_back(struct rollout *rollout, struct arena *arena,
                             const struct migration *migration, struct diags *diags)
{
    for (size_t i = 0; i < migration->products.count; i++) {
        const struct product *product = &migration->products.items[i];
        if (!has_chart(product))
            continue;
        VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
            struct file_content file = emit_chart_template(arena, migration, configmap);
            line_vec planned = planned_lines(arena, migration, configmap);
            struct chart_lines read = {layer_id(arena, configmap->ns, configmap->name)};
            struct emitted_template template = {
                .file = path_join(arena, chart_folder(arena, product), file.path),
                .text = file.content,
                .planned = &planned,
                .rendering = ruleset_find(&rollout->products.items[i].configmaps, read.id)};
            if (verify_read_template(&read.lines, arena, migration, &template, diags) < 0)
                return -1;
            VEC_PUSH(arena, &rollout->charts, read);
        }
    }
    return 0;
}

static void add_file(file_set *files, struct arena *arena, const char *folder, const char *path,
                     struct str bytes)
{
    VEC_PUSH(arena, files, (struct set_file){str_printf(arena, "%s%s", folder, path), bytes});
}

static void add_metadata(file_set *files, struct arena *arena, const char *folder, const char *name)
{
    add_file(files, arena, folder, "Chart.yaml",
             str_printf(arena, "apiVersion: v2\nname: %s\nversion: 0.1.0\n", name));
}

/* As a dependency of one umbrella, so that Helm runs once. Its defaults are the values given. */
static int add_dependency(file_set *files, struct arena *arena, const struct migration *migration,
                          size_t index, const struct chart *baseline, struct diags *diags)
{
    const struct product *product = &migration->products.items[index];
    const char *name = str_printf(arena, "product%zu", index).ptr;
    const char *folder = str_printf(arena, "charts/%s/", name).ptr;
    str_vec values = {0};
    for (size_t round = 0; round + 1 < product->chart_values.count; round++)
        VEC_PUSH(arena, &values, product->chart_values.items[round]);
    if (add_used_values(&values, arena, migration, product, baseline, true, diags) < 0)
        return -1;
    add_metadata(files, arena, folder, name);
    add_file(files, arena, folder, "values.yaml", emit_chart_values(arena, &values));
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        struct file_content template = emit_chart_template(arena, migration, configmap);
        add_file(files, arena, folder, template.path, template.content);
    }
    return 0;
}

static int check_rendering(const struct ruleset *rendered, struct arena *arena,
                           const struct product *product, const struct ruleset *expected,
                           struct diags *diags)
{
    VEC_EACH (const struct layer *const, layer, &expected->layers) {
        const struct layer *found = ruleset_find(rendered, (*layer)->id);
        if (found && verify_same_layer(arena, found, *layer))
            continue;
        diag_error(diags, (struct location){chart_folder(arena, product)}, "not-proved",
                   "Helm renders %s with other lines than the plan has, so nothing was written",
                   (*layer)->id.ptr);
        return diag_fix(diags,
                        "give the values of the earlier round, if there was one; otherwise this is "
                        "a bug in syncrules: meanwhile, take 'ship' from %.*s",
                        STR_ARG(product->name));
    }
    return 0;
}

int product_charts_ask_helm(const struct rollout *rollout, struct arena *arena,
                            const struct migration *migration, struct diags *diags)
{
    file_set files = {0};
    index_vec asked = {0};
    add_metadata(&files, arena, "", "products");
    for (size_t i = 0; i < migration->products.count; i++) {
        if (!product_uses_values(arena, migration, &migration->products.items[i]))
            continue;
        VEC_PUSH(arena, &asked, i);
        if (add_dependency(&files, arena, migration, i, rollout->chart, diags) < 0)
            return -1;
    }
    if (!asked.count || !helm_is_installed(arena))
        return 0;
    struct str text;
    struct ruleset rendered;
    if (helm_template(&text, arena, &files, &(struct helm_call){.ns = migration->baseline_ns},
                      diags) < 0 ||
        verify_read_manifest(&rendered, arena, text, "the products' charts",
                             migration->kvs_separator, diags) < 0)
        return -1;
    VEC_EACH (const size_t, i, &asked)
        if (check_rendering(&rendered, arena, &migration->products.items[*i],
                            &rollout->products.items[*i].configmaps, diags) < 0)
            return -1;
    return 0;
}

void product_charts_describe(struct migration *migration, struct arena *arena)
{
    str_vec names = {0};
    VEC_EACH (const struct product, product, &migration->products)
        if (product_uses_values(arena, migration, product))
            VEC_PUSH(arena, &names, product->name);
    if (names.count)
        VEC_PUSH(arena, &migration->assumed,
                 PHRASE(arena, "assumes-same-values",
                        TEXT_ARGUMENT("products", str_join(arena, &names, ", "))));
}
