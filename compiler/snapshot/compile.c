/* The sections of snapshot.bin, each written after those that it refers to. */
#include "snapshot/compile.h"

#include "automata/nfa.h"
#include "snapshot/groups.h"
#include "snapshot/image.h"
#include "snapshot/marks.h"
#include "snapshot/trie.h"

_Static_assert((int)FORMAT_KIND_COUNT == KIND_COUNT &&
                   (int)FORMAT_KIND_SYNC_EQUAL == KIND_SYNC_EQUAL,
               "kinds are stored by number");
_Static_assert((int)FORMAT_READING_COUNT == READING_COUNT &&
                   (int)FORMAT_EQUAL_IS_FINAL == READING_EQUAL_IS_FINAL,
               "so are readings");

/* Counted repeats let 3 KB of text stand for 3 million states, so text limits alone would not keep
 * time and memory in check. */
#define MAX_TOTAL_STATES (1 << 24)

struct writer {
    struct buf image;
    struct arena *scratch;
    const struct ruleset *set;
    unsigned reading;
    struct str kvs_separator;
    struct marks marks;
    str_vec pre_sync;
    size_t *rule_texts, *layer_texts, *pre_sync_texts; /* where each lies in the image */
    bool too_large;
};

/* Equal and prefix rules are their marks' strings, so their text is stored only there. */
static bool text_is_mark(enum rule_kind kind)
{
    return kind != KIND_PRE_SYNC &&
           (kinds[kind].match == MATCH_EQUAL || kinds[kind].match == MATCH_PREFIX);
}

static size_t add_text(struct writer *writer, struct str text)
{
    size_t off = writer->image.len;
    buf_add(&writer->image, text);
    return off;
}

static void write_text(struct writer *writer)
{
    size_t separator = add_text(writer, writer->kvs_separator);
    image_set_text(&writer->image, HEADER_SEPARATOR, separator, writer->kvs_separator.len);
    for (size_t i = 0; i < writer->set->layers.count; i++)
        writer->layer_texts[i] = add_text(writer, writer->set->layers.items[i]->id);
    for (size_t i = 0; i < writer->marks.rule_count; i++)
        if (!text_is_mark(writer->marks.rules[i].rule->kind))
            writer->rule_texts[i] = add_text(writer, writer->marks.rules[i].rule->text);
    for (size_t i = 0; i < writer->pre_sync.count; i++)
        writer->pre_sync_texts[i] = add_text(writer, writer->pre_sync.items[i]);
}

/* Appends the mark's kvs rules that can conclude a layer, or else its filters. Returns how many. */
static size_t write_kvs_entries(struct writer *writer, const struct mark *mark, bool concluding)
{
    size_t count = 0;
    for (size_t i = 0; i < mark->rule_count; i++) {
        enum rule_kind kind = mark->rules[i].kind;
        bool wanted = concluding ? kind_concludes(kind, writer->reading) : kind == KIND_IGNORE_KVS;
        if (kinds[kind].match != MATCH_KVS || !wanted)
            continue;
        uint32_t number = mark->rules[i].number;
        const struct rule *rule = writer->marks.rules[number].rule;
        size_t off = image_add(&writer->image, ENTRY_SIZE);
        size_t text_end = writer->rule_texts[number] + rule->text.len;
        image_set32(&writer->image, off + ENTRY_OUTCOME,
                    outcome_make(number, rule->kind == KIND_SYNC_KVS));
        image_set_text(&writer->image, off + ENTRY_SUBSTRING, text_end - rule->substring.len,
                       rule->substring.len);
        count++;
    }
    return count;
}

static void write_kvs(struct writer *writer)
{
    struct buf *image = &writer->image;
    for (size_t i = 0; i < writer->marks.count; i++) {
        struct mark *mark = &writer->marks.items[i];
        mark->kvs = mark->parent ? mark->parent->kvs : 0;
        size_t list = image_add(image, KVS_ENTRIES);
        size_t concluding_count = write_kvs_entries(writer, mark, true);
        size_t filter_count = write_kvs_entries(writer, mark, false);
        if (!concluding_count && !filter_count) {
            image->len = list;
            continue;
        }
        image_set32(image, list + KVS_NEXT, mark->kvs);
        image_set32(image, list + KVS_CONCLUDING_COUNT, concluding_count);
        image_set32(image, list + KVS_FILTER_COUNT, filter_count);
        mark->kvs = list;
    }
}

static void write_automata(struct writer *writer)
{
    VEC(struct ranked_pattern) patterns = {0};
    for (size_t i = 0; i < writer->marks.count && !writer->too_large; i++) {
        struct mark *mark = &writer->marks.items[i];
        mark->groups = mark->parent ? mark->parent->groups : 0;
        patterns.count = 0;
        for (size_t j = 0; j < mark->rule_count; j++) {
            const struct placement *own = &mark->rules[j];
            if (kinds[own->kind].match != MATCH_GLOB && kinds[own->kind].match != MATCH_REGEXP)
                continue;
            const struct rule *rule = writer->marks.rules[own->number].rule;
            VEC_PUSH(writer->scratch, &patterns,
                     (struct ranked_pattern){rule_pattern(rule, writer->reading), own->number});
        }
        if (patterns.count &&
            !groups_write(&mark->groups, &writer->image, mark->key, patterns.items, patterns.count))
            writer->too_large = true;
    }
}

static void write_mark(struct writer *writer, struct mark *mark)
{
    struct buf *image = &writer->image;
    size_t off = mark->off = image_add(image, MARK_BYTES);
    add_text(writer, mark->key);
    image_align(image, MARK_ALIGNMENT);
    image_set32(image, off + MARK_LEN, mark->key.len);
    image_set32(image, off + MARK_PARENT, mark->parent ? mark->parent->off : 0);
    for (size_t extent = 0; extent < EXTENT_COUNT; extent++) {
        image_set32(image, off + MARK_PUT + 4 * extent, mark->outcomes[EVENT_PUT][extent]);
        image_set32(image, off + MARK_DELETE + 4 * extent, mark->outcomes[EVENT_DELETE][extent]);
    }
    image_set32(image, off + MARK_GROUPS, mark->groups);
    image_set32(image, off + MARK_KVS, mark->kvs);
    for (size_t i = 0; i < mark->rule_count; i++)
        if (text_is_mark(mark->rules[i].kind))
            writer->rule_texts[mark->rules[i].number] = off + MARK_BYTES;
}

static void write_marks(struct writer *writer)
{
    for (size_t i = 0; i < writer->marks.count; i++)
        write_mark(writer, &writer->marks.items[i]);
}

static void write_trie(struct writer *writer)
{
    uint64_t root;
    writer->too_large |= !trie_write(&root, &writer->image, &writer->marks);
    image_set64(&writer->image, HEADER_ROOT, root);
}

static void write_rules(struct writer *writer)
{
    for (size_t i = 0; i < writer->marks.rule_count; i++) {
        const struct numbered_rule *numbered = &writer->marks.rules[i];
        size_t off = image_add(&writer->image, RULE_SIZE);
        image_set_text(&writer->image, off + RULE_TEXT, writer->rule_texts[i],
                       numbered->rule->text.len);
        image_set32(&writer->image, off + RULE_PLACE,
                    numbered->layer << RULE_KIND_BITS | numbered->rule->kind);
    }
}

static void write_layers(struct writer *writer)
{
    size_t rules_end = 0;
    for (size_t i = 0; i < writer->set->layers.count; i++) {
        const struct layer *layer = writer->set->layers.items[i];
        size_t off = image_add(&writer->image, LAYER_SIZE);
        rules_end += layer_rule_count(layer);
        image_set_text(&writer->image, off + LAYER_SOURCE, writer->layer_texts[i], layer->id.len);
        image_set64(&writer->image, off + LAYER_WEIGHT, (uint64_t)layer->weight);
        image_set32(&writer->image, off + LAYER_RULES_END, rules_end);
        image_set32(&writer->image, off + LAYER_IS_BASELINE, layer->is_baseline);
    }
}

static void write_pre_sync(struct writer *writer)
{
    for (size_t i = 0; i < writer->pre_sync.count; i++)
        image_set_text(&writer->image, image_add(&writer->image, TEXT_SIZE),
                       writer->pre_sync_texts[i], writer->pre_sync.items[i].len);
}

static void write_file(struct writer *writer)
{
    static void (*const write_section[SECTION_COUNT])(struct writer *) = {
        [SECTION_TEXT] = write_text,         [SECTION_KVS] = write_kvs,
        [SECTION_AUTOMATA] = write_automata, [SECTION_MARKS] = write_marks,
        [SECTION_TRIE] = write_trie,         [SECTION_RULES] = write_rules,
        [SECTION_LAYERS] = write_layers,     [SECTION_PRE_SYNC] = write_pre_sync,
    };
    struct buf *image = &writer->image;
    image_add(image, HEADER_SIZE);
    for (size_t section = 0; section < SECTION_COUNT; section++) {
        image_align(image, SECTION_ALIGNMENT);
        size_t off = image->len;
        write_section[section](writer);
        image_set_text(image, HEADER_SECTIONS + section * TEXT_SIZE, off, image->len - off);
    }

    size_t checksum = image_add(image, CHECKSUM_SIZE);
    memcpy(image->ptr, FORMAT_MAGIC, MAGIC_SIZE);
    image_set32(image, HEADER_VERSION, FORMAT_VERSION);
    image_set32(image, HEADER_FILE_LEN, image->len);
    image_set32(image, HEADER_READING, writer->reading);
    image_set64(image, checksum, sr_checksum((const uint8_t *)image->ptr, checksum));
}

static int check_pattern_sizes(const struct ruleset *set, unsigned reading, struct diags *diags)
{
    uint64_t total = 0;
    VEC_EACH (const struct layer *const, layer, &set->layers) {
        for (enum rule_kind kind = KIND_SYNC_GLOB; kind <= KIND_SYNC_REGEXP; kind++) {
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind]) {
                uint64_t count = nfa_state_bound(rule_pattern(rule, reading));
                total += count;
                if (count <= NODE_MAX_COUNT && total <= MAX_TOTAL_STATES)
                    continue;
                diag_error(diags, rule->loc, "snapshot-too-large",
                           "this pattern of %s is past a snapshot's limit of %d automaton states "
                           "for one pattern and %d for all",
                           (*layer)->id.ptr, NODE_MAX_COUNT, MAX_TOTAL_STATES);
                return diag_fix(diags, "replace long counted repeats, such as {1000}, with +");
            }
        }
    }
    return 0;
}

int snapshot_compile(struct str *out, struct arena *arena, const struct ruleset *set,
                     unsigned reading, struct str kvs_separator, struct diags *diags)
{
    if (check_pattern_sizes(set, reading, diags) < 0)
        return -1;
    struct arena scratch = {0};
    struct writer writer = {.image = {arena},
                            .scratch = &scratch,
                            .set = set,
                            .reading = reading,
                            .kvs_separator = kvs_separator};
    writer.marks = marks_build(&scratch, set, reading);
    writer.pre_sync = ruleset_pre_sync(&scratch, set);
    writer.rule_texts = ARENA_ARRAY(&scratch, size_t, writer.marks.rule_count);
    writer.layer_texts = ARENA_ARRAY(&scratch, size_t, set->layers.count);
    writer.pre_sync_texts = ARENA_ARRAY(&scratch, size_t, writer.pre_sync.count);
    write_file(&writer);
    arena_release(&scratch);

    if (writer.too_large || writer.image.len > FORMAT_MAX_LEN) {
        diag_error(diags, NO_LOCATION, "snapshot-too-large",
                   "these rules do not fit in a snapshot, which holds 256 MiB of literal rules "
                   "and 1 GiB in all");
        return diag_fix(diags, "replace lists of exact keys with prefixes");
    }
    *out = buf_str(&writer.image);
    return 0;
}
