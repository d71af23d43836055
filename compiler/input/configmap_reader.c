#include "input/configmap_reader.h"

#include "base/timestamp.h"
#include "input/caps.h"
#include "input/unrendered.h"

static bool has_key(const struct node *map, bool (*fits)(struct str key))
{
    for (size_t i = 0; map && i < map->pairs.count; i++)
        if (fits(map->pairs.items[i].key->text))
            return true;
    return false;
}

static bool is_our_key(struct str key)
{
    return str_starts(key, STR(ANNOTATION_PREFIX));
}

static bool is_data_key(struct str key)
{
    return kind_of_data_key(key) != KIND_COUNT;
}

static bool has_rules(const struct node *object)
{
    return has_key(node_get(object, "data"), is_data_key) ||
           has_key(node_get(object, "binaryData"), is_data_key);
}

bool configmap_is_related(const struct configmap_reader *reader, const struct node *object)
{
    const struct node *metadata = node_get(object, "metadata");
    struct str name = node_string(node_get(metadata, "name")), baseline_ns;
    struct str baseline_name = reader->selection ? reader->selection->baseline_id : STR("");
    bool is_named = str_next(&baseline_ns, &baseline_name, '/') && str_eq(name, baseline_name);
    return is_named || str_is(name, BASELINE_NAME) || (metadata && has_rules(object)) ||
           has_key(node_get(metadata, "labels"), is_our_key) ||
           has_key(node_get(metadata, "annotations"), is_our_key);
}

static int check_rendered(const struct node *scalar, struct diags *diags)
{
    return template_action_off(scalar->text) == STR_NOT_FOUND ? 0
                                                              : refuse_template(diags, scalar->loc);
}

static void check_name(const struct node *name, bool (*is_valid)(struct str), const char *what,
                       const char *rule, struct diags *diags)
{
    if (!name || is_valid(name->text) || check_rendered(name, diags) < 0)
        return;
    diag_error(diags, name->loc, "invalid-name", "Kubernetes refuses '%s' as %s", name->text.ptr,
               what);
    diag_set_fix(diags, "use %s, with a letter or a digit at each end", rule);
}

/* Checks that a member maps keys to strings. Gives NULL if it is no mapping. */
static const struct node *check_strings(const struct node *parent, const char *name,
                                        const char *what, struct diags *diags)
{
    const struct node *map;
    if (node_optional(&map, parent, name, NODE_MAP, diags) < 0 || !map)
        return NULL;
    node_check_repeats(map, diags);
    VEC_EACH (const struct node_pair, pair, &map->pairs)
        if (pair->value->type != NODE_STRING && pair->value->type != NODE_NULL)
            node_expect(pair->value, NODE_STRING,
                        str_printf(diags->arena, "%s '%s'", what, pair->key->text.ptr).ptr, diags);
    return map;
}

static void check_members(const struct node *object, const struct node *metadata,
                          struct diags *diags)
{
    static const char *const object_members[] = {"apiVersion", "kind",      "metadata", "data",
                                                 "binaryData", "immutable", NULL};
    static const char *const metadata_members[] = {"name",
                                                   "namespace",
                                                   "labels",
                                                   "annotations",
                                                   "generateName",
                                                   "selfLink",
                                                   "uid",
                                                   "resourceVersion",
                                                   "generation",
                                                   "creationTimestamp",
                                                   "deletionTimestamp",
                                                   "deletionGracePeriodSeconds",
                                                   "ownerReferences",
                                                   "finalizers",
                                                   "managedFields",
                                                   NULL};
    /* What a server wrote is right, even if that server is newer than these lists. */
    if (node_get(metadata, "uid"))
        return;
    node_check_members(object, object_members, "a ConfigMap", diags);
    node_check_members(metadata, metadata_members, "metadata", diags);
}

static bool is_qualified_name(struct str key)
{
    size_t slash = str_find_byte(key, '/');
    struct str name = slash == STR_NOT_FOUND ? key : str_from(key, slash + 1);
    return name.len && is_label_value(name) && !str_starts(key, STR("/")) &&
           (slash == STR_NOT_FOUND ||
            strspn(key.ptr, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-") ==
                slash);
}

static void check_keys(const struct node *map, const char *what, struct diags *diags)
{
    for (size_t i = 0; map && i < map->pairs.count; i++)
        check_name(
            map->pairs.items[i].key, is_qualified_name, what,
            "an optional domain and '/', and then at most 63 letters, digits, '-', '_' and '.'",
            diags);
}

static void check_metadata(const struct node *object, struct diags *diags)
{
    const struct node *metadata, *name, *ns, *other;
    if (node_required(&metadata, object, "metadata", NODE_MAP, diags) < 0)
        return;
    check_members(object, metadata, diags);
    node_optional(&other, object, "immutable", NODE_BOOL, diags);
    node_optional(&other, metadata, "uid", NODE_STRING, diags);
    node_optional(&other, metadata, "resourceVersion", NODE_STRING, diags);

    node_required(&name, metadata, "name", NODE_STRING, diags);
    check_name(name, is_object_name, "a ConfigMap's name",
               "at most 253 lower-case letters, digits, '-' and '.'", diags);
    node_optional(&ns, metadata, "namespace", NODE_STRING, diags);
    if (node_string(ns).len)
        check_name(ns, is_namespace_name, "a namespace",
                   "at most 63 lower-case letters, digits and '-'", diags);

    const struct node *labels = check_strings(metadata, "labels", "the label", diags);
    for (size_t i = 0; labels && i < labels->pairs.count; i++)
        if (labels->pairs.items[i].value->type == NODE_STRING)
            check_name(labels->pairs.items[i].value, is_label_value, "a label's value",
                       "at most 63 letters, digits, '-', '_' and '.'", diags);
    const struct node *annotations =
        check_strings(metadata, "annotations", "the annotation", diags);
    check_keys(labels, "a label's key", diags);
    check_keys(annotations, "an annotation's key", diags);
    const struct node *weight = node_get(annotations, ANNOTATION_WEIGHT);
    if (weight && !node_get(metadata, "uid"))
        check_rendered(weight, diags);
}

static void check_data(const struct node *object, struct diags *diags)
{
    const struct node *data = check_strings(object, "data", "the data key", diags);
    const struct node *binary = check_strings(object, "binaryData", "the binaryData key", diags);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        const struct node *copy = node_get(binary, kinds[kind].data_key);
        if (!copy || !node_get(data, kinds[kind].data_key))
            continue;
        diag_error(diags, copy->loc, "duplicate-key", "'%s' is in both data and binaryData",
                   kinds[kind].data_key);
        diag_set_fix(diags, "keep it in data alone");
    }
}

static member_vec copy_members(struct arena *arena, const struct node *map, bool with_values)
{
    size_t count = map ? map->pairs.count : 0;
    member_vec members = {.items = count ? ARENA_ARRAY(arena, struct member, count) : NULL,
                          .count = count,
                          .capacity = count};
    for (size_t i = 0; i < count; i++) {
        const struct node_pair *pair = &map->pairs.items[i];
        bool has_value = with_values && pair->value->type != NODE_NULL;
        struct str value = has_value ? str_copy(arena, pair->value->text) : STR("");
        members.items[i] = (struct member){.key = str_copy(arena, pair->key->text),
                                           .value = value,
                                           .loc = pair->key->loc,
                                           .style = pair->value->style,
                                           .aliased = pair->value->aliased};
    }
    return members;
}

static int count_lines(struct configmap_reader *reader, const struct member *member,
                       struct diags *diags)
{
    for (struct str rest = member->value, line; str_next(&line, &rest, '\n');) {
        if (++reader->line_count > LIMIT_RULE_COUNT)
            return refuse_rule_count(diags, member->loc);
    }
    return 0;
}

/* Does a line hold a template action? One that a kvs rule looks for in values does not count. */
static bool is_template_line(struct str line, enum rule_kind kind)
{
    size_t off = template_action_off(line);
    if (off == STR_NOT_FOUND || kind == KIND_COUNT || kinds[kind].match != MATCH_KVS)
        return off != STR_NOT_FOUND;
    struct str before = str_slice(line, 0, off);
    return !str_contains(before, STR(" ")) && !str_contains(before, STR("\t"));
}

static void check_lines(const struct configmap *configmap, const struct member *member,
                        struct diags *diags)
{
    enum rule_kind kind = kind_of_data_key(member->key);
    bool has_braces = str_contains(member->value, STR("{{"));
    struct str rest = member->value, line;
    for (size_t i = 0; str_next(&line, &rest, '\n'); i++) {
        if (!rule_line_trim(&line))
            continue;
        if (line.len > LIMIT_RULE_LEN) {
            diag_error(diags, member->line_locs[i], "rule-too-long",
                       "a rule is longer than the limit of %d bytes", LIMIT_RULE_LEN);
            diag_set_fix(diags, "write one rule a line, in a '|' block");
        } else if (has_braces && is_template_line(line, kind)) {
            refuse_template(diags, member->line_locs[i]);
            /* In a cluster it is a rule, however it got there. */
            if (configmap->uid.len)
                VEC_LAST(&diags->list)->severity = SEVERITY_WARNING;
        }
    }
}

static void read_data(struct configmap *out, struct configmap_reader *reader,
                      const struct node *object, struct diags *diags)
{
    const struct node *data = node_get(object, "data");
    check_data(object, diags);
    out->data = copy_members(reader->arena, data, true);
    out->binary_data = copy_members(reader->arena, node_get(object, "binaryData"), true);
    for (size_t i = 0; i < out->data.count; i++) {
        struct member *member = &out->data.items[i];
        if (reader->line_count > LIMIT_RULE_COUNT || count_lines(reader, member, diags) < 0)
            return;
        member->line_locs = node_line_locations(reader->arena, data->pairs.items[i].value);
        check_lines(out, member, diags);
    }
}

/* When a manager that owns some of the data last wrote. Ours owns only annotations. */
static int64_t data_changed_at(const struct node *metadata)
{
    const struct node *managers = node_get(metadata, "managedFields");
    int64_t latest = 0, time;
    for (size_t i = 0; managers && i < managers->items.count; i++) {
        const struct node *manager = managers->items.items[i];
        if (node_get(node_get(manager, "fieldsV1"), "f:data") &&
            timestamp_parse(&time, node_string(node_get(manager, "time"))) && time > latest)
            latest = time;
    }
    return latest;
}

static void read_metadata(struct configmap *out, struct arena *arena, const struct node *metadata)
{
    out->labels = copy_members(arena, node_get(metadata, "labels"), true);
    out->annotations = copy_members(arena, node_get(metadata, "annotations"), true);
    out->uid = str_copy(arena, node_string(node_get(metadata, "uid")));
    out->resource_version = str_copy(arena, node_string(node_get(metadata, "resourceVersion")));
    out->data_changed_at = data_changed_at(metadata);
    timestamp_parse(&out->created_at, node_string(node_get(metadata, "creationTimestamp")));
    out->terminating = node_string(node_get(metadata, "deletionTimestamp")).len > 0;
    const struct node *managers = node_get(metadata, "managedFields");
    for (size_t i = 0; managers && i < managers->items.count; i++)
        VEC_PUSH(arena, &out->managers,
                 str_copy(arena, node_string(node_get(managers->items.items[i], "manager"))));
}

bool configmap_read(struct configmap *out, struct configmap_reader *reader,
                    const struct node *object, struct diags *diags)
{
    const struct node *metadata = node_get(object, "metadata");
    const struct node *immutable = node_get(object, "immutable");
    struct str ns = node_string(node_get(metadata, "namespace"));
    *out = (struct configmap){
        .ns = ns.len ? str_copy(reader->arena, ns) : STR("default"),
        .name = str_copy(reader->arena, node_string(node_get(metadata, "name"))),
        .ns_missing = !ns.len,
        .immutable = immutable && immutable->truth,
        .loc = object->loc,
    };
    size_t first_diag = diags->list.count;
    /* A second "labels" may have hidden the one that makes it ours. */
    node_check_repeats(object, diags);
    if (metadata)
        node_check_repeats(metadata, diags);
    bool related = configmap_is_related(reader, object) || (!metadata && has_rules(object));
    if (related)
        check_metadata(object, diags);
    if (related || !reader->brief)
        read_metadata(out, reader->arena, metadata);

    /* With a mistake in its metadata, we cannot tell that it is not selected. */
    if (related && (!reader->selection || diags->list.count > first_diag ||
                    source_is_selected(out, reader->selection))) {
        read_data(out, reader, object, diags);
    } else if (related || !reader->brief) {
        out->data = copy_members(reader->arena, node_get(object, "data"), false);
        out->binary_data = copy_members(reader->arena, node_get(object, "binaryData"), false);
    }
    return out->name.len > 0 && reader->line_count <= LIMIT_RULE_COUNT;
}
