/* Finds the ConfigMaps among a file's documents and Lists. */
#include "input/manifest.h"

#include "base/suggest.h"
#include "input/configmap_reader.h"
#include "input/tree_builder.h"

#include <ctype.h>

/* Past this, a file is taken for a dump, in which nobody lints strangers' ConfigMaps. */
enum { HAND_WRITTEN_LEN = 4 << 20 };

struct manifest_reader {
    configmap_vec *out;
    struct configmap_reader configmaps;
    struct stream *stream;
    struct diags *diags;
};

/* The API leaves the kind out of a ConfigMapList's items, and a List's own kind may come after
 * them. So items without a kind are read on trial. */
struct list_reader {
    struct manifest_reader *manifest;
    configmap_vec on_trial;
    struct diags trial_diags;
    struct location first_kindless; /* of those that matter to us */
};

static void read_object(struct manifest_reader *reader, const struct node *object);

static void add_configmap(configmap_vec *out, struct manifest_reader *reader,
                          const struct node *object, struct diags *diags)
{
    struct configmap configmap;
    reader->configmaps.brief = reader->stream->off > HAND_WRITTEN_LEN;
    if (configmap_read(&configmap, &reader->configmaps, object, diags))
        VEC_PUSH(reader->configmaps.arena, out, configmap);
}

static void take_item(void *context, const struct node *item)
{
    struct list_reader *list = context;
    if (item->type != NODE_MAP || !node_is_absent(node_get(item, "kind"))) {
        read_object(list->manifest, item);
        return;
    }
    if (!list->first_kindless.line && configmap_is_related(&list->manifest->configmaps, item))
        list->first_kindless = item->loc;
    add_configmap(&list->on_trial, list->manifest, item, &list->trial_diags);
}

static void refuse_kindless(struct diags *diags, struct location loc)
{
    diag_error(diags, loc, "missing-kind", "this object has no kind, so kubectl refuses it");
    diag_set_fix(diags, "add 'apiVersion: v1' and 'kind: ConfigMap'");
}

static void finish_list(struct list_reader *list, const struct node *object)
{
    struct manifest_reader *reader = list->manifest;
    const struct node *items = node_get(object, "items");
    struct str kind = node_string(node_get(object, "kind"));
    for (size_t i = 0; i < items->items.count; i++)
        take_item(list, items->items.items[i]);
    if (str_is(kind, "ConfigMapList")) {
        diags_append(reader->diags, &list->trial_diags);
        VEC_EACH (const struct configmap, configmap, &list->on_trial)
            VEC_PUSH(reader->configmaps.arena, reader->out, *configmap);
    } else if (list->first_kindless.line && (!kind.len || str_is(kind, "List"))) {
        refuse_kindless(reader->diags, list->first_kindless);
    }
}

/* kubectl prints a List's kind after its items, so a dump that was cut short has none. */
static void check_list(const struct node *list, bool has_configmaps, struct diags *diags)
{
    struct str kind = node_string(node_get(list, "kind"));
    const struct node *next_page = node_get(node_get(list, "metadata"), "continue");
    if (has_configmaps && !str_ends(kind, STR("List"))) {
        diag_error(diags, list->loc, "truncated-dump",
                   "this list has items but no 'kind: List': the dump may be truncated");
        diag_set_fix(diags, "save it again: kubectl get configmaps -A -o yaml");
    } else if (has_configmaps && node_string(next_page).len) {
        diag_error(diags, next_page->loc, "truncated-dump",
                   "the dump is truncated: it is one page of a longer list");
        diag_set_fix(diags, "save it again without a limit: kubectl get configmaps -A -o yaml");
    }
}

/* What jq makes of .items. Skipping it like any other stranger would lose its rules. */
static void check_bare_list(struct manifest_reader *reader, const struct node *list)
{
    for (size_t i = 0; i < list->items.count; i++) {
        if (!configmap_is_related(&reader->configmaps, list->items.items[i]))
            continue;
        diag_error(reader->diags, list->loc, "bare-list",
                   "these objects are in a bare list, which kubectl refuses");
        diag_set_fix(reader->diags, "make them the 'items' of a 'kind: List'");
        return;
    }
}

/* As against the name of another kind, which is ASCII letters and digits. */
static bool is_misspelt(struct str kind)
{
    struct suggestion suggestion = {kind};
    suggestion_offer(&suggestion, STR("ConfigMap"));
    for (size_t i = 0; i < kind.len; i++)
        if (!isalnum((unsigned char)kind.ptr[i]))
            return true;
    return suggestion.best.len > 0;
}

/* Such as compile --status-dir writes: our annotations, but no object. */
static bool is_merge_patch(const struct node *object)
{
    const struct node *metadata = node_get(object, "metadata");
    return object->pairs.count == 1 && metadata && !node_get(metadata, "name");
}

static bool is_configmap(struct manifest_reader *reader, const struct node *object)
{
    const struct node *kind = node_get(object, "kind"), *version = node_get(object, "apiVersion");
    bool is_named_so = str_is(node_string(kind), "ConfigMap");
    if (is_named_so && str_is(node_string(version), "v1"))
        return true;
    if (!configmap_is_related(&reader->configmaps, object) || is_merge_patch(object))
        return false;
    if (node_is_absent(kind)) {
        refuse_kindless(reader->diags, object->loc);
    } else if (is_named_so) {
        diag_error(reader->diags, (version ? version : object)->loc, "wrong-api-version",
                   "a ConfigMap's apiVersion must be v1, or kubectl refuses it");
        diag_set_fix(reader->diags, "write 'apiVersion: v1'");
    } else if (is_misspelt(kind->text)) {
        diag_error(reader->diags, kind->loc, "wrong-kind", "Kubernetes has no kind '%s'",
                   kind->text.ptr);
        diag_set_fix(reader->diags, "write 'kind: ConfigMap'");
    } else if (node_get(node_get(node_get(object, "metadata"), "labels"), LABEL_ENABLED)) {
        diag_warning(reader->diags, kind->loc, "not-a-configmap",
                     "this %s has the label " LABEL_ENABLED ", but only a ConfigMap is a source",
                     node_string(kind).ptr);
        diag_set_fix(reader->diags, "write 'kind: ConfigMap', or remove the label");
    }
    return false;
}

/* list has seen the items that were streamed, and out had first_count ConfigMaps before them. */
static void finish_object(struct list_reader *list, const struct node *object, size_t first_count)
{
    struct manifest_reader *reader = list->manifest;
    /* Two objects without a '---' between them: the second would hide the first. */
    if (node_get(object, "kind") && node_check_repeats(object, reader->diags) < 0)
        return;
    const struct node *items = node_get(object, "items");
    if (items && items->type == NODE_LIST &&
        !str_is(node_string(node_get(object, "kind")), "ConfigMap")) {
        finish_list(list, object);
        check_list(object, reader->out->count > first_count, reader->diags);
    } else if (object->type == NODE_LIST) {
        check_bare_list(reader, object);
    } else if (is_configmap(reader, object)) {
        add_configmap(reader->out, reader, object, reader->diags);
    }
}

static void read_object(struct manifest_reader *reader, const struct node *object)
{
    struct list_reader list = {reader, .trial_diags = {reader->configmaps.arena}};
    finish_object(&list, object, reader->out->count);
}

static bool read_document(struct manifest_reader *reader, struct tree_builder *builder)
{
    struct arena scratch = {0};
    struct list_reader list = {reader, .trial_diags = {&scratch}};
    size_t first_count = reader->out->count;
    const struct node *root;
    bool found =
        tree_build(&root, &scratch, builder,
                   &(struct item_sink){.member = "items", .take = take_item, .context = &list}) ==
            0 &&
        root;
    if (found)
        finish_object(&list, root, first_count);
    arena_release(&scratch);
    return found;
}

int manifest_read(configmap_vec *out, struct arena *arena, struct stream *stream,
                  const struct source_options *selection, struct diags *diags)
{
    struct arena scratch = {0};
    struct diags found = {&scratch};
    struct manifest_reader reader = {
        .out = out, .configmaps = {arena, selection}, .stream = stream, .diags = &found};
    struct tree_builder *builder = tree_builder_create(&scratch, stream, &found);
    while (read_document(&reader, builder))
        continue;
    int status = diags_append(diags, &found);
    arena_release(&scratch);
    return status;
}

int manifest_parse(configmap_vec *out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags)
{
    struct arena scratch = {0};
    int status = manifest_read(out, arena, stream_of_bytes(&scratch, bytes, file), NULL, diags);
    arena_release(&scratch);
    return status;
}
