#include "folders/kustomization.h"

#include "base/file.h"
#include "input/document.h"

#include <strings.h>

static const char *const file_names[] = {"kustomization.yaml", "kustomization.yml", "Kustomization",
                                         NULL};
/* Members of a kustomization. kustomize takes their names in any case. */
static const char *const idle_members[] = {"apiVersion", "kind", "metadata", NULL};
static const char *const resource_lists[] = {"resources", "bases", NULL};
static const char *const other_lists[] = {"components", "generators", "transformers", "validators",
                                          NULL};

struct reader {
    struct kustomization *out;
    const struct file_tree *tree;
    struct arena *arena;
    struct diags *diags;
};

struct place {
    enum tree_entry_type type;
    const char *path, *real;
};

bool is_kustomization_path(const char *path)
{

    for (const char *const *name = file_names; *name; name++)
        if (strcmp(path_name(path), *name) == 0)
            return true;
    return false;
}

bool folder_has_kustomization(const struct file_tree *tree, const char *folder)
{
    const char *const *name = file_names;
    while (*name && !tree_has_file(tree, folder, *name))
        name++;
    return *name != NULL;
}

static bool is_among(const struct node *key, const char *const *names)
{
    while (*names && strcasecmp(key->text.ptr, *names) != 0)
        names++;
    return *names != NULL;
}

/* As Go's filepath.Join(): ".." undoes the name before it, without a look at the disk. */
static const char *join_clean(struct arena *arena, const char *folder, const char *name)
{
    struct str rest = str_of(path_from(arena, folder, name)), piece;
    const char *start = str_starts(rest, STR("/")) ? "/" : "";
    str_vec pieces = {0};
    while (str_next(&piece, &rest, '/')) {
        if (str_is(piece, "..") && pieces.count && !str_is(*VEC_LAST(&pieces), ".."))
            pieces.count--;
        else if (piece.len && !str_is(piece, "."))
            VEC_PUSH(arena, &pieces, piece);
    }
    return str_printf(arena, "%s%.*s", start, STR_ARG(str_join(arena, &pieces, "/"))).ptr;
}

static int find(struct place *out, struct reader *reader, const struct place *folder,
                const char *name, struct diags *diags)
{
    const char *path = join_clean(reader->arena, folder->real, name);
    struct tree_entry entry, by_short_path;
    if (tree_find(&entry, reader->tree, path, diags) < 0)
        return -1;
    *out = (struct place){.type = entry.type, .path = entry.path, .real = entry.path};
    if (entry.type == TREE_ABSENT)
        return 0;
    if (strcmp(path, entry.path) != 0)
        VEC_PUSH(reader->arena, &reader->out->links, (struct part_link){path, entry.path});
    struct diags aside = {reader->arena};
    const char *short_path = join_clean(reader->arena, folder->path, name);
    if (!reader->tree->revision &&
        tree_find(&by_short_path, reader->tree, short_path, &aside) == 0 &&
        strcmp(by_short_path.path, entry.path) == 0)
        out->path = short_path;
    return 0;
}

static bool is_new(struct reader *reader, const struct place *place)
{
    bool added;
    intern_add(&reader->out->places, str_of(place->real), &added);
    return added;
}

static int add_part(struct reader *reader, const struct place *file, enum part_role role)
{
    struct part part = {.role = role, .path = file->path, .real = file->real};
    if (tree_read(&part.bytes, reader->arena, reader->tree, file->real, reader->diags) < 0)
        return -1;
    VEC_PUSH(reader->arena, &reader->out->parts, part);
    return 0;
}

/* Patches, generators and a dozen other members name files, as PATH or KEY=PATH. So any string that
 * names a file is taken to mean it. One too many does no harm, and kustomize misses one too few. */
static int add_mentioned(struct reader *reader, const struct place *folder, const struct node *node)
{
    int status = 0;
    for (size_t i = 0; i < node->items.count; i++)
        status |= add_mentioned(reader, folder, node->items.items[i]);
    VEC_EACH (const struct node_pair, pair, &node->pairs)
        status |= add_mentioned(reader, folder, pair->value);
    if (node->type != NODE_STRING || node->text.ptr[0] == '/' || strchr(node->text.ptr, '\n'))
        return status;
    const char *equals = strchr(node->text.ptr, '=');
    const char *names[] = {node->text.ptr, equals ? equals + 1 : NULL};
    for (size_t i = 0; i < COUNT_OF(names) && names[i] && *names[i] != '/'; i++) {
        struct diags aside = {reader->arena};
        struct place file;
        if (find(&file, reader, folder, names[i], &aside) == 0 && file.type == TREE_FILE &&
            is_new(reader, &file))
            status |= add_part(reader, &file, PART_OTHER);
    }
    return status;
}

/* The settings of a generator or a transformer can name files in turn. */
static int add_mentioned_in_text(struct reader *reader, const struct place *folder, struct str text)
{
    struct diags aside = {reader->arena};
    node_vec documents = {0};
    documents_parse(&documents, reader->arena, text, "", &aside);
    int status = 0;
    for (size_t i = 0; i < documents.count; i++)
        status |= add_mentioned(reader, folder, documents.items[i]);
    return status;
}

static bool is_remote(struct str name)
{
    return str_contains(name, STR("://")) || str_contains(name, STR("?ref=")) ||
           str_starts(name, STR("git@")) || str_starts(name, STR("git::")) ||
           str_starts(name, STR("github.com/")) || str_starts(name, STR("github.com:"));
}

static int add_folder(struct reader *reader, const struct place *folder, struct location named_at);

static int add_listed(struct reader *reader, const struct place *folder, const struct node *item,
                      enum part_role role)
{
    if (node_expect(item, NODE_STRING, "a path in a kustomization", reader->diags) < 0)
        return -1;
    if (role == PART_OTHER && strchr(item->text.ptr, '\n'))
        return add_mentioned_in_text(reader, folder, item->text);
    if (is_remote(item->text)) {
        /* The URL is not shown, since it may hold a token. */
        diag_error(reader->diags, item->loc, "remote-base",
                   "this resource is remote, and syncrules never uses the network");
        return diag_fix(reader->diags, "give what 'kustomize build' prints, or copy it into the "
                                       "repository (kustomize localize)");
    }
    struct place place = {TREE_ABSENT};
    bool leaves_commit = reader->tree->revision && item->text.ptr[0] == '/';
    if (!leaves_commit && find(&place, reader, folder, item->text.ptr, reader->diags) < 0)
        return -1;
    if (place.type == TREE_ABSENT) {
        diag_error(reader->diags, item->loc, "bad-kustomization", "there is no file or folder '%s'",
                   item->text.ptr);
        return diag_fix(reader->diags, "correct the path, or remove the line");
    }
    /* Whether it may stand twice is for kustomize to judge. */
    if (!is_new(reader, &place)) {
        reader->out->only_lists = false;
        return 0;
    }
    if (place.type == TREE_FOLDER)
        return add_folder(reader, &place, item->loc);
    if (add_part(reader, &place, role) < 0)
        return -1;
    struct str bytes = VEC_LAST(&reader->out->parts)->bytes;
    /* kustomize leaves out an object with this annotation. */
    if (str_contains(bytes, STR("config.kubernetes.io/local-config")))
        reader->out->only_lists = false;
    return role == PART_OTHER ? add_mentioned_in_text(reader, folder, bytes) : 0;
}

static int add_member(struct reader *reader, const struct place *folder,
                      const struct node_pair *member)
{
    const struct node *value = member->value;
    if (is_among(member->key, idle_members) || value->type == NODE_NULL ||
        (value->type == NODE_LIST && !value->items.count))
        return 0;
    enum part_role role = is_among(member->key, resource_lists) ? PART_RESOURCE : PART_OTHER;
    reader->out->only_lists &= role == PART_RESOURCE;
    if (role == PART_OTHER && !is_among(member->key, other_lists))
        return add_mentioned(reader, folder, value);
    int status = node_expect(value, NODE_LIST, member->key->text.ptr, reader->diags);
    for (size_t i = 0; i < value->items.count; i++)
        status |= add_listed(reader, folder, value->items.items[i], role);
    return status;
}

static int find_own_file(struct place *out, struct reader *reader, const struct place *folder,
                         struct location named_at)
{
    size_t count = 0;
    for (const char *const *name = file_names; *name; name++) {
        struct place file;
        if (find(&file, reader, folder, *name, reader->diags) < 0)
            return -1;
        if (file.type == TREE_FILE && count++ == 0)
            *out = file;
    }
    if (count == 1)
        return 0;
    diag_error(reader->diags, named_at, "bad-kustomization",
               "this folder has %s kustomization file, so kustomize refuses it",
               count ? "more than one" : "no");
    return diag_fix(reader->diags, "give it one kustomization.yaml");
}

static int add_folder(struct reader *reader, const struct place *folder, struct location named_at)
{
    struct kustomization *out = reader->out;
    struct place file = {TREE_ABSENT};
    if (find_own_file(&file, reader, folder, named_at) < 0 ||
        add_part(reader, &file, PART_KUSTOMIZATION) < 0)
        return -1;
    is_new(reader, &file);
    struct part *part = VEC_LAST(&out->parts);
    const struct node *document;
    if (document_parse(&document, reader->arena, part->bytes, tree_label(reader->tree, file.path),
                       reader->diags) < 0 ||
        node_expect(document, NODE_MAP, "a kustomization", reader->diags) < 0)
        return -1;
    part->document = document;
    struct str kind = node_string(node_get(document, "kind"));
    out->only_lists &= !kind.len || str_is(kind, "Kustomization");
    if (out->parts.count == 1) {
        out->loc = document->loc;
        out->is_component = str_is(kind, "Component");
    }
    int status = 0;
    VEC_EACH (const struct node_pair, member, &document->pairs)
        status |= add_member(reader, folder, member);
    return status;
}

int kustomization_read(struct kustomization *out, const struct file_tree *tree, const char *folder,
                       struct diags *diags)
{
    struct tree_entry entry;
    int status = tree_find(&entry, tree, folder, diags);
    *out = (struct kustomization){.folder = folder,
                                  .real_folder = entry.path,
                                  .loc = {tree_label(tree, folder)},
                                  .places = {tree->arena},
                                  .only_lists = true};
    struct reader reader = {.out = out, .tree = tree, .arena = tree->arena, .diags = diags};
    struct place place = {.type = entry.type, .path = folder, .real = entry.path};
    is_new(&reader, &place);
    return status < 0 ? -1 : add_folder(&reader, &place, out->loc);
}
