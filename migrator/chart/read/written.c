/* The rule lines of an old version of the file. It may be broken, or need values that are long
 * gone, so Helm is not run and nothing is judged. */
#include "chart/read/data.h"
#include "input/manifest.h"

static void add_line(rule_vec *rules, struct arena *arena, enum rule_kind kind, struct str line)
{
    if (kind != KIND_COUNT && rule_line_trim(&line) && !str_starts(line, STR("{{")))
        VEC_PUSH(arena, rules, (struct rule){kind, line});
}

static void add_member(rule_vec *rules, struct arena *arena, const struct member *member)
{
    for (struct str rest = member->value, line; str_next(&line, &rest, '\n');)
        add_line(rules, arena, kind_of_data_key(member->key), line);
}

static void add_data(rule_vec *rules, const struct reader *reader)
{
    index_vec keys = data_key_lines(reader);
    for (size_t i = 0; i + 1 < keys.count; i++) {
        const struct outline_line *line = &reader->outline.lines.items[keys.items[i] - 1];
        const struct outline_line *end = &reader->outline.lines.items[keys.items[i + 1] - 1];
        enum rule_kind kind = data_kind_of_line(line->text);
        struct member member;
        if (!str_contains(line->text, STR(": |")) &&
            data_parse_member(&member, reader, keys.items[i], keys.items[i + 1])) {
            add_member(rules, reader->arena, &member);
            continue;
        }
        while (++line < end)
            if (!line->path || !line->path->is_ruled_out)
                add_line(rules, reader->arena, kind, line->text);
    }
}

rule_vec chart_written_rules(struct arena *arena, const struct chart *chart, struct str bytes)
{
    struct diags unheard = {arena};
    struct reader reader = {.arena = arena,
                            .diags = &unheard,
                            .context = chart->context,
                            .is_template = true,
                            .data_end = 1};
    enum text_encoding encoding = text_take_bom(&bytes);
    struct buf decoded = {arena};
    if (encoding == TEXT_UTF16LE || encoding == TEXT_UTF16BE) {
        text_transcode(&decoded, bytes, encoding);
        bytes = buf_str(&decoded);
    }
    reader.text = (struct text){.file = "", .utf8 = bytes};
    if (template_parse(&reader.tree, arena, &reader.text, false, &unheard) < 0) {
        reader.tree.pieces = (piece_vec){0};
        VEC_PUSH(arena, &reader.tree.pieces, (struct piece){PIECE_TEXT, bytes, .line = 1});
    }
    rule_vec rules = {0};
    configmap_vec configmaps = {0};
    if (reader_expand(&reader) < 0)
        return rules;
    while (data_find(&reader, reader.data_end))
        add_data(&rules, &reader);
    if (!reader.data_line) /* JSON, or YAML in its style */
        manifest_parse(&configmaps, arena, reader.outline.rendering, "", &unheard);
    VEC_EACH (const struct configmap, configmap, &configmaps)
        VEC_EACH (const struct member, member, &configmap->data)
            add_member(&rules, arena, member);
    return rules;
}
