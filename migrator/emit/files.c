#include "emit/files.h"

#include "base/file.h"
#include "base/task.h"
#include "emit/manifests.h"
#include "emit/plan_json.h"
#include "emit/product_chart.h"
#include "emit/pull_request.h"
#include "emit/report.h"
#include "emit/wording.h"

static int add_product(out_file_vec *files, struct arena *arena, const struct migration *migration,
                       struct stage *stage, const struct product *product, enum language language,
                       struct diags *diags)
{
    struct str pull_request;
    if (emit_pull_request(&pull_request, arena, migration, stage, product, language, diags) < 0)
        return -1;
    const struct file_content own[] = {
        {"configmap.yaml", emit_configmaps(arena, migration, product)},
        {"kustomization.yaml", emit_kustomization(arena)},
        {"tests.yaml", emit_tests(arena, product)},
        {"PR.md", pull_request},
    };
    const char *folder = product_folder(arena, product);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        VEC_PUSH(arena, files,
                 (struct file_content){path_join(arena, folder, own[i].path), own[i].content});
    out_file_vec chart = emit_product_chart(arena, migration, product);
    folder = path_join(arena, folder, PRODUCT_CHART_FOLDER);
    VEC_EACH (const struct file_content, file, &chart)
        VEC_PUSH(arena, files,
                 (struct file_content){path_join(arena, folder, file->path), file->content});
    return 0;
}

struct plan_file {
    const struct migration *migration;
    struct str text;
};

static void write_plan(struct arena *arena, void *context)
{
    struct plan_file *plan = context;
    plan->text = emit_plan_json(arena, plan->migration);
}

int emit_files(out_file_vec *files, struct arena *arena, const struct migration *migration,
               struct stage *stage, const struct product *only, enum language language,
               struct diags *diags)
{
    struct plan_file plan = {migration};
    struct task *writing = task_start(arena, write_plan, &plan);
    struct str report = {0};
    out_file_vec product_files = {0};
    int status = emit_report(&report, arena, migration, stage, only, language, diags);
    VEC_EACH (const struct product, product, &migration->products)
        if (status == 0 && is_emitted(product, only))
            status = add_product(&product_files, arena, migration, stage, product, language, diags);
    task_wait(writing);

    VEC_PUSH(arena, files, (struct file_content){"report.html", report});
    VEC_PUSH(arena, files, (struct file_content){"plan.json", plan.text});
    VEC_EACH (const struct file_content, file, &product_files)
        VEC_PUSH(arena, files, *file);
    return status;
}
