#include "cli/plan_option.h"

#include "base/file.h"
#include "cli/load.h"
#include "emit/wording.h"
#include "stage/stage.h"

int option_plan(struct migration *migration, struct invocation *run)
{
    const char *path = path_join(run->arena, option_value(run, "plan"), STAGE_FILE_NAME);
    if (stage_load(migration, run->arena, path, run->diags) < 0)
        return -1;
    if (!migration->planned) {
        diag_error(run->diags, (struct location){path}, "no-plan", "this holds no plan");
        return diag_fix(run->diags, "give the folder that 'syncrules migrate -o' wrote");
    }
    struct str baseline_id = layer_id(run->arena, migration->baseline_ns, migration->baseline_name);
    load_assume(run, &(struct source_options){baseline_id, migration->kvs_separator});
    return 0;
}
