#include "rollout/renamed.h"

#include "rules/marks.h"

/* By the data, since a rejected source has no layer. */
static bool holds_a_rule_of(const struct configmap *configmap, const struct layer *planned)
{
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        struct str rest = member_value(&configmap->data, kinds[kind].data_key), line;
        while (str_next(&line, &rest, '\n'))
            if (rule_line_trim(&line) &&
                layer_has_rule(planned, &(struct rule){.kind = kind, .text = line}))
                return true;
    }
    return false;
}

static bool looks_renamed(const struct configmap *configmap, const struct sought *sought)
{
    if (!str_eq(configmap->ns, sought->ns))
        return false;
    return sought->planned ? str_contains(configmap->name, sought->name) &&
                                 holds_a_rule_of(configmap, sought->planned)
                           : str_ends(configmap->name, sought->name);
}

const struct source *site_find_ours(struct arena *arena, const struct site *site,
                                    const struct sought *sought)
{
    struct str id = layer_id(arena, sought->ns, sought->name);
    if (site_source(site, id))
        return source_find(&site->sources, id);
    const struct source *marked = NULL, *similar = NULL;
    size_t marked_count = 0;
    VEC_EACH (const struct source, source, &site->sources) {
        if (source->status == SOURCE_UNSELECTED || str_eq(source->id, site->baseline_id) ||
            intern_find(sought->planned_ids, source->id) != INTERN_ABSENT)
            continue;
        struct str mark = member_value(&source->configmap->annotations, ANNOTATION_MIGRATED);
        if (str_eq(mark, id)) {
            marked = source;
            marked_count++;
        } else if (!mark.len && looks_renamed(source->configmap, sought) &&
                   (!similar || source->id.len < similar->id.len)) {
            similar = source;
        }
    }
    return marked_count ? (marked_count == 1 ? marked : NULL) : similar;
}
