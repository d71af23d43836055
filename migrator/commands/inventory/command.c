#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "commands/inventory/print.h"

static enum exit_status draft(struct invocation *run, const struct inventory_request *request,
                              const char *path)
{
    if (option_given(run, "products") || option_is(run, "format", "json")) {
        diag_error(run->diags, NO_LOCATION, "usage",
                   "--draft goes with neither --products nor --format json");
        diag_set_fix(run->diags, "draft the file first, then run this again with it");
        return STATUS_BAD_INPUT;
    }
    bool to_stdout = strcmp(path, "-") == 0;
    struct products_draft draft;
    enum exit_status status =
        inventory_draft(&draft, run->arena, request, to_stdout ? NULL : path, run->diags);
    if (status == STATUS_OK && to_stdout)
        print_bytes(draft.text);
    else if (status == STATUS_OK)
        print_line(stdout, COLOUR_NONE, "Drafted %zu %s in %s. Check each name and namespace.",
                   draft.product_count, plural(draft.product_count, "product", "products"), path);
    return status;
}

static enum exit_status run_inventory(struct invocation *run)
{
    struct inventory_request request = inventory_request_of(run);
    if (option_given(run, "draft"))
        return draft(run, &request, option_value(run, "draft"));
    struct inventory_listing listing;
    enum exit_status status = inventory_list(&listing, run->arena, &request, run->diags);
    if (status == STATUS_OK && option_is(run, "format", "json"))
        print_inventory_json(run->arena, &listing);
    else if (status == STATUS_OK)
        print_inventory_text(run->arena, &listing);
    return status;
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
        "Without a products.yaml, the products are guessed from the chart. --draft writes those "
        "guesses down, for you to correct.",
    .examples = "# Start a products.yaml, correct it, and see the result\n"
                "syncrules inventory --draft products.yaml\n"
                "syncrules inventory\n"
                "# What a cluster holds\n"
                "kubectl get configmaps -A -o yaml | syncrules inventory - --format json\n",
    .options = {inventory_options, baseline_options, chart_options, source_options},
    .run = run_inventory,
};
