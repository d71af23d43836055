#include "base/escape.h"
#include "base/file.h"
#include "cli/baseline.h"
#include "cli/inventory.h"
#include "cli/load.h"
#include "cli/other_layers.h"
#include "cli/terminal.h"
#include "owners/products.h"
#include "rules/rule_table.h"

#include <sys/stat.h>

static int write_draft(struct invocation *run, const struct migration *migration, const char *path)
{
    struct products products;
    products_infer(&products, run->arena, migration);
    struct str draft = products_draft(run->arena, &products);
    if (strcmp(path, "-") == 0) {
        fwrite(draft.ptr, 1, draft.len, stdout);
        return 0;
    }
    struct stat existing;
    if (lstat(path, &existing) == 0) {
        diag_error(run->diags, (struct location){path}, "file-exists",
                   "this file exists, and a draft never replaces one");
        return diag_fix(run->diags, "name another file, or print the draft with --draft -");
    }
    if (file_create(path, draft, run->diags) < 0)
        return -1;
    size_t count = products.list.count;
    print_line(stdout, COLOUR_NONE,
               "Drafted %zu %s. Check each name and namespace, then add: --products %s", count,
               plural(count, "product", "products"),
               escaped(run->arena, escape_shell, str_of(path)));
    return 0;
}

static const str_vec *find_copies(struct arena *arena, const struct migration *migration,
                                  const struct ruleset *others)
{
    str_vec *copies = ARENA_ARRAY(arena, str_vec, migration->entries.count);
    for (size_t i = 0; i < others->layers.count; i++) {
        const struct layer *layer = others->layers.items[i];
        const struct rule_table *rules = rule_table_of_layer(arena, layer);
        for (size_t entry = 0; entry < migration->entries.count; entry++)
            if (rule_table_has(rules, &migration->entries.items[entry].line.rule))
                VEC_PUSH(arena, &copies[entry], layer->id);
    }
    return copies;
}

static enum exit_status run_inventory(struct invocation *run)
{
    const char *draft = option_value(run, "draft");
    if (draft && (option_given(run, "products") || option_is(run, "format", "json"))) {
        diag_error(run->diags, NO_LOCATION, "usage",
                   "--draft goes with neither --products nor --format json");
        diag_set_fix(run->diags, "draft the file first, then run this again with it");
        return STATUS_BAD_INPUT;
    }
    struct migration migration;
    struct chart chart;
    int status = baseline_take_inventory(&migration, &chart, run);
    if (status < 0)
        return status == CHART_REJECTED ? STATUS_FINDING : STATUS_BAD_INPUT;
    if (draft)
        return write_draft(run, &migration, draft) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
    struct ruleset others = {0};
    enum exit_status loaded =
        option_given(run, "with") ? load_other_layers(&others, run, &chart) : STATUS_OK;
    if (loaded != STATUS_OK)
        return loaded;
    const str_vec *copies = find_copies(run->arena, &migration, &others);
    if (option_is(run, "format", "json"))
        inventory_print_json(run->arena, &migration, copies);
    else
        inventory_print_text(run->arena, &migration, copies);
    return STATUS_OK;
}

static const struct option inventory_options[] = {
    {"format", "text|json", "how to print the inventory (default: text)"},
    {"draft", "FILE", "write a products.yaml of guesses instead, to a new file or to - for stdout"},
    {"with", "SOURCE",
     "layers that are already in the cluster; an entry that one has too is marked",
     .repeatable = true},
    {0},
};

const struct command cmd_inventory = {
    .name = "inventory",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "list the baseline's entries by product, with their history",
    .description =
        "Reads the baseline from the chart in git, or from FILE: a manifest, a template, a chart's "
        "folder or the output of 'kubectl get'. It lists every rule line under its owner and data "
        "key, with the conditions that it stands under.\n\n"
        "From git it also counts the commits that changed each product's entries, and the chart's "
        "releases. A product whose rules change more often than the chart is released gains most "
        "from a ConfigMap of its own.\n\n"
        "Without --products, the products are guessed from API groups. --draft writes those "
        "guesses down, for you to correct.",
    .examples = "# Start a products.yaml, correct it, and see the result\n"
                "syncrules inventory --draft products.yaml\n"
                "syncrules inventory --products products.yaml\n"
                "# What a cluster holds\n"
                "kubectl get configmaps -A -o yaml | syncrules inventory - --format json\n",
    .options = {inventory_options, baseline_options, chart_options, source_options},
    .run = run_inventory,
};
