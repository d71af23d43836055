#include "rules/marks.h"

struct str layer_team(const struct layer *layer)
{
    const struct str suffixes[] = {STR("-rules"), STR("-override")};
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
