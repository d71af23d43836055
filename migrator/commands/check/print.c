#include "commands/check/print.h"

#include "base/intern.h"
#include "cli/json_report.h"
#include "cli/junit.h"
#include "cli/table.h"
#include "lint/codes.h"

/* Among more than these, only the rejected sources are news. */
enum { FEW_SOURCES = 4 };

static void print_sources(struct arena *arena, const source_vec *sources, bool shows_all)
{
    struct table table = {arena};
    VEC_EACH (const struct source, source, sources) {
        if (source->status == SOURCE_UNSELECTED ||
            (source->status == SOURCE_ACCEPTED && !shows_all))
            continue;
        if (!table.cells.count)
            table_headings(&table, "SOURCE|STATUS|>WEIGHT|MESSAGE");
        table_cell(&table, COLOUR_NONE, "%s", source->id.ptr);
        table_cell(&table, source->status == SOURCE_ACCEPTED ? COLOUR_GREEN : COLOUR_RED, "%s",
                   source_status_name(source->status));
        if (source->weight < 0)
            table_cell(&table, COLOUR_NONE, "%s", "");
        else
            table_number(&table, (uint64_t)source->weight);
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(source->message));
        table_end_row(&table);
    }
    table_print(stdout, &table, 0);
}

/* Gives their codes. */
static str_vec drop_notes(struct diags *diags)
{
    struct intern codes = {diags->arena};
    size_t kept = 0;
    VEC_EACH (const struct diag, diag, &diags->list) {
        if (diag->severity == SEVERITY_NOTE)
            intern_add(&codes, str_of(diag->code), NULL);
        else
            diags->list.items[kept++] = *diag;
    }
    diags->list.count = kept;
    return codes.keys;
}

void print_check_text(struct diags *diags, const source_vec *sources, bool is_verbose)
{
    size_t counts[SOURCE_REJECTED + 1] = {0};
    VEC_EACH (const struct source, source, sources)
        counts[source->status]++;
    size_t errors = diag_count(diags, SEVERITY_ERROR);
    size_t warnings = diag_count(diags, SEVERITY_WARNING);
    size_t notes = diag_count(diags, SEVERITY_NOTE);
    str_vec unshown = is_verbose || !sources->count ? (str_vec){0} : drop_notes(diags);
    print_diags(diags);
    if (!sources->count)
        return;
    print_sources(diags->arena, sources, is_verbose || counts[SOURCE_ACCEPTED] <= FEW_SOURCES);
    print_line(stdout, COLOUR_NONE,
               "%zu accepted, %zu rejected, %zu unselected; %zu %s, %zu %s, %zu %s",
               counts[SOURCE_ACCEPTED], counts[SOURCE_REJECTED], counts[SOURCE_UNSELECTED], errors,
               plural(errors, "error", "errors"), warnings, plural(warnings, "warning", "warnings"),
               notes, plural(notes, "note", "notes"));
    if (unshown.count)
        print_line(stdout, COLOUR_DIM, "--verbose shows the notes: %s",
                   str_join(diags->arena, &unshown, ", ").ptr);
}

void print_check_json(struct diags *diags, const source_vec *sources)
{
    json_t *list = JSON_PACK("[]");
    VEC_EACH (const struct source, source, sources)
        json_add(list,
                 JSON_PACK("{so so ss so so so}", "namespace", json_text(source->configmap->ns),
                           "name", json_text(source->configmap->name), "status",
                           source_status_name(source->status), "message",
                           json_text(source->message), "weight",
                           source->weight < 0 ? json_null() : json_integer(source->weight), "hash",
                           json_text_if_known(source->hash)));
    print_json(diags->arena,
               JSON_PACK("{so so}", "sources", list, "diagnostics", json_diags(diags)));
}

/* A rejected source appears as its errors. */
void print_check_junit(struct diags *diags, const source_vec *sources, enum severity failing)
{
    junit_case_vec cases = {0};
    VEC_EACH (const struct source, source, sources)
        if (source->status == SOURCE_ACCEPTED)
            VEC_PUSH(diags->arena, &cases,
                     (struct junit_case){str_printf(diags->arena, "%s is accepted", source->id.ptr),
                                         source->configmap->loc});
    VEC_EACH (const struct diag, diag, &diags->list)
        VEC_PUSH(diags->arena, &cases, junit_case_of_diag(diags->arena, diag, failing));
    junit_print(stdout, diags->arena, "syncrules check", &cases);
}

void print_lint_codes(struct arena *arena)
{
    struct table table = {arena};
    table_headings(&table, "CODE|SEVERITY|FINDING");
    for (const struct lint_info *lint = lints; lint < lints + LINT_COUNT; lint++) {
        table_cell(&table, COLOUR_NONE, "%s", lint->code);
        table_cell(&table, COLOUR_NONE, "%s", severity_name(lint->severity));
        table_cell(&table, COLOUR_NONE, "%s", lint->summary);
        table_end_row(&table);
    }
    table_print(stdout, &table, 0);
}
