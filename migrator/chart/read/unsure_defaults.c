#include "chart/read/unsure_defaults.h"

#include "render/dependencies.h"
#include "render/null_defaults.h"

static struct usage usage_of_entry(struct arena *arena, const struct chart *chart,
                                   const struct chart_entry *entry)
{
    struct usage used = usage_create(arena, NULL);
    usage_add_text(&used, entry->source);
    VEC_EACH (const struct switch_test, test, &entry->tests) {
        struct str text = chart->switches.items[test->switch_index].test;
        if (text.len)
            usage_add_text(&used, str_printf(arena, "{{ %.*s }}", STR_ARG(text)));
    }
    return used;
}

struct unsure {
    const struct str *path; /* NULL if every default is sure */
    const char *why, *fix;
};

static struct unsure find_unsure(const struct chart_context *context, const str_vec *deleted,
                                 const struct usage *used)
{
    VEC_EACH (const struct str, gone, deleted)
        VEC_EACH (const struct str, path, &used->values.keys)
            if (value_path_may_hold(*gone, *path) || value_path_may_hold(*path, *gone))
                return (struct unsure){
                    gone, "has a default that an umbrella's null does not always delete",
                    "give it false or an empty value in the umbrella, in place of null"};
    return (struct unsure){dependencies_switched_value(context, used),
                           "may have a default only while a dependency is on",
                           "give it a default in this chart's own values.yaml"};
}

void unsure_defaults_check(struct chart *chart, const struct reader *reader)
{
    str_vec deleted = null_defaults_deleted(reader->context);
    struct usage all = context_usage(reader->context, reader->arena);
    struct unsure first = find_unsure(reader->context, &deleted, &all);
    struct location loc = {reader->text.file};
    if (!first.path)
        return;
    VEC_EACH (struct chart_entry, entry, &chart->entries) {
        struct usage used = usage_of_entry(reader->arena, chart, entry);
        struct unsure own = find_unsure(reader->context, &deleted, &used);
        if (!own.path || entry->pin == PIN_NONE)
            continue;
        entry->portable = false;
        entry->source = STR("");
        if (!loc.line) {
            loc.line = entry->rule.loc.line;
            first = own;
        }
    }
    chart->rendered = true;
    diag_note(reader->diags, loc, "one-setting",
              ".Values%s%.*s %s, so lines that use it stay, and a proof covers the values given, "
              "and not every setting",
              first.path->len ? "." : "", STR_ARG(*first.path), first.why);
    diag_set_fix(reader->diags, "%s", first.fix);
}
