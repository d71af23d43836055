#include "commands/migrate/report/configmap_contents.h"

#include "migration/planned_lines.h"
#include "pages/wording.h"
#include "rules/guard_notes.h"
#include "rules/rule_table.h"

static void add_carried(struct configmap_contents *contents, struct arena *arena,
                        const struct migration *migration,
                        const struct planned_configmap *configmap)
{
    /* Until its clean-up, an entry that is already there is in the baseline too, and moves again.
     */
    struct rule_table *moved = rule_table_create(arena);
    VEC_EACH (const size_t, index, &configmap->entries)
        rule_table_add(moved, &migration->entries.items[*index].line.rule, *index);
    guard_note_vec notes = guard_notes_read(arena, configmap->carried_notes);
    VEC_EACH (const struct chart_entry, line, &configmap->carried) {
        if (rule_table_has(moved, &line->rule))
            continue;
        const struct guard_note *note = guard_note_find(&notes, line->rule.kind, line->rule.text);
        struct phrase why = note ? PHRASE(arena, "earlier-guard-why", {"rule", note->original},
                                          {"layer", note->home})
                                 : FIXED_PHRASE("earlier-rule-why");
        why = phrase_then(arena, why, condition_phrase(arena, migration, &line->tests));
        held_rule_vec *list = note ? &contents->guards : &contents->earlier;
        VEC_PUSH(arena, list,
                 (struct held_rule){.kind = line->rule.kind, .text = line->rule.text, .why = why});
    }
}

static struct held_rule new_guard(struct arena *arena, const struct migration *migration,
                                  const struct guard *guard)
{
    struct phrase origin = guard_origin_phrase(arena, migration, guard);
    struct phrase why = PHRASE(arena, "guard-why", PHRASE_ARGUMENT("origin", origin),
                               PHRASE_ARGUMENT("example", example_phrase(arena, &guard->flips)));
    switch_test_vec tests =
        tests_joined(arena, migration->entries.items[guard->copies].line.tests, guard->more_tests);
    why = phrase_then(arena, why, condition_phrase(arena, migration, &tests));
    return (struct held_rule){.kind = guard->kind, .text = guard->text, .why = why};
}

struct product_contents product_contents(struct arena *arena, const struct migration *migration,
                                         struct stage *stage, const struct product *product)
{
    size_t index = (size_t)(product - migration->products.items);
    struct product_contents all = {
        .configmaps = ARENA_ARRAY(arena, struct configmap_contents, product->configmaps.count),
        .moved = query_product_entries(stage, index, true),
        .kept = query_product_entries(stage, index, false)};
    VEC_EACH (const size_t, entry, &all.moved)
        VEC_PUSH(arena, &all.configmaps[migration->entries.items[*entry].configmap].entries,
                 *entry);
    for (size_t i = 0; i < product->configmaps.count; i++) {
        const struct planned_configmap *configmap = &product->configmaps.items[i];
        add_carried(&all.configmaps[i], arena, migration, configmap);
        VEC_EACH (const struct guard, guard, &configmap->guards)
            VEC_PUSH(arena, &all.configmaps[i].guards, new_guard(arena, migration, guard));
        all.guard_count += configmap->guards.count;
    }
    return all;
}
