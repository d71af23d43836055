/* A use is followed backwards, from where it happens to the value that it is of. In
 *
 *     {{ define "host" }}{{ .v.host }}{{ end }}  {{ include "host" (dict "v" .Values.db) }}
 *
 * the fields ".v.host" lead to the template's argument, the dict takes ".v" off them, and what is
 * left is a use of db.host. A function that we know nothing of uses its arguments whole. */
#include "template/usage.h"

#include <ctype.h>

enum { MAX_DEPTH = 400, MAX_STEP_COUNT = 200000, MAX_FIELD_COUNT = 8 };

enum need { NEED_TRUTH, NEED_WHOLE, NEED_CHANGE };

/* A named template that is running. NULL is a file, whose argument holds .Values. */
struct call {
    const struct call *caller;
    struct str name;
    const struct expr *argument;
};

struct use {
    const struct call *call;
    enum need need;
    struct str fields; /* ".a.b" */
    struct str key;    /* of a change: the one member that it sets, if that is known */
};

static void add_use(struct usage *usage, const struct expr *expr, struct use use);
static void add_pieces(struct usage *usage, const piece_vec *pieces, const struct call *call);

struct usage usage_create(struct arena *arena, const library *files)
{
    static const library none;
    return (struct usage){.files = files ? files : &none,
                          .values = {arena},
                          .whole = {arena},
                          .changed = {arena},
                          .followed = {arena}};
}

static struct use below(const struct usage *usage, struct str fields, struct use use)
{
    if (fields.len)
        use.fields =
            str_printf(usage->values.arena, "%.*s%.*s", STR_ARG(fields), STR_ARG(use.fields));
    return use;
}

static void add_path(struct usage *usage, struct str path, enum need need)
{
    if (need == NEED_CHANGE)
        intern_add(&usage->changed, path, NULL);
    else if (path.len || need == NEED_WHOLE) /* the values as a whole are always there */
        intern_add(&usage->values, path, NULL);
    if (need == NEED_WHOLE)
        intern_add(&usage->whole, path, NULL);
}

/* Where the trail ends, ".Values" counts wherever it stands, as in (first $list).Values.a. */
static void add_fields(struct usage *usage, struct use use)
{
    struct str rest = use.fields, name = {0}, first = {0};
    while (!str_is(name, "Values") && str_next(&name, &rest, '.'))
        continue;
    struct str after = rest;
    str_next(&first, &after, '.');
    if (!str_is(name, "Values")) {
        if (use.need == NEED_CHANGE)
            add_path(usage, STR(""), NEED_CHANGE);
    } else if (word_is_among(first, " YAML Table PathValue ")) {
        add_path(usage, STR(""), use.need == NEED_TRUTH ? NEED_WHOLE : use.need);
    } else {
        struct str path = str_is(first, "AsMap") ? after : rest;
        add_path(usage, path.len ? path : use.key, use.need);
    }
}

static bool is_first_time(struct usage *usage, const void *subject, struct use use)
{
    bool is_first;
    intern_add(&usage->followed,
               str_printf(usage->values.arena, "%p %p %d %.*s %.*s", subject,
                          (const void *)use.call, use.need, STR_ARG(use.fields), STR_ARG(use.key)),
               &is_first);
    return is_first;
}

static void add_local(struct usage *usage, const struct variable *variable, struct use use)
{
    size_t field_count = 0;
    for (size_t i = 0; i < use.fields.len; i++)
        field_count += use.fields.ptr[i] == '.';
    if (field_count > MAX_FIELD_COUNT) { /* as after "$x = $x.next" */
        add_fields(usage, use);
        use = (struct use){use.call, use.need == NEED_TRUTH ? NEED_WHOLE : use.need};
    }
    if (!is_first_time(usage, variable, use))
        return;
    VEC_EACH (const struct feed, feed, &variable->feeds) {
        if (feed->type == FEED_VALUE)
            add_use(usage, feed->expr, use);
        else if (feed->type == FEED_ITEM)
            add_use(usage, feed->expr, below(usage, STR(".*"), use));
        else if (str_starts(feed->fields, use.fields) || str_starts(use.fields, feed->fields))
            add_use(usage, feed->expr, (struct use){use.call, NEED_TRUTH});
    }
}

static void add_body(struct usage *usage, const piece_vec *body, const struct call *call)
{
    if (is_first_time(usage, body, (struct use){call}))
        add_pieces(usage, body, call);
}

/* A name that is worked out, whose ptr is NULL, may be that of any template or file. */
static bool add_named(struct usage *usage, struct str name, const struct call *call)
{
    bool is_defined = false;
    VEC_EACH (const struct library_file, file, usage->files) {
        if (!name.ptr || str_ends(name, file->path)) {
            usage->reaches_all = is_defined = true;
            add_body(usage, &file->tree.pieces, call);
        }
        VEC_EACH (const struct definition, definition, &file->tree.definitions)
            if (!name.ptr || str_eq(definition->name, name)) {
                is_defined = true;
                add_body(usage, &definition->body, call);
            }
    }
    return is_defined;
}

static void add_include(struct usage *usage, const struct expr *include, const struct call *caller)
{
    const struct expr *argument = *VEC_LAST(&include->parts);
    struct call call = {
        .caller = caller, .name = expr_string(include->parts.items[1]), .argument = argument};
    bool is_traced = call.name.ptr != NULL;
    for (const struct call *outer = caller; outer; outer = outer->caller)
        is_traced &= !str_eq(outer->name, call.name);
    if (!is_first_time(usage, include->parts.items[1], (struct use){caller}))
        return;
    const struct call *inner = argument->type == EXPR_TOP && !argument->fields.len ? caller
                               : is_traced ? arena_copy(usage->values.arena, &call, 1, sizeof call)
                                           : NULL;
    if (!add_named(usage, call.name, inner)) {
        usage->undefined = call.name;
        is_traced = false;
    }
    add_use(usage, include->parts.items[1], (struct use){caller, NEED_WHOLE});
    add_use(usage, argument, (struct use){caller, is_traced ? NEED_TRUTH : NEED_WHOLE});
}

/* The map is part map_at of the call, and its keys are the parts from first to end. */
static void add_lookup(struct usage *usage, const struct expr *call, size_t map_at, size_t first,
                       size_t end, struct use use)
{
    for (size_t i = end; i-- > first;) {
        struct str key = expr_string(call->parts.items[i]);
        if (!key.len || str_contains(key, STR(".")) || str_contains(key, STR("\\"))) {
            add_use(usage, call->parts.items[i], (struct use){use.call, NEED_WHOLE});
            key = STR("*");
        }
        use = below(usage, str_printf(usage->values.arena, ".%.*s", STR_ARG(key)), use);
    }
    add_use(usage, call->parts.items[map_at], use);
}

static void add_dict(struct usage *usage, const struct expr *call, struct use use)
{
    struct str rest = str_from(use.fields, use.fields.len > 0), wanted = {0};
    str_next(&wanted, &rest, '.');
    struct use inner = use;
    inner.fields = str_from(use.fields, wanted.len ? 1 + wanted.len : 0);
    for (size_t i = 1; i < call->parts.count; i += 2) {
        struct str key = expr_string(call->parts.items[i]);
        const struct expr *value = call->parts.items[i + (i + 1 < call->parts.count)];
        bool is_wanted = wanted.len ? !key.ptr || str_eq(key, wanted) || str_is(wanted, "*")
                                    : use.need == NEED_WHOLE;
        if (!key.ptr)
            add_use(usage, call->parts.items[i], (struct use){use.call, NEED_WHOLE});
        if (is_wanted || (!wanted.len && use.need == NEED_TRUTH))
            add_use(usage, value, inner);
    }
}

/* Functions such as "default" give one of their arguments, by its truth. An empty map has no
 * fields, so it makes no difference whether one takes the place of another. */
static void add_choice(struct usage *usage, const struct expr *call, struct use use)
{
    bool defaults_to_empty =
        expr_calls(call, "default") && str_is(call->parts.items[1]->word, "dict");
    for (size_t i = 1; i < call->parts.count; i++) {
        add_use(usage, call->parts.items[i], use);
        if (use.fields.len && !defaults_to_empty)
            add_use(usage, call->parts.items[i], (struct use){use.call, NEED_TRUTH});
    }
}

static struct str key_set_by(const struct expr *change)
{
    bool names_key =
        word_is_among(change->parts.items[0]->word, " set unset ") && change->parts.count > 2;
    return names_key ? expr_string(change->parts.items[2]) : STR("");
}

/* What stands in for a value that is only tested is a map, or missing, just where the value is. */
static bool asks_only_kind(const struct expr *call)
{
    return expr_calls(call, "kindIs") &&
           word_is_among(expr_string(call->parts.items[1]), " map invalid ");
}

static void add_call(struct usage *usage, const struct expr *call, struct use use)
{
    struct str function = call->parts.items[0]->word;
    size_t count = call->parts.count;
    struct use truth = {use.call, NEED_TRUTH};
    if (word_is_among(function, " fail required "))
        usage->may_fail = function;
    if (str_is(function, "tpl"))
        usage->runs_values = function;
    usage->asks_cluster |= str_is(function, "lookup");
    size_t changed_count = usage->changed.keys.count;
    if (expr_is_change(call))
        add_use(usage, call->parts.items[1],
                (struct use){.call = use.call, .need = NEED_CHANGE, .key = key_set_by(call)});
    if (usage->changed.keys.count > changed_count)
        usage->changes_values = function;
    if (word_is_among(function, " include template ")) {
        add_include(usage, call, use.call);
    } else if (word_is_among(function, " index get ")) {
        add_lookup(usage, call, 1, 2, count, use);
    } else if (str_is(function, "hasKey")) {
        add_lookup(usage, call, 1, 2, count, truth);
    } else if (str_is(function, "dig") && count > 3) {
        add_lookup(usage, call, count - 1, 1, count - 2, use);
        add_use(usage, call->parts.items[count - 2], use);
    } else if (str_is(function, "dict")) {
        add_dict(usage, call, use);
    } else if (str_is(function, "list") && str_starts(use.fields, STR(".*"))) {
        use.fields = str_from(use.fields, strlen(".*"));
        add_choice(usage, call, use);
    } else if (word_is_among(function, " first last ")) {
        add_use(usage, call->parts.items[1], below(usage, STR(".*"), use));
    } else if (word_is_among(function, " and or default coalesce required ")) {
        add_choice(usage, call, use);
    } else if (str_is(function, "len")) {
        add_use(usage, call->parts.items[1], below(usage, STR(".*"), truth));
    } else if (word_is_among(function, " not empty ") || asks_only_kind(call) ||
               (str_is(function, "list") && use.need == NEED_TRUTH && !use.fields.len)) {
        add_choice(usage, call, truth);
    } else {
        if (use.need != NEED_CHANGE || !call->is_new)
            add_fields(usage, use);
        VEC_EACH (struct expr *const, part, &call->parts)
            add_use(usage, *part, (struct use){use.call, NEED_WHOLE});
    }
}

/* "a | f b" is "f b a". */
static const struct expr *without_pipes(struct arena *arena, const struct expr *pipe)
{
    struct expr *result = pipe->parts.items[0];
    for (size_t i = 1; i < pipe->parts.count; i++) {
        struct expr *stage = pipe->parts.items[i], call = {EXPR_CALL, .is_new = stage->is_new};
        if (stage->type != EXPR_CALL)
            VEC_PUSH(arena, &call.parts, stage);
        for (size_t n = 0; stage->type == EXPR_CALL && n < stage->parts.count; n++)
            VEC_PUSH(arena, &call.parts, stage->parts.items[n]);
        VEC_PUSH(arena, &call.parts, result);
        result = arena_copy(arena, &call, 1, sizeof call);
    }
    return result;
}

static void add_argument(struct usage *usage, struct use use)
{
    const struct call *call = use.call;
    /* Helm's own members of a file's argument start with a capital: set . "component" "x" */
    bool sets_own_member = !use.fields.len && use.key.len && islower((unsigned char)use.key.ptr[0]);
    use.call = call ? call->caller : NULL;
    if (call)
        add_use(usage, call->argument, use);
    else if (!sets_own_member)
        add_fields(usage, use);
}

static void follow(struct usage *usage, const struct expr *expr, struct use use)
{
    struct arena *arena = usage->values.arena;
    struct str text = expr_string(expr);
    usage->reads_files |= str_contains(use.fields, STR(".Files"));
    usage->asks_cluster |= str_contains(use.fields, STR(".Capabilities.")) ||
                           str_contains(use.fields, STR(".Release.Is"));
    if (expr->type == EXPR_TOP)
        add_argument(usage, use);
    else if (expr->type == EXPR_LOCAL)
        add_local(usage, expr->variable, use);
    else if (expr->type == EXPR_CHAIN)
        add_use(usage, expr->parts.items[0], use);
    else if (expr->type == EXPR_PIPE)
        add_use(usage, without_pipes(arena, expr), use);
    else if (expr->type == EXPR_CALL)
        add_call(usage, expr, use);
    else if (str_is(text, "Values")) /* as in: pluck "Values" . */
        add_path(usage, STR(""), NEED_WHOLE);
    else if (str_contains(text, STR("{{")))
        usage_add_text(usage, str_replace(arena, text, STR("\\\""), STR("\"")));
}

/* What takes too long to follow may do anything. */
static void add_use(struct usage *usage, const struct expr *expr, struct use use)
{
    usage->step_count = usage->depth ? usage->step_count + 1 : 0;
    if (usage->depth == MAX_DEPTH || usage->step_count > MAX_STEP_COUNT) {
        add_path(usage, STR(""), NEED_WHOLE);
        add_path(usage, STR(""), NEED_CHANGE);
        usage->changes_values = STR("include");
        return;
    }
    usage->depth++;
    follow(usage, expr, below(usage, expr->fields, use));
    usage->depth--;
}

static void add_piece(struct usage *usage, const struct piece *piece, const struct call *call)
{
    struct use use = {call, NEED_TRUTH};
    if (piece->type == PIECE_RANGE || piece->is_whole_block) {
        usage->has_range = true;
        use.fields = STR(".*");
    } else if (piece->type == PIECE_PRINT) {
        use.need = NEED_WHOLE;
    }
    add_use(usage, piece->expr, use);
}

static void add_pieces(struct usage *usage, const piece_vec *pieces, const struct call *call)
{
    VEC_EACH (const struct piece, piece, pieces) {
        if (piece->expr)
            add_piece(usage, piece, call);
        add_pieces(usage, &piece->body, call);
        add_pieces(usage, &piece->otherwise, call);
    }
}

void usage_add_pieces(struct usage *usage, const piece_vec *pieces)
{
    add_pieces(usage, pieces, NULL);
}

void usage_add_expr(struct usage *usage, const struct expr *expr)
{
    add_use(usage, expr, (struct use){.need = NEED_WHOLE});
}

void usage_add_test(struct usage *usage, const struct expr *expr)
{
    add_use(usage, expr, (struct use){.need = NEED_TRUTH});
}

void usage_add_text(struct usage *usage, struct str text)
{
    struct arena *arena = usage->values.arena;
    struct text decoded = {.utf8 = text};
    struct template_tree tree;
    if (!str_contains(text, STR("{{")))
        return;
    if (template_parse(&tree, arena, &decoded, false, &(struct diags){arena}) == 0)
        usage_add_pieces(usage, &tree.pieces);
    else if (usage->depth && str_contains(text, STR(".Values"))) /* a format for "printf" */
        add_path(usage, STR(""), NEED_WHOLE);
}
