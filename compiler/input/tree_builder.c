#include "input/tree_builder.h"

#include "base/intern.h"
#include "input/json_scanner.h"
#include "input/unrendered.h"
#include "input/yaml_scanner.h"

/* A file that looks like JSON is tried both ways if it is shorter than this. */
enum { TRIAL_LEN = 1 << 20 };
/* A mapping with more keys gets a hash table. */
enum { SEARCHED_KEY_COUNT = 16 };

/* How large a tree would be with its aliases written out. */
struct extent {
    size_t node_count, len;
};

struct anchor {
    const struct node *node;
    struct extent extent;
};

struct tree_builder {
    struct diags *diags;
    struct yaml_scanner *yaml; /* NULL for JSON */
    struct json_scanner json;
    struct token token;
    struct extent total, from_aliases;

    /* For the document being read. */
    struct arena *document_arena;
    struct intern anchor_names;
    VEC(struct anchor) anchors;
    size_t held_count, item_count; /* nodes in document_arena, and in the current item's arena */
};

/* Where a node is being built. */
struct place {
    struct arena *arena;
    bool aliased;
};

struct map_builder {
    struct node *map;
    struct arena *arena;
    struct intern index;
};

static int advance(struct tree_builder *builder)
{
    return builder->yaml ? yaml_scan(&builder->token, builder->yaml)
                         : json_scan(&builder->token, &builder->json);
}

static void start_scanner(struct tree_builder *builder, struct arena *arena, struct stream *stream,
                          bool json)
{
    if (json)
        json_scanner_init(&builder->json, arena, stream, builder->diags);
    else
        builder->yaml = yaml_scanner_create(arena, stream, builder->diags);
}

static bool scans_as(struct str text, bool json)
{
    struct arena scratch = {0};
    struct diags ignored = {&scratch};
    struct tree_builder trial = {&ignored};
    start_scanner(&trial, &scratch, stream_of_bytes(&scratch, text, NULL), json);
    int status;
    do
        status = advance(&trial);
    while (status == 0 && trial.token.type != TOKEN_END);
    arena_release(&scratch);
    return status == 0;
}

/* Like kubectl, we fall back on YAML for braces that are not quite JSON. */
static bool is_json(struct stream *stream)
{
    bool whole = !stream_want(stream, TRIAL_LEN);
    const char *first = stream->ready.ptr + strspn(stream->ready.ptr, " \t\r\n");
    if (*first != '{' && *first != '[')
        return false;
    if (whole && scans_as(stream->ready, true))
        return true;
    return first[strspn(first, "[{ \t\r\n")] == '"' && !(whole && scans_as(stream->ready, false));
}

struct tree_builder *tree_builder_create(struct arena *arena, struct stream *stream,
                                         struct diags *diags)
{
    struct tree_builder *builder = ARENA_NEW(arena, struct tree_builder);
    builder->diags = diags;
    start_scanner(builder, arena, stream, is_json(stream));
    return builder;
}

/* The index of the pair that has this key, or INTERN_ABSENT. */
static size_t find_pair(struct map_builder *map, struct str key)
{
    node_pair_vec *pairs = &map->map->pairs;
    if (pairs->count <= SEARCHED_KEY_COUNT) {
        for (size_t i = 0; i < pairs->count; i++)
            if (str_eq(pairs->items[i].key->text, key))
                return i;
        return INTERN_ABSENT;
    }
    while (map->index.keys.count < pairs->count)
        intern_add(&map->index, pairs->items[map->index.keys.count].key->text, NULL);
    return intern_find(&map->index, key);
}

/* The last value wins, as in kubectl, even when a merge follows a key that was written out. */
static void put_pair(struct map_builder *map, struct node_pair pair, struct diags *diags)
{
    size_t index = find_pair(map, pair.key->text);
    if (index == INTERN_ABSENT) {
        VEC_PUSH(map->arena, &map->map->pairs, pair);
        return;
    }
    struct node_pair *old = &map->map->pairs.items[index];
    if (!old->merged && !pair.merged) {
        VEC_PUSH(map->arena, &map->map->repeats, (struct node_pair){pair.key, old->key});
    } else if (!old->merged) {
        diag_warning(diags, old->key->loc, "merge-overrides-key",
                     "kubectl drops this value of '%s' for the one in the '<<' that follows it",
                     pair.key->text.ptr);
        diag_set_fix(diags, "put '<<' first in the mapping");
    }
    *old = pair;
}

/* Of several mappings, the first wins. */
static int merge(struct map_builder *map, const struct node *value, struct diags *diags)
{
    bool several = value->type == NODE_LIST;
    for (size_t i = several ? value->items.count : 1; i-- > 0;) {
        const struct node *from = several ? value->items.items[i] : value;
        if (node_expect(from, NODE_MAP, "what '<<' merges", diags) < 0)
            return -1;
        VEC_EACH (const struct node_pair, pair, &from->pairs)
            put_pair(map,
                     (struct node_pair){.key = pair->key, .value = pair->value, .merged = true},
                     diags);
        VEC_EACH (const struct node_pair, repeat, &from->repeats)
            VEC_PUSH(map->arena, &map->map->repeats, *repeat);
    }
    return 0;
}

static int build(const struct node **out, struct tree_builder *builder, struct place place,
                 const struct item_sink *sink);

static int stream_items(struct tree_builder *builder, const struct item_sink *sink)
{
    int status;
    while ((status = advance(builder)) == 0 && builder->token.type != TOKEN_CLOSE) {
        struct arena scratch = {0};
        const struct node *item;
        status = build(&item, builder, (struct place){&scratch}, NULL);
        if (status == 0)
            sink->take(sink->context, item);
        arena_release(&scratch);
        builder->item_count = 0;
        if (status < 0)
            break;
    }
    return status;
}

static int build_list(struct node *list, struct tree_builder *builder, struct place place,
                      const struct item_sink *sink)
{
    list->type = NODE_LIST;
    if (sink && !place.aliased)
        return stream_items(builder, sink);
    while (advance(builder) == 0) {
        const struct node *item;
        if (builder->token.type == TOKEN_CLOSE)
            return 0;
        if (build(&item, builder, place, NULL) < 0)
            break;
        VEC_PUSH(place.arena, &list->items, item);
    }
    return -1;
}

static int build_pair(struct map_builder *map, struct tree_builder *builder, struct place place,
                      const struct item_sink *sink)
{
    struct node_pair pair = {0};
    bool is_merge = builder->token.is_merge_key;
    /* {{ .Values.x }} is valid YAML: a mapping whose key is a mapping. */
    if (builder->token.type == TOKEN_MAP && builder->token.loc.line == map->map->loc.line)
        return refuse_template(builder->diags, map->map->loc);
    if (build(&pair.key, builder, place, NULL) < 0)
        return -1;
    if (pair.key->type == NODE_LIST || pair.key->type == NODE_MAP) {
        diag_error(builder->diags, pair.key->loc, "invalid-yaml",
                   "a key must be text, not a list or a mapping");
        return diag_fix(builder->diags, "put it in quotes");
    }
    if (advance(builder) < 0)
        return -1;
    bool streamed =
        sink && builder->token.type == TOKEN_LIST && str_is(pair.key->text, sink->member);
    place.aliased |= is_merge;
    if (build(&pair.value, builder, place, streamed ? sink : NULL) < 0)
        return -1;
    if (is_merge)
        return merge(map, pair.value, builder->diags);
    put_pair(map, pair, builder->diags);
    return 0;
}

static int build_map(struct node *node, struct tree_builder *builder, struct place place,
                     const struct item_sink *sink)
{
    struct map_builder map = {.map = node, .arena = place.arena, .index = {place.arena}};
    node->type = NODE_MAP;
    while (advance(builder) == 0) {
        if (builder->token.type == TOKEN_CLOSE)
            return 0;
        if (build_pair(&map, builder, place, sink) < 0)
            break;
    }
    return -1;
}

static void build_scalar(struct node *node, struct tree_builder *builder, struct arena *arena)
{
    const struct token *token = &builder->token;
    node->type = token->scalar_type;
    node->style = token->style;
    node->truth = token->truth;
    node->text = str_copy(arena, token->text);
    node->source = str_eq(token->source, token->text) ? node->text : str_copy(arena, token->source);

    node->end_off = token->off + token->source.len;
    builder->total.len += token->text.len;
}

static int follow_alias(const struct node **out, struct tree_builder *builder)
{
    const struct token *token = &builder->token;
    size_t number = intern_find(&builder->anchor_names, token->anchor);
    if (number >= builder->anchors.count) {
        diag_error(builder->diags, token->loc, "unknown-alias",
                   "this alias names no anchor that is complete before it in this document");
        return diag_fix(builder->diags,
                        "define the anchor first; or, if this is text, put it in quotes");
    }
    struct anchor anchor = builder->anchors.items[number];
    *out = anchor.node;
    builder->total.node_count += anchor.extent.node_count;
    builder->total.len += anchor.extent.len;
    builder->from_aliases.node_count += anchor.extent.node_count;
    builder->from_aliases.len += anchor.extent.len;
    if (builder->from_aliases.node_count <= LIMIT_ALIAS_NODE_COUNT &&
        builder->from_aliases.len <= LIMIT_ALIAS_LEN)
        return 0;
    diag_error(builder->diags, token->loc, "too-many-aliases",
               "aliases expand past the limit of %d values or %zu MiB", LIMIT_ALIAS_NODE_COUNT,
               LIMIT_ALIAS_LEN >> 20);
    return diag_fix(builder->diags, "use fewer aliases, or split the file");
}

static int build_node(const struct node **out, struct tree_builder *builder, struct place place,
                      const struct item_sink *sink)
{
    struct node *node = ARENA_NEW(place.arena, struct node);
    node->loc = builder->token.loc;
    node->start_off = builder->token.off;
    node->aliased = place.aliased;
    *out = node;
    builder->total.node_count++;
    ++*(place.arena == builder->document_arena ? &builder->held_count : &builder->item_count);
    if (builder->held_count + builder->item_count > LIMIT_NODE_COUNT) {
        diag_error(builder->diags, node->loc, "too-many-values",
                   "one object has more than the limit of %d keys and values", LIMIT_NODE_COUNT);
        return diag_fix(builder->diags, "check that this is the right file, or split it");
    }
    if (builder->token.type != TOKEN_LIST && builder->token.type != TOKEN_MAP) {
        build_scalar(node, builder, place.arena);
        return 0;
    }
    int status =
        (builder->token.type == TOKEN_LIST ? build_list : build_map)(node, builder, place, sink);
    node->end_off = builder->token.off + 1;
    return status;
}

/* It must outlive the item that it stands in. It gets its name last, which rules out cycles. */
static int build_anchored(const struct node **out, struct tree_builder *builder)
{
    struct arena *arena = builder->document_arena;
    struct str name = str_copy(arena, builder->token.anchor);
    struct extent before = builder->total;
    if (build_node(out, builder, (struct place){arena, true}, NULL) < 0)
        return -1;
    size_t number = intern_add(&builder->anchor_names, name, NULL);
    if (number == builder->anchors.count)
        VEC_PUSH(arena, &builder->anchors, (struct anchor){0});
    builder->anchors.items[number] = (struct anchor){
        *out, {builder->total.node_count - before.node_count, builder->total.len - before.len}};
    return 0;
}

/* Builds the value that starts with the current token, and stops on its last. */
static int build(const struct node **out, struct tree_builder *builder, struct place place,
                 const struct item_sink *sink)
{
    if (builder->token.type == TOKEN_ALIAS)
        return follow_alias(out, builder);
    return builder->token.anchor.len ? build_anchored(out, builder)
                                     : build_node(out, builder, place, sink);
}

int tree_build(const struct node **out, struct arena *arena, struct tree_builder *builder,
               const struct item_sink *sink)
{
    *out = NULL;
    builder->document_arena = arena;
    builder->anchor_names = (struct intern){arena};
    memset(&builder->anchors, 0, sizeof builder->anchors);
    builder->held_count = 0;
    if (advance(builder) < 0)
        return -1;
    if (builder->token.type == TOKEN_END)
        return 0;
    return build(out, builder, (struct place){arena},
                 builder->token.type == TOKEN_MAP ? sink : NULL);
}
