#include "base/escape.h"
#include "base/timestamp.h"
#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "commands/compile/compile.h"

/* Beside kubectl commands the summary is a comment, so that the output can be piped to sh. */
static void print_result(struct arena *arena, const struct compile_result *result, bool as_script)
{
    size_t layer_count = result->set.layers.count, rule_count = ruleset_rule_count(&result->set);
    if (result->binary_path)
        print_line(stdout, COLOUR_NONE, "%sCompiled %zu %s in %zu %s to %s (%zu bytes) and %s",
                   as_script ? "# " : "", rule_count, plural(rule_count, "rule", "rules"),
                   layer_count, plural(layer_count, "layer", "layers"), result->binary_path,
                   result->binary_len, result->json_path);
    VEC_EACH (const struct written_patch, patch, &result->patches)
        print_line(stdout, COLOUR_NONE,
                   "kubectl -n %s patch configmap %s --type merge --field-manager syncrules "
                   "--patch-file %s",
                   escaped(arena, escape_shell, patch->configmap->ns),
                   escaped(arena, escape_shell, patch->configmap->name),
                   escaped(arena, escape_shell, str_of(patch->path)));
}

static enum exit_status run_compile(struct invocation *run)
{
    struct compile_request request = {.input = input_options_of(run),
                                      .sources = run->operands,
                                      .output = option_value(run, "output"),
                                      .status_dir = option_value(run, "status-dir")};
    if (request.status_dir && timestamp_now(&request.now, run->diags) < 0)
        return STATUS_BAD_INPUT;
    struct compile_result result;
    enum exit_status status = compile_sources(&result, run->arena, &request, run->diags);
    print_result(run->arena, &result, request.status_dir);
    return status;
}

static const struct option compile_options[] = {
    {"output", "DIR", "where snapshot.bin and snapshot.json go", .letter = 'o', .required = true},
    {"status-dir", "DIR",
     "write each source's status annotations there as a merge patch, and print the kubectl "
     "commands that apply them"},
    {0},
};

const struct command cmd_compile = {
    .name = "compile",
    .operands = "SOURCE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "write snapshot.bin and snapshot.json",
    .description =
        "Validates the sources, orders them into layers, and writes the snapshot that libsyncrules "
        "maps, with its readable twin. The same rules always give the same bytes. Both files are "
        "written in full before either replaces the old one, by rename.\n\n"
        "A rejected source stops it with status 1, unless --previous or --skip-rejected says what "
        "applies instead. A kvs line under --kvs-opaque stops it with status 3. Status patches are "
        "written either way; SOURCE_DATE_EPOCH sets their "
        "time.",
    .examples =
        "# The chart's baseline and the products' rules, straight from git\n"
        "syncrules compile chart:HEAD:chart git:HEAD:rules -o snapshot\n"
        "# Follow a cluster: from the second run on, a broken update keeps its last version\n"
        "syncrules compile cluster.yaml -o snapshot\n"
        "syncrules compile cluster.yaml -o snapshot --previous snapshot/snapshot.json\n",
    .options = {compile_options, source_options, reading_options, chart_options},
    .run = run_compile,
};
