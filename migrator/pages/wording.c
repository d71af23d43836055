#include "pages/wording.h"

#include "base/file.h"
#include "migration/planned_lines.h"
#include "template/expression.h"

#include <time.h>

enum { SHORT_COMMIT_LEN = 10 };

struct str count_text(struct arena *arena, size_t count, const char *one, const char *many)
{
    return str_printf(arena, "%zu %s", count, plural(count, one, many));
}

struct phrase counted(struct arena *arena, const char *code, size_t count)
{
    return PHRASE(arena, code, NUMBER_ARGUMENT("count", count));
}

struct str date_text(struct arena *arena, int64_t unix_time)
{
    time_t time = (time_t)unix_time;
    struct tm utc;
    if (!gmtime_r(&time, &utc))
        return STR("?");
    return str_printf(arena, "%04lld-%02d-%02d", utc.tm_year + 1900LL, utc.tm_mon + 1, utc.tm_mday);
}

struct str short_commit(struct str commit)
{
    return commit.len > SHORT_COMMIT_LEN ? str_slice(commit, 0, SHORT_COMMIT_LEN) : commit;
}

const char *product_folder(struct arena *arena, const struct product *product)
{
    return str_printf(arena, "products/%.*s", STR_ARG(product->name)).ptr;
}

struct phrase origin_phrase(struct arena *arena, const struct migration *migration)
{
    struct str commit = short_commit(migration->commit);
    if (commit.len && migration->path.len)
        return PHRASE(arena, "file-at-commit", {"file", migration->path}, {"commit", commit});
    return PHRASE(arena, "code", {"text", str_of(path_name(migration->file.ptr))});
}

struct str origin_text(struct arena *arena, const struct migration *migration)
{
    return phrase_text(arena, origin_phrase(arena, migration));
}

struct str owner_text(const struct migration *migration, const struct entry *entry)
{
    return entry->owner == OWNER_PRODUCT ? migration->products.items[entry->product].name
                                         : str_of(owner_name(entry->owner));
}

struct phrase condition_phrase(struct arena *arena, const struct migration *migration,
                               const switch_test_vec *tests)
{
    struct phrase all = {0};
    VEC_EACH (const struct switch_test, test, tests) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        if (!tested->assumed)
            all = phrase_and(arena, all,
                             PHRASE(arena, "switch-is", {"switch", tested->name},
                                    {"value", test->wanted ? STR("true") : STR("false")}));
    }
    return all.code ? PHRASE(arena, "only-where", PHRASE_ARGUMENT("condition", all)) : all;
}

struct phrase why_phrase(struct arena *arena, const struct migration *migration,
                         const struct entry *entry)
{
    if (!entry->moved)
        return entry->reason;
    struct phrase why = PHRASE(arena, "claimed", {"claim", entry->claim});
    if (home_of(migration, entry)->weight > 0)
        why = phrase_then(arena, why, entry->reason);
    return phrase_then(arena, why, condition_phrase(arena, migration, &entry->line.tests));
}

struct phrase asked_phrase(struct arena *arena, const struct migration *migration,
                           const struct planned_configmap *configmap)
{
    const struct layer *baseline = layer_create(
        arena, migration->baseline_ns, migration->baseline_name, migration->baseline_weight);
    const struct layer *layer =
        layer_create(arena, configmap->ns, configmap->name, configmap->weight);
    return FIXED_PHRASE(layer_compare(layer, baseline) < 0 ? "before-baseline" : "after-baseline");
}

struct phrase circumstances_phrase(struct arena *arena, const struct example *example)
{
    if (!example->state.code && !example->reading)
        return (struct phrase){0};
    const char *code = !example->reading     ? "in-state"
                       : example->state.code ? "in-state-and-reading"
                                             : "in-reading";
    return PHRASE(arena, code, PHRASE_ARGUMENT("state", example->state),
                  {"reading", reading_text(arena, example->reading)});
}

struct phrase example_phrase(struct arena *arena, const struct example *example)
{
    struct phrase rules = {0};
    str_vec matched = opaque_lines(arena, example->value);
    VEC_EACH (const struct str, line, &matched)
        rules = phrase_and(arena, rules, PHRASE(arena, "code", {"text", *line}));
    const char *code = matched.count        ? "turns-if-matched"
                       : example->value.len ? "turns-with-value"
                                            : "turns";
    struct phrase change =
        PHRASE(arena, code, PHRASE_ARGUMENT("rules", rules),
               {"event", str_of(event_title(example->event))}, {"key", example->key},
               {"value", example->value}, {"before", str_of(action_name(example->before))},
               {"after", str_of(action_name(example->after))});
    struct phrase circumstances = circumstances_phrase(arena, example);
    return circumstances.code ? PHRASE(arena, "happens-when", PHRASE_ARGUMENT("change", change),
                                       PHRASE_ARGUMENT("circumstances", circumstances))
                              : change;
}

struct phrase guard_origin_phrase(struct arena *arena, const struct migration *migration,
                                  const struct guard *guard)
{
    const struct rule *copied = &migration->entries.items[guard->copies].line.rule;
    if (copied->kind != guard->kind)
        return PHRASE(arena, "twin-of-line", NUMBER_ARGUMENT("line", copied->loc.line));
    return PHRASE(arena, str_eq(copied->text, guard->text) ? "copies-line" : "copies-part-of-line",
                  NUMBER_ARGUMENT("line", copied->loc.line), {"rule", copied->text});
}

/* Assumptions that someone must see to. The rest say how we read etcd-sync's guide. */
static bool needs_care(struct phrase assumption, const struct product *only)
{
    struct str code = str_from(str_of(assumption.code), strlen("assumes-"));
    return word_is_among(code, " settings rendering as-rendered kvs-blanks kvs-separator ") ||
           (!only && word_is_among(code, " skipped same-values "));
}

phrase_vec proof_conditions(struct arena *arena, const struct migration *migration,
                            const struct product *only)
{
    phrase_vec conditions = {0};
    str_vec sites = {0};
    VEC_EACH (const struct planned_site, site, &migration->sites)
        if (site->was_dumped)
            VEC_PUSH(arena, &sites, str_of(path_name(site->name.ptr)));
    VEC_PUSH(arena, &conditions, FIXED_PHRASE("if-applied-first"));
    VEC_PUSH(arena, &conditions,
             PHRASE(arena, sites.count ? "if-sites-stay" : "if-sites-run-chart",
                    {"sites", str_join(arena, &sites, ", ")},
                    {"baseline", migration_baseline_id(arena, migration)},
                    NUMBER_ARGUMENT("weight", migration->baseline_weight)));
    if (only && product_uses_values(arena, migration, only))
        VEC_PUSH(arena, &conditions, FIXED_PHRASE("if-same-values"));
    VEC_EACH (const struct phrase, assumption, &migration->assumed)
        if (needs_care(*assumption, only))
            VEC_PUSH(arena, &conditions, *assumption);
    VEC_PUSH(arena, &conditions, FIXED_PHRASE("if-guide-holds"));
    return conditions;
}

bool product_has_news(const struct product *product)
{
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        if (!configmap->existed || configmap->entries.count || configmap->guards.count)
            return true;
    return false;
}

struct phrase chart_history_phrase(struct arena *arena, const struct migration *migration)
{
    if (migration->history == HISTORY_NONE)
        return FIXED_PHRASE("no-history");
    struct phrase counts = PHRASE(
        arena, "chart-history", {"date", date_text(arena, migration->history_since)},
        PHRASE_ARGUMENT("commits", counted(arena, "n-commits", migration->file_changes.count)),
        PHRASE_ARGUMENT("releases", counted(arena, "n-releases", migration->releases.count)));
    return migration->history == HISTORY_CUT
               ? phrase_then(arena, counts, FIXED_PHRASE("history-cut"))
               : counts;
}

struct str chart_history_text(struct arena *arena, const struct migration *migration)
{
    return phrase_text(arena, chart_history_phrase(arena, migration));
}
