#include "folders/origins.h"

#include "input/manifest.h"
#include "input/text.h"

struct line {
    struct str text; /* trimmed */
    struct location loc;
};

struct origins {
    struct arena *arena;
    struct location unknown;
    configmap_vec declared; /* a generator's has only a name and a place */
    VEC(struct line) lines; /* of all but the resources, without the blank ones */
};

static void add_generators(struct origins *origins, const struct node *document)
{
    const struct node *list = node_get(document, "configMapGenerator");
    for (size_t i = 0; list && i < list->items.count; i++) {
        const struct node *generator = list->items.items[i];
        struct str behavior = node_string(node_get(generator, "behavior"));
        struct configmap declared = {.ns = node_string(node_get(generator, "namespace")),
                                     .name = node_string(node_get(generator, "name")),
                                     .loc = generator->loc};
        if (declared.name.len && (!behavior.len || str_is(behavior, "create")))
            VEC_PUSH(origins->arena, &origins->declared, declared);
    }
}

static void add_lines(struct origins *origins, struct str bytes, const char *file)
{
    struct diags aside = {origins->arena};
    struct text text;
    if (text_decode(&text, origins->arena, bytes, file, &aside) < 0)
        return;
    struct location loc = {file};
    for (struct str rest = text.utf8, line; text_next_line(&line, &rest);) {
        struct str trimmed = str_trim(line);
        loc.line++;
        loc.column = 1 + (uint32_t)(trimmed.ptr - line.ptr);
        if (trimmed.len)
            VEC_PUSH(origins->arena, &origins->lines, (struct line){trimmed, loc});
    }
}

struct origins *origins_create(const struct file_tree *tree,
                               const struct kustomization *kustomization)
{
    struct origins *origins = ARENA_NEW(tree->arena, struct origins);
    *origins = (struct origins){tree->arena, kustomization->loc};
    /* A patch may complete or mend a resource, so only what was built is judged. */
    struct diags aside = {tree->arena};
    VEC_EACH (const struct part, part, &kustomization->parts) {
        const char *file = tree_label(tree, part->path);
        if (part->role == PART_RESOURCE)
            manifest_parse(&origins->declared, tree->arena, part->bytes, file, &aside);
        else
            add_lines(origins, part->bytes, file);
        add_generators(origins, part->document);
    }
    return origins;
}

static bool has_same(const member_vec *members, const struct member *member)
{
    const struct member *other = member_find(members, member->key);
    return other && str_eq(other->value, member->value);
}

/* A name gains prefixes and suffixes, so the longest that it holds fits best. Then come the same
 * data, and the same namespace. 0 is no fit. */
static size_t fit_of(const struct configmap *declared, const struct configmap *built)
{
    if (!str_contains(built->name, declared->name))
        return 0;
    bool shares_data = false;
    VEC_EACH (const struct member, member, &built->data)
        shares_data |= has_same(&declared->data, member);
    return 4 * declared->name.len + (shares_data ? 2 : 0) + str_eq(declared->ns, built->ns);
}

static const struct configmap *find_declared(const struct origins *origins,
                                             const struct configmap *built)
{
    const struct configmap *best = NULL;
    size_t best_fit = 0;
    VEC_EACH (const struct configmap, declared, &origins->declared) {
        size_t fit = fit_of(declared, built);
        if (fit >= best_fit)
            best = fit > best_fit ? declared : NULL;
        best_fit = fit > best_fit ? fit : best_fit;
    }
    return best;
}

static bool stands_at(const struct line *line, const struct line *end, struct str value)
{
    for (struct str text; str_next(&text, &value, '\n');)
        if (str_trim(text).len && (line == end || !str_eq(line++->text, str_trim(text))))
            return false;
    return true;
}

/* The one place where the value's lines stand in a row, or else the one line that holds it all, as
 * "- KEY=VALUE" does. NULL if there is none, or several. */
static const struct line *find_text(const struct origins *origins, struct str value, bool *in_a_row)
{
    const struct line *found[2] = {0};
    size_t counts[2] = {0};
    struct str whole = value;
    while (str_ends(whole, STR("\n")))
        whole.len--;
    VEC_EACH (const struct line, line, &origins->lines) {
        bool fits[] = {whole.len && str_contains(line->text, whole),
                       whole.len && stands_at(line, VEC_LAST(&origins->lines) + 1, value)};
        for (size_t i = 0; i < COUNT_OF(fits); i++) {
            counts[i] += fits[i];
            found[i] = fits[i] ? line : found[i];
        }
    }
    *in_a_row = counts[true] > 0;
    return counts[*in_a_row] == 1 ? found[*in_a_row] : NULL;
}

/* A value that a patch or a generator gave. */
static void trace_value(struct member *member, const struct origins *origins)
{
    bool in_a_row;
    const struct line *line = find_text(origins, member->value, &in_a_row);
    member->loc = line ? line->loc : origins->unknown;
    VEC(struct location) locs = {0};
    struct location loc = member->loc;
    for (struct str rest = member->value, text; str_next(&text, &rest, '\n');) {
        if (line && in_a_row && str_trim(text).len)
            loc = line++->loc;
        VEC_PUSH(origins->arena, &locs, loc);
    }
    VEC_PUSH(origins->arena, &locs, loc);
    member->line_locs = locs.items;
}

static void trace_members(member_vec *members, const member_vec *declared, bool is_data,
                          const struct origins *origins)
{
    VEC_EACH (struct member, member, members) {
        if (has_same(declared, member)) {
            *member = *member_find(declared, member->key);
        } else if (is_data) {
            trace_value(member, origins);
        } else {
            bool in_a_row;
            const struct line *line = find_text(origins, member->key, &in_a_row);
            member->loc = line ? line->loc : origins->unknown;
        }
    }
}

struct location origins_trace(struct configmap *built, const struct origins *origins)
{
    const struct configmap *declared = find_declared(origins, built), nothing = {0};
    built->loc = declared ? declared->loc : origins->unknown;
    declared = declared ? declared : &nothing;
    trace_members(&built->labels, &declared->labels, false, origins);
    trace_members(&built->annotations, &declared->annotations, false, origins);
    trace_members(&built->binary_data, &declared->binary_data, false, origins);
    trace_members(&built->data, &declared->data, true, origins);
    return declared->loc;
}
