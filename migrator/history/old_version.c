#include "history/old_version.h"

#include "base/intern.h"
#include "input/manifest.h"
#include "input/text.h"

/* The data key that a trimmed line opens, and what follows its colon. */
static enum rule_kind opened_kind(struct str *value, struct str line)
{
    struct str key;
    *value = line;
    if (line.ptr[0] == '/' || !str_next(&key, value, ':'))
        return KIND_COUNT;
    key = str_trim(key);
    if (key.len > 2 && (key.ptr[0] == '"' || key.ptr[0] == '\''))
        key = str_slice(key, 1, key.len - 1);
    *value = str_trim(*value);
    return kind_of_data_key(key);
}

/* False if some value is no "|" block, so that its lines are not those of the file. */
static bool skim_blocks(history_rule_vec *rules, struct arena *arena, struct str text)
{
    enum rule_kind kind = KIND_COUNT;
    size_t key_indent = 0;
    bool all_literal = true;
    char line_end = str_contains(text, STR("\n")) ? '\n' : '\r';
    for (struct str raw, value; str_next(&raw, &text, line_end);) {
        struct str line = raw;
        if (!rule_line_trim(&line))
            continue;
        bool is_action = str_starts(line, STR("{{"));
        size_t indent = (size_t)(line.ptr - raw.ptr);
        if (kind != KIND_COUNT && (indent > key_indent || is_action)) {
            if (!is_action || !str_ends(line, STR("}}")))
                VEC_PUSH(arena, rules, (struct history_rule){kind, line});
            continue;
        }
        kind = opened_kind(&value, line);
        key_indent = indent;
        if (kind != KIND_COUNT && value.len && value.ptr[0] != '|') {
            all_literal = false;
            VEC_PUSH(arena, rules, (struct history_rule){kind, value});
        }
    }
    return all_literal && rules->count;
}

static bool parse_rules(history_rule_vec *rules, struct arena *arena, struct str text)
{
    struct diags unheard = {arena};
    configmap_vec configmaps = {0};
    if (manifest_parse(&configmaps, arena, text, "", &unheard) < 0)
        return false;
    VEC_EACH (const struct configmap, configmap, &configmaps) {
        VEC_EACH (const struct member, member, &configmap->data) {
            enum rule_kind kind = kind_of_data_key(member->key);
            for (struct str rest = member->value, line;
                 kind != KIND_COUNT && str_next(&line, &rest, '\n');)
                if (rule_line_trim(&line))
                    VEC_PUSH(arena, rules, (struct history_rule){kind, line});
        }
    }
    return true;
}

history_rule_vec old_version_rules(struct arena *arena, struct str bytes)
{
    enum text_encoding encoding = text_take_bom(&bytes);
    if (encoding == TEXT_UTF16LE || encoding == TEXT_UTF16BE) {
        struct buf text = {arena};
        text_transcode(&text, bytes, encoding);
        bytes = buf_str(&text);
    }
    history_rule_vec skimmed = {0}, parsed = {0};
    return skim_blocks(&skimmed, arena, bytes) || !parse_rules(&parsed, arena, bytes) ? skimmed
                                                                                      : parsed;
}

static bool is_same(const struct history_rule *a, const struct history_rule *b)
{
    return a->kind == b->kind && str_eq(a->text, b->text);
}

struct tally {
    struct history_rule rule;
    ptrdiff_t balance;
};

struct tallies {
    struct intern keys;
    struct buf key;
    VEC(struct tally) list;
};

static struct tally *tally_of(struct tallies *tallies, const struct history_rule *rule)
{
    bool added;
    tallies->key.len = 0;
    buf_putc(&tallies->key, (char)rule->kind);
    buf_add(&tallies->key, rule->text);
    size_t number = intern_add(&tallies->keys, buf_str(&tallies->key), &added);
    if (added)
        VEC_PUSH(tallies->keys.arena, &tallies->list, (struct tally){*rule});
    return &tallies->list.items[number];
}

history_rule_vec rules_differing(struct arena *arena, history_rule_vec a, history_rule_vec b)
{
    /* Most commits touch a few lines, and comparing is much cheaper than hashing. */
    while (a.count && b.count && is_same(VEC_LAST(&a), VEC_LAST(&b))) {
        a.count--;
        b.count--;
    }
    size_t start = 0;
    while (start < a.count && start < b.count && is_same(&a.items[start], &b.items[start]))
        start++;

    struct tallies tallies = {{arena}, {arena}};
    for (size_t i = start; i < a.count; i++)
        tally_of(&tallies, &a.items[i])->balance++;
    for (size_t i = start; i < b.count; i++)
        tally_of(&tallies, &b.items[i])->balance--;
    history_rule_vec different = {0};
    VEC_EACH (const struct tally, tally, &tallies.list)
        if (tally->balance)
            VEC_PUSH(arena, &different, tally->rule);
    return different;
}

history_rule_vec rules_in_both(struct arena *arena, history_rule_vec a, history_rule_vec b)
{
    struct tallies tallies = {{arena}, {arena}};
    history_rule_vec common = {0};
    VEC_EACH (const struct history_rule, rule, &b)
        tally_of(&tallies, rule)->balance++;
    VEC_EACH (const struct history_rule, rule, &a)
        if (tally_of(&tallies, rule)->balance)
            VEC_PUSH(arena, &common, *rule);
    return common;
}

struct str fill_in_namespace(struct arena *arena, struct str text, struct str release_ns)
{
    struct buf filled = {arena};
    text.len = utf8_valid_len(text);
    for (size_t open, len; (open = str_find(text, STR("{{"))) != STR_NOT_FOUND &&
                           (len = str_find(str_from(text, open), STR("}}"))) != STR_NOT_FOUND;) {
        struct str action = str_slice(text, open, open + len + 2);
        buf_add(&filled, str_slice(text, 0, open));
        buf_add(&filled, str_contains(action, STR(".Release.Namespace")) ? release_ns : action);
        text = str_from(text, open + action.len);
    }
    buf_add(&filled, text);
    return buf_str(&filled);
}
