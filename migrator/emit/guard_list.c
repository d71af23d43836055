#include "emit/guard_list.h"

static struct str final_home(struct arena *arena, const struct migration *migration,
                             const struct entry *entry)
{
    const struct planned_configmap *home = entry->moved ? home_of(migration, entry) : NULL;
    return home ? layer_id(arena, home->ns, home->name) : migration_baseline_id(arena, migration);
}

static const struct entry *find_entry(const struct migration *migration, enum rule_kind kind,
                                      struct str text)
{
    VEC_EACH (const struct entry, entry, &migration->entries)
        if (entry->line.rule.kind == kind && str_eq(entry->line.rule.text, text))
            return entry;
    return NULL;
}

/* The guards that it keeps from earlier rounds. */
static guard_note_vec carried_guards(struct arena *arena, const struct migration *migration,
                                     const struct planned_configmap *configmap)
{
    guard_note_vec earlier = guard_notes_read(arena, configmap->carried_notes), guards = {0};
    struct str own_id = layer_id(arena, configmap->ns, configmap->name);
    VEC_EACH (const struct chart_entry, line, &configmap->carried) {
        const struct guard_note *found =
            guard_note_find(&earlier, line->rule.kind, line->rule.text);
        if (!found)
            continue;
        /* This round may move the original, even into the place of its guard. */
        struct guard_note note = *found;
        const struct entry *original = find_entry(migration, note.kind, note.original);
        if (original)
            note.home = final_home(arena, migration, original);
        if (!str_eq(note.home, own_id) || !str_eq(note.text, note.original))
            VEC_PUSH(arena, &guards, note);
    }
    return guards;
}

str_vec guard_note_lines(struct arena *arena, const struct migration *migration,
                         const struct planned_configmap *configmap)
{
    guard_note_vec notes = carried_guards(arena, migration, configmap);
    VEC_EACH (const struct guard, guard, &configmap->guards) {
        const struct entry *original = &migration->entries.items[guard->copies];
        VEC_PUSH(arena, &notes,
                 (struct guard_note){.kind = guard->kind,
                                     .text = guard->text,
                                     .home = final_home(arena, migration, original),
                                     .original = original->line.rule.text});
    }
    str_vec lines = {0};
    for (struct str line, rest = guard_notes_write(arena, &notes); str_next(&line, &rest, '\n');)
        VEC_PUSH(arena, &lines, line);
    return lines;
}
