#include "rollout/defaults.h"

const struct chart_entry *defaults_reprinted(const struct migration *migration,
                                             const struct entry *entry, const struct chart *chart)
{
    for (size_t i = 0; entry->moved && entry->line.source.len && i < chart->entries.count; i++) {
        const struct chart_entry *line = &chart->entries.items[i];
        if (planned_is_written_as(migration, &entry->line, chart, line) &&
            !str_eq(line->rule.text, entry->line.rule.text))
            return line;
    }
    return NULL;
}

static void review_switches(const struct prover *prover, size_t product, const struct chart *chart)
{
    const struct migration *migration = prover->planned->migration;
    bool *is_used = ARENA_ARRAY(prover->arena, bool, migration->switches.count);
    VEC_EACH (const struct planned_layer, layer, &prover->planned->layers[product])
        VEC_EACH (const struct chart_entry, line, &layer->lines)
            VEC_EACH (const struct switch_test, test, &line->tests)
                is_used[test->switch_index] = true;
    for (size_t i = 0; i < migration->switches.count; i++) {
        const struct chart_switch *then = &migration->switches.items[i];
        VEC_EACH (const struct chart_switch, now, &chart->switches) {
            if (!is_used[i] || !str_eq(now->name, then->name) || now->value == then->value)
                continue;
            diag_warning(prover->diags, (struct location){chart->file}, "default-changed",
                         "%.*s has become %s since the plan, but not in the chart of %.*s",
                         STR_ARG(now->name), now->value ? "true" : "false",
                         STR_ARG(migration->products.items[product].name));
            diag_set_fix(prover->diags,
                         "put the old default back; or make the same change in that chart's "
                         "values.yaml, and release both together");
        }
    }
}

void defaults_review(const struct prover *prover, size_t product, const struct chart *chart)
{
    const struct migration *migration = prover->planned->migration;
    review_switches(prover, product, chart);
    VEC_EACH (const struct entry, entry, &migration->entries) {
        const struct chart_entry *now =
            entry->product == product ? defaults_reprinted(migration, entry, chart) : NULL;
        if (!now)
            continue;
        diag_warning(prover->diags, now->rule.loc, "default-changed",
                     "this line prints '%.*s' now, but '%.*s' in the chart of %.*s",
                     STR_ARG(now->rule.text), STR_ARG(entry->line.rule.text),
                     STR_ARG(migration->products.items[product].name));
        diag_set_fix(prover->diags,
                     "put the old default back, or plan again; until then no clean-up takes it");
    }
}
