#include "commands/migrate/files.h"

#include "base/file.h"
#include "commands/migrate/plan_json.h"
#include "commands/migrate/report/pull_request.h"
#include "commands/migrate/report/report.h"
#include "emit/manifests.h"
#include "pages/wording.h"
#include "ship/chart_files.h"

static int add_product(out_file_vec *files, struct arena *arena, const struct migration *migration,
                       struct stage *stage, const struct product *product, enum language language,
                       struct diags *diags)
{
    const struct file_content own[] = {
        {"configmap.yaml", emit_configmaps(arena, migration, product)},
        {"tests.yaml", emit_tests(arena, product)},
    };
    const char *folder = product_folder(arena, product);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        VEC_PUSH(arena, files,
                 (struct file_content){path_join(arena, folder, own[i].path), own[i].content});
    struct str pull_request;
    if (emit_pull_request(&pull_request, arena, migration, stage, product, language, diags) < 0)
        return -1;
    if (product_has_news(product))
        VEC_PUSH(arena, files,
                 (struct file_content){path_join(arena, folder, "PR.md"), pull_request});
    if (product->ship != SHIP_HELM)
        VEC_PUSH(arena, files,
                 (struct file_content){path_join(arena, folder, "kustomization.yaml"),
                                       emit_kustomization(arena)});
    out_file_vec chart = emit_product_chart(arena, migration, product);
    folder = path_join(arena, folder, PRODUCT_CHART_FOLDER);
    VEC_EACH (const struct file_content, file, &chart)
        VEC_PUSH(arena, files,
                 (struct file_content){path_join(arena, folder, file->path), file->content});
    return 0;
}

int emit_files(out_file_vec *files, struct arena *arena, const struct migration *migration,
               struct stage *stage, const struct product *only, enum language language,
               struct diags *diags)
{
    struct str report;
    if (emit_report(&report, arena, migration, stage, only, language, diags) < 0)
        return -1;
    VEC_PUSH(arena, files, (struct file_content){"report.html", report});
    VEC_PUSH(arena, files, (struct file_content){"plan.json", emit_plan_json(arena, migration)});
    VEC_EACH (const struct product, product, &migration->products)
        if (is_emitted(product, only) &&
            add_product(files, arena, migration, stage, product, language, diags) < 0)
            return -1;
    return 0;
}
