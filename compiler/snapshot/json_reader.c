#include "snapshot/json.h"

#include "base/intern.h"
#include "input/json_scanner.h"
#include "input/tree_builder.h"

/* How far we look for "format". We write it first, and it also sorts first. */
enum { HEAD_LEN = 1 << 20 };

struct reader {
    struct snapshot_json *out;
    struct arena *arena;
    struct intern ids;
    struct diags diags; /* they count only once the version is known to be ours */
};

static bool names_our_format(struct json_scanner *scanner)
{
    struct token key, value;
    if (json_scan(&value, scanner) < 0 || value.type != TOKEN_MAP)
        return false;
    while (json_scan(&key, scanner) == 0 && key.type == TOKEN_SCALAR) {
        bool is_format = str_is(key.text, "format");
        if (json_scan(&value, scanner) < 0 || json_skip(scanner, &value) < 0)
            break;
        if (is_format)
            return str_is(value.text, SNAPSHOT_JSON_FORMAT);
    }
    return false;
}

bool snapshot_json_recognise(struct stream *stream)
{
    stream_want(stream, HEAD_LEN);
    struct arena scratch = {0};
    struct diags ignored = {&scratch};
    struct json_scanner scanner;
    json_scanner_init(&scanner, &scratch, stream_of_bytes(&scratch, stream->ready, NULL), &ignored);
    bool recognised = names_our_format(&scanner);
    arena_release(&scratch);
    return recognised;
}

static void add_member(member_vec *members, struct arena *arena, struct str key, struct str value,
                       struct location loc)
{
    VEC_PUSH(arena, members,
             (struct member){
                 .key = str_copy(arena, key), .value = value, .loc = loc, .style = STYLE_QUOTED});
}

static void read_rules(struct configmap *configmap, struct reader *reader,
                       const struct node_pair *pair)
{
    const struct node *list = pair->value;
    if (node_expect(list, NODE_LIST, "a data key's rules", &reader->diags) < 0)
        return;
    struct buf value = {reader->arena};
    struct location *locs = ARENA_ARRAY(reader->arena, struct location, list->items.count + 1);
    for (size_t i = 0; i < list->items.count; i++) {
        const struct node *rule = list->items.items[i];
        struct str line = rule->text;
        if (node_expect(rule, NODE_STRING, "a rule", &reader->diags) == 0 &&
            (!rule_line_trim(&line) || line.len != rule->text.len || str_contains(line, STR("\n"))))
            diag_error(&reader->diags, rule->loc, "damaged-snapshot",
                       "a rule must be one line, neither blank, padded nor a comment");
        locs[i] = rule->loc;
        locs[i].column++;
        buf_add(&value, line);
        buf_putc(&value, '\n');
    }
    add_member(&configmap->data, reader->arena, pair->key->text, buf_str(&value), pair->key->loc);
    VEC_LAST(&configmap->data)->line_locs = locs;
}

static void check_identity(struct reader *reader, const struct configmap *configmap,
                           bool is_baseline)
{
    struct str id = configmap_id(reader->arena, configmap);
    bool is_new;
    intern_add(&reader->ids, id, &is_new);
    const char *problem = NULL;
    if (!is_new)
        problem = "is there twice";
    else if (!is_namespace_name(configmap->ns) || !is_object_name(configmap->name))
        problem = "has a name that Kubernetes refuses";
    else if (is_baseline && reader->out->baseline_id.len)
        problem = "is a second baseline";
    if (problem)
        diag_error(&reader->diags, configmap->loc, "damaged-snapshot", "the layer %s %s", id.ptr,
                   problem);
    if (is_baseline)
        reader->out->baseline_id = id;
}

static void take_layer(void *context, const struct node *layer)
{
    struct reader *reader = context;
    struct arena *arena = reader->arena;
    struct diags *diags = &reader->diags;
    const struct node *ns, *name, *weight, *baseline, *rules;
    if (node_expect(layer, NODE_MAP, "a layer", diags) < 0 || node_check_tree(layer, diags) < 0 ||
        node_required(&ns, layer, "namespace", NODE_STRING, diags) < 0 ||
        node_required(&name, layer, "name", NODE_STRING, diags) < 0 ||
        node_required(&weight, layer, "weight", NODE_NUMBER, diags) < 0 ||
        node_required(&baseline, layer, "baseline", NODE_BOOL, diags) < 0 ||
        node_required(&rules, layer, "rules", NODE_MAP, diags) < 0)
        return;

    struct configmap configmap = {
        .ns = str_copy(arena, ns->text), .name = str_copy(arena, name->text), .loc = layer->loc};
    check_identity(reader, &configmap, baseline->truth);
    add_member(&configmap.labels, arena, STR(LABEL_ENABLED), STR("true"), layer->loc);
    add_member(&configmap.annotations, arena, STR(ANNOTATION_WEIGHT), str_copy(arena, weight->text),
               weight->loc);
    VEC_EACH (const struct node_pair, pair, &rules->pairs)
        read_rules(&configmap, reader, pair);
    VEC_PUSH(arena, &reader->out->configmaps, configmap);
}

static int check_version(const struct node *root, struct diags *diags)
{
    const struct node *version;
    int64_t number = 0;
    if (node_required(&version, root, "version", NODE_NUMBER, diags) < 0)
        return -1;
    if (str_to_int64(&number, version->text) && number == SNAPSHOT_JSON_VERSION)
        return 0;
    diag_error(diags, version->loc, "unsupported-version",
               "this snapshot.json has version %s%s, and this syncrules reads version %d",
               version->text.ptr, number > SNAPSHOT_JSON_VERSION ? ", which is newer" : "",
               SNAPSHOT_JSON_VERSION);
    return diag_fix(diags, "upgrade syncrules, or compile the snapshot again");
}

static void read_settings(struct reader *reader, const struct node *root)
{
    struct diags *diags = &reader->diags;
    const struct node *layers, *separator, *reading;
    node_check_repeats(root, diags);
    node_required(&layers, root, "layers", NODE_LIST, diags);
    node_required(&separator, root, "kvsSeparator", NODE_STRING, diags);
    reader->out->kvs_separator = str_copy(reader->arena, node_string(separator));
    if (node_required(&reading, root, "reading", NODE_STRING, diags) == 0 &&
        reading_parse(&reader->out->reading, reading->text, diags) < 0)
        VEC_LAST(&diags->list)->loc = reading->loc;
}

static int read_snapshot(struct reader *reader, struct arena *scratch, struct stream *stream,
                         struct diags *diags)
{
    struct tree_builder *builder = tree_builder_create(scratch, stream, diags);
    const struct node *root, *more;
    if (tree_build(&root, scratch, builder,
                   &(struct item_sink){.member = "layers", .take = take_layer, .context = reader}) <
            0 ||
        check_version(root, diags) < 0 || tree_build(&more, scratch, builder, NULL) < 0)
        return -1;
    if (more)
        diag_error(&reader->diags, more->loc, "damaged-snapshot", "text follows the snapshot");
    read_settings(reader, root);
    /* Nobody should mend this file by hand. */
    VEC_EACH (struct diag, diag, &reader->diags.list)
        diag->fix = STR("restore the snapshot, or compile it again");
    return diags_append(diags, &reader->diags);
}

int snapshot_json_read(struct snapshot_json *out, struct arena *arena, struct stream *stream,
                       struct diags *diags)
{
    *out = (struct snapshot_json){0};
    if (!snapshot_json_recognise(stream)) {
        if (stream->state == STREAM_UNREADABLE)
            return stream_check(stream, NO_LOCATION, diags);
        diag_error(diags, (struct location){stream->file}, "not-a-snapshot",
                   "this is not a snapshot.json of syncrules");
        return diag_fix(diags, "give the snapshot.json that 'syncrules compile' wrote");
    }
    struct arena scratch = {0};
    struct reader reader = {.out = out, .arena = arena, .ids = {&scratch}, .diags = {&scratch}};
    int status = read_snapshot(&reader, &scratch, stream, diags);
    arena_release(&scratch);
    return status;
}
