#include "rules/marks.h"

#include "rules/guard_notes.h"

void layer_read_marks(struct layer *layer, const member_vec *annotations)
{
    const struct member *accepted = member_find(annotations, STR(ANNOTATION_ACCEPTED));
    layer->guard_notes = member_value(annotations, ANNOTATION_GUARDS);
    layer->migrated_as = member_value(annotations, ANNOTATION_MIGRATED);
    layer->uses_values = str_is(member_value(annotations, ANNOTATION_USES_VALUES), "true");
    layer->known = member_value(annotations, ANNOTATION_KNOWN);
    layer->assumed = member_value(annotations, ANNOTATION_ASSUMED);
    layer->accepted = accepted ? risks_among(accepted->value) : RISKS_UNSTATED;
}

struct str layer_team(const struct layer *layer)
{
    const struct str suffixes[] = {STR("-delete-rules"), STR("-rules"), STR("-override")};
    struct str id = layer->migrated_as.len ? layer->migrated_as : layer->id;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (str_ends(id, suffixes[i]))
            return str_slice(id, 0, id.len - suffixes[i].len);
    return id;
}

struct intern migrated_teams(struct arena *arena, const struct ruleset *set)
{
    struct intern teams = {arena};
    VEC_EACH (const struct layer *const, layer, &set->layers)
        if ((*layer)->migrated_as.len || (*layer)->guard_notes.len)
            intern_add(&teams, layer_team(*layer), NULL);
    return teams;
}

struct str known_line(struct arena *arena, const char *code, const struct rule *rule)
{
    struct buf line = {arena};
    buf_puts(&line, code);
    if (rule) {
        buf_printf(&line, " %s ", kinds[rule->kind].data_key);
        buf_add(&line, rule->text);
    }
    return buf_str(&line);
}

struct intern known_lines(struct arena *arena, struct str annotation)
{
    struct intern lines = {arena};
    for (struct str line; str_next(&line, &annotation, '\n');)
        if (rule_line_trim(&line))
            intern_add(&lines, line, NULL);
    return lines;
}
