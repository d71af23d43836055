#include "commands/migrate/rounds/earlier_defaults.h"

#include "base/file.h"
#include "input/caps.h"
#include "migration/planned_lines.h"
#include "pages/wording.h"
#include "ship/chart_files.h"

static int check_product(struct arena *arena, const struct migration *migration,
                         const struct product *product, const struct chart *baseline,
                         const struct outdir *outdir, struct diags *diags)
{
    line_vec carried = {0};
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        VEC_EACH (const struct chart_entry, line, &configmap->carried)
            VEC_PUSH(arena, &carried,
                     (struct chart_entry){.tests = line->tests, .source = line->source});
    const char *file = outdir_previous(outdir, path_join(arena, product_folder(arena, product),
                                                         PRODUCT_CHART_FOLDER "/values.yaml"));
    /* The file comes first, since its owners may have followed the change. */
    str_vec earlier = {product->chart_values.items, product->chart_values.count - 1};
    struct set_file old = {str_of(file), emit_chart_values(arena, &earlier)};
    struct str path;
    if ((file && file_read(&old.bytes, arena, file, LIMIT_FILE_LEN, diags) < 0) ||
        chart_changed_default(&path, arena, baseline, lines_template(arena, migration, carried),
                              &old, diags) < 0)
        return -1;
    if (!path.len)
        return 0;
    diag_error(
        diags, (struct location){file ? file : baseline->file}, "default-changed",
        "the default of .Values.%.*s in etcd-sync's chart is no longer the one with which an "
        "earlier round moved lines to %.*s",
        STR_ARG(path), STR_ARG(product->name));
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
