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

static void review_values(const struct prover *prover, const struct product *product,
                          const struct chart *chart)
{
    struct arena *arena = prover->arena;
    const struct migration *migration = prover->planned->migration;
    struct str path,
        text = lines_template(arena, migration, product_lines(arena, migration, product));
    struct set_file defaults = {STR("values.yaml"), product_defaults(arena, product)};
    if (!has_chart(product) ||
        chart_changed_default(&path, arena, chart, text, &defaults, prover->diags) < 0 || !path.len)
        return;
    diag_risk(prover->diags, (struct location){chart->file}, "default-changed",
              "the default of %.*s has changed since the plan, but not in the chart of %.*s",
              STR_ARG(path), STR_ARG(product->name));
    diag_set_fix(prover->diags, "put the old default back; or make the same change in that chart's "
                                "values.yaml, and release both together");
}

void defaults_review(const struct prover *prover, size_t product, const struct chart *chart)
{
    const struct migration *migration = prover->planned->migration;
    review_values(prover, &migration->products.items[product], chart);
    VEC_EACH (const struct entry, entry, &migration->entries) {
        const struct chart_entry *now =
            entry->product == product ? defaults_reprinted(migration, entry, chart) : NULL;
        if (!now)
            continue;
        diag_risk(prover->diags, now->rule.loc, "default-changed",
                  "this line prints '%.*s' now, but '%.*s' in the chart of %.*s",
                  STR_ARG(now->rule.text), STR_ARG(entry->line.rule.text),
                  STR_ARG(migration->products.items[product].name));
        diag_set_fix(prover->diags,
                     "put the old default back, or plan again; until then no clean-up takes it");
    }
}
