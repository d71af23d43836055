#include "cli/plan_option.h"

#include "base/file.h"
#include "cli/load.h"
#include "stage/stage.h"

#include <unistd.h>

int option_plan(struct migration *migration, struct invocation *run)
{
    const char *path = path_join(run->arena, option_value(run, "plan"), STAGE_FILE_NAME);
    bool exists = access(path, F_OK) == 0;
    if (exists && stage_load(migration, run->arena, path, run->diags) < 0)
        return -1;
    if (!exists || !migration->planned) {
        diag_error(run->diags, (struct location){path}, "no-plan", "%s",
                   exists ? "this holds no plan"
                          : "the plan is read from this file, which is missing");
        return diag_fix(run->diags, "give the whole folder that 'syncrules migrate -o' wrote");
    }
    struct str baseline_id = layer_id(run->arena, migration->baseline_ns, migration->baseline_name);
    load_assume(run, &(struct source_options){baseline_id, migration->kvs_separator});
    return 0;
}
