#include "chart/read/agreement.h"

static bool next_rule(struct str *rule, struct str *rest, size_t *index)
{
    for (; str_next(rule, rest, '\n'); ++*index)
        if (rule_line_trim(rule))
            return true;
    return false;
}

bool rendering_agrees(struct configmap *rendering, struct arena *arena,
                      const struct configmap *ours)
{
    member_vec data = {0};
    if (!str_eq(rendering->ns, ours->ns) || !str_eq(rendering->name, ours->name) ||
        !str_eq(member_value(&rendering->annotations, ANNOTATION_WEIGHT),
                member_value(&ours->annotations, ANNOTATION_WEIGHT)) ||
        rendering->data.count != ours->data.count ||
        rendering->binary_data.count != ours->binary_data.count)
        return false;
    for (size_t i = 0; i < ours->data.count; i++) {
        struct member theirs = rendering->data.items[i], own = ours->data.items[i];
        struct str their_rest = theirs.value, own_rest = own.value, their_rule, own_rule;
        VEC(struct location) locs = {0};
        for (size_t their_index = 0, own_index = 0;; their_index++, own_index++) {
            bool has_theirs = next_rule(&their_rule, &their_rest, &their_index);
            if (has_theirs != next_rule(&own_rule, &own_rest, &own_index) ||
                !str_eq(theirs.key, own.key) || (has_theirs && !str_eq(their_rule, own_rule)))
                return false;
            while (locs.count <= their_index)
                VEC_PUSH(arena, &locs, has_theirs ? own.line_locs[own_index] : own.loc);
            if (!has_theirs)
                break;
        }
        theirs.loc = own.loc;
        theirs.line_locs = locs.items;
        VEC_PUSH(arena, &data, theirs);
    }
    rendering->loc = ours->loc;
    rendering->data = data;
    rendering->labels =
        ours->labels.count == rendering->labels.count ? ours->labels : rendering->labels;
    if (ours->annotations.count == rendering->annotations.count)
        rendering->annotations = ours->annotations;
    return true;
}

void rendering_relocate(struct configmap *rendering, struct arena *arena, const struct chart *chart)
{
    struct location loc = {chart->file};
    rendering->loc = loc;
    VEC_EACH (struct member, member, &rendering->data) {
        enum rule_kind kind = kind_of_data_key(member->key);
        VEC(struct location) locs = {0};
        size_t next = 0;
        for (struct str rest = member->value, line; str_next(&line, &rest, '\n');) {
            while (next < chart->entries.count && chart->entries.items[next].rule.kind != kind)
                next++;
            bool is_entry = rule_line_trim(&line) && next < chart->entries.count;
            VEC_PUSH(arena, &locs, is_entry ? chart->entries.items[next++].rule.loc : loc);
        }
        VEC_PUSH(arena, &locs, loc);
        member->loc = loc;
        member->line_locs = locs.items;
    }
}
