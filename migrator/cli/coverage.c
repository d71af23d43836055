#include "cli/coverage.h"

#include "cli/json_report.h"
#include "cli/table.h"

void print_coverage(FILE *stream, struct arena *arena, const struct coverage *coverage)
{
    size_t unused_count = coverage->unused.count;
    print_line(stream, COLOUR_BOLD, "Coverage: %zu of %zu %s decided a key%s",
               coverage->rule_count - unused_count, coverage->rule_count,
               plural(coverage->rule_count, "rule", "rules"),
               unused_count ? ". These decided none:" : ".");
    struct table table = {arena};
    VEC_EACH (const struct verdict, unused, &coverage->unused) {
        const struct rule *rule = unused->rule;
        if (rule->loc.file)
            table_cell(&table, COLOUR_DIM, "%s", location_text(arena, rule->loc).ptr);
        table_cell(&table, COLOUR_NONE, "%s", unused->layer->id.ptr);
        table_cell(&table, COLOUR_NONE, "%s", kinds[rule->kind].data_key);
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(rule->text));
        table_end_row(&table);
    }
    table_print(stream, &table, 2);
}

json_t *json_coverage(const struct coverage *coverage, bool with_locations)
{
    json_t *list = JSON_PACK("[]");
    VEC_EACH (const struct verdict, unused, &coverage->unused) {
        json_t *rule = json_rule(unused);
        json_add(list,
                 with_locations ? json_put_all(rule, json_location(unused->rule->loc)) : rule);
    }
    return JSON_PACK("{so so}", "rules", json_count(coverage->rule_count), "unused", list);
}
