/* Runs a template's tree, down every branch. */
#include "chart/pen.h"
#include "input/caps.h"

enum { MAX_DRAFTS = 64 };

/* What nested ranges may add to the file. */
#define MAX_GROWTH_LEN ((size_t)64 << 20)
#define MAX_STEP_COUNT ((size_t)8 * LIMIT_RULE_COUNT)

/* The item of an enclosing range. */
struct binding {
    const struct binding *outer;
    struct str variable;
    const json_t *item; /* NULL when it is missing */
    bool opaque;        /* the dot of a block that we do not follow */
    bool variable_hidden;
};

struct walk {
    struct pen pen;
    const struct outline_input *input;
    struct binding *binding;
    size_t step_count;
};

struct meaning {
    enum { MEANS_UNKNOWN, MEANS_NAMESPACE, MEANS_VALUE, MEANS_ITEM } type;
    struct str name; /* MEANS_VALUE: its path below .Values */
    const json_t *value;
};

static struct meaning meaning_at_top(const struct walk *walk, struct str path)
{
    if (str_is(path, "Release.Namespace"))
        return (struct meaning){MEANS_NAMESPACE};
    if (!str_starts(path, STR("Values.")))
        return (struct meaning){MEANS_UNKNOWN};
    struct str name = str_from(path, strlen("Values."));
    return (struct meaning){MEANS_VALUE, name, values_find(walk->input->values, name)};
}

static struct meaning meaning_of(const struct walk *walk, const struct term *term)
{
    const struct binding *binding = walk->binding;
    if (term->root == TERM_TOP || (term->root == TERM_DOT && !binding))
        return meaning_at_top(walk, term->path);
    while (binding && term->root == TERM_VARIABLE && !binding->variable_hidden &&
           !str_eq(binding->variable, term->variable))
        binding = binding->outer;
    if (term->root == TERM_OPAQUE || !binding || binding->opaque ||
        (term->root == TERM_VARIABLE && binding->variable_hidden) ||
        (term->path.len && binding->item && !json_is_object(binding->item)))
        return (struct meaning){MEANS_UNKNOWN};
    return (struct meaning){MEANS_ITEM, .value = values_find(binding->item, term->path)};
}

static bool is_followed(const struct piece *block, struct meaning meaning)
{
    if (meaning.type != MEANS_VALUE && meaning.type != MEANS_ITEM)
        return false;
    if (block->type == PIECE_RANGE)
        return !block->term.negated &&
               (json_is_array(meaning.value) || !value_is_true(meaning.value));
    return block->type == PIECE_IF;
}

static struct chart_switch switch_of(const struct walk *walk, struct meaning meaning)
{
    for (size_t i = walk->input->assumed_count; i-- > 0;)
        if (str_eq(walk->input->assumed[i].name, meaning.name))
            return walk->input->assumed[i];
    return (struct chart_switch){meaning.name, value_is_true(meaning.value)};
}

static struct scope *open_scope(struct walk *walk, const struct scope *parent)
{
    struct scope *scope = ARENA_NEW(walk->pen.arena, struct scope);
    *scope = (struct scope){parent, .active = scope_is_active(parent)};
    if (parent) {
        scope->ghost = parent->ghost;
        scope->opaque = parent->opaque;
    }
    return scope;
}

static const struct scope *test_scope(struct walk *walk, const struct scope *parent,
                                      struct chart_switch tested, bool wanted)
{
    struct scope *scope = open_scope(walk, parent);
    scope->tested = tested;
    scope->wanted = wanted;
    scope->active &= tested.value == wanted;
    return scope;
}

static bool is_too_large(const struct walk *walk)
{
    return walk->step_count > MAX_STEP_COUNT || walk->pen.lines.count > LIMIT_RULE_COUNT ||
           walk->pen.written_len > walk->input->text->utf8.len + MAX_GROWTH_LEN;
}

static void walk_pieces(struct walk *walk, const piece_vec *pieces);

static void walk_bound(struct walk *walk, const struct piece *block, struct binding binding)
{
    struct binding *outer = walk->binding;
    binding.outer = outer;
    binding.variable = block->variable;
    walk->binding = &binding;
    walk_pieces(walk, &block->body);
    walk->binding = outer;
}

/* A range over nothing still has lines, which keep their headings and must keep their indentation
 * valid for other values. */
static void walk_ghost(struct walk *walk, const struct piece *range)
{
    struct pen *pen = &walk->pen;
    if (!range->spans_lines) {
        pen_write_result(pen, STR(""), range->source, true);
        return;
    }
    const struct scope *outer = pen->scope;
    struct scope *ghost = open_scope(walk, outer);
    ghost->ghost = true;
    pen_enter(pen, ghost);
    struct margin before = pen->margin;
    walk_bound(walk, range, (struct binding){0});
    pen_enter(pen, outer);
    pen->margin = margin_either(before, pen->margin);
}

static void walk_branch(struct walk *walk, const struct piece *block, bool is_body)
{
    if (!is_body || block->type == PIECE_IF) {
        walk_pieces(walk, is_body ? &block->body : &block->otherwise);
        return;
    }
    struct meaning list = meaning_of(walk, &block->term);
    if (!is_followed(block, list)) {
        walk_bound(walk, block, (struct binding){.opaque = true});
        return;
    }
    for (size_t i = 0; i < json_array_size(list.value) && !is_too_large(walk); i++)
        walk_bound(walk, block, (struct binding){.item = json_array_get(list.value, i)});
    if (!json_array_size(list.value) && !walk->input->one_setting)
        walk_ghost(walk, block);
}

/* Both branches in turn, each starting from the same margin. */
static void walk_across_lines(struct walk *walk, const struct piece *block,
                              const struct scope *body, const struct scope *otherwise)
{
    struct pen *pen = &walk->pen;
    const struct scope *outer = pen->scope;
    pen_enter(pen, body);
    struct margin before = pen->margin;
    walk_branch(walk, block, true);
    pen_enter(pen, otherwise);
    struct margin after_body = pen->margin;
    pen->margin = before;
    walk_branch(walk, block, false);
    pen_enter(pen, outer);
    pen->margin = margin_either(after_body, pen->margin);
}

/* Both branches for each draft of the current line. */
static void walk_within_line(struct walk *walk, const struct piece *block,
                             struct chart_switch tested)
{
    struct pen *pen = &walk->pen;
    draft_vec before = pen->drafts, after = {0};
    bool was_splitting = pen->splitting;
    pen->splitting = true;
    for (size_t i = 0; i < 2 * before.count; i++) {
        bool is_body = i % 2 == 0;
        struct draft draft = before.items[i / 2];
        struct str text = buf_str(&before.items[i / 2].text);
        draft.line.scope =
            test_scope(walk, draft.line.scope, tested, is_body != block->term.negated);
        if (scopes_exclude(draft.line.scope, draft.line.scope))
            continue;
        draft.line.own_line = false;
        draft.text = (struct buf){pen->arena};
        buf_add(&draft.text, text);
        pen->drafts = (draft_vec){0};
        VEC_PUSH(pen->arena, &pen->drafts, draft);
        walk_branch(walk, block, is_body);
        VEC_EACH (const struct draft, result, &pen->drafts)
            VEC_PUSH(pen->arena, &after, *result);
    }
    pen->drafts = after.count ? after : before;
    pen->splitting = was_splitting;
}

static void walk_opaque(struct walk *walk, const struct piece *block)
{
    if (!block->spans_lines) {
        pen_write_doubt(&walk->pen, DOUBT_OPAQUE, block->source);
        return;
    }
    struct scope *scope = open_scope(walk, walk->pen.scope);
    if (!scope->opaque.len)
        scope->opaque = block->source;
    walk_across_lines(walk, block, scope, scope);
}

/* Does some text in these pieces have this key at the start of a line, or of that text? */
static bool holds_top_key(const piece_vec *pieces, struct str key)
{
    VEC_EACH (const struct piece, piece, pieces) {
        struct str rest = piece->type == PIECE_TEXT ? piece->source : STR(""), line;
        while (text_next_line(&line, &rest))
            if (str_starts(line, key))
                return true;
        if (holds_top_key(&piece->body, key) || holds_top_key(&piece->otherwise, key))
            return true;
    }
    return false;
}

static bool holds_object(const piece_vec *pieces)
{
    return holds_top_key(pieces, STR("kind:")) && holds_top_key(pieces, STR("metadata:"));
}

static void walk_block(struct walk *walk, const struct piece *block)
{
    struct meaning meaning = meaning_of(walk, &block->term);
    struct chart_switch tested = switch_of(walk, meaning);
    bool in_body = block->type == PIECE_IF && holds_object(&block->body);
    bool in_otherwise = block->type == PIECE_IF && holds_object(&block->otherwise);
    const struct scope *outer = walk->pen.scope;

    if (in_body != in_otherwise) /* around a whole object, which we take to be installed */
        walk_branch(walk, block, in_body);
    else if (in_body || !is_followed(block, meaning))
        walk_opaque(walk, block);
    else if (block->type == PIECE_RANGE && !block->otherwise.count)
        walk_branch(walk, block, true);
    else if (walk->input->one_setting || meaning.type == MEANS_ITEM)
        walk_branch(walk, block, tested.value != block->term.negated);
    else if (block->spans_lines)
        walk_across_lines(walk, block, test_scope(walk, outer, tested, !block->term.negated),
                          test_scope(walk, outer, tested, block->term.negated));
    else if (walk->pen.drafts.count < MAX_DRAFTS)
        walk_within_line(walk, block, tested);
    else
        pen_write_doubt(&walk->pen, DOUBT_OPAQUE, block->source);
}

static void walk_print(struct walk *walk, const struct piece *print)
{
    struct meaning meaning = meaning_of(walk, &print->term);
    struct str result = walk->input->release_ns;
    bool from_values = meaning.type != MEANS_NAMESPACE;
    bool known = meaning.type != MEANS_UNKNOWN && !print->term.negated;
    if (known && from_values && !meaning.value)
        pen_write_doubt(&walk->pen, DOUBT_MISSING_VALUE, print->source);
    else if (!known || (from_values && !value_print(&result, walk->pen.arena, meaning.value)) ||
             (walk->pen.splitting && strpbrk(result.ptr, "\r\n")))
        pen_write_doubt(&walk->pen, DOUBT_OPAQUE, print->source);
    else
        pen_write_result(&walk->pen, result, print->source, from_values || walk->binding);
}

static void walk_pieces(struct walk *walk, const piece_vec *pieces)
{
    walk->step_count++;
    for (size_t i = 0; i < pieces->count && !is_too_large(walk); i++, walk->step_count++) {
        const struct piece *piece = &pieces->items[i];
        if (piece->type == PIECE_TEXT) {
            pen_write_text(&walk->pen, piece->source, walk->binding != NULL);
        } else if (piece->type == PIECE_PRINT) {
            walk_print(walk, piece);
        } else if (piece->type == PIECE_SILENT) {
            if (walk->binding && piece->variable.len)
                walk->binding->variable_hidden = true;
            pen_pass(&walk->pen, piece);
        } else {
            walk_block(walk, piece);
        }
    }
}

int outline_expand(outline_vec *out, struct arena *arena, const struct template_tree *tree,
                   const struct outline_input *input, struct diags *diags)
{
    struct walk walk = {.input = input};
    pen_start(&walk.pen, arena, input);
    walk_pieces(&walk, &tree->pieces);
    pen_enter(&walk.pen, NULL);
    *out = walk.pen.lines;
    if (!is_too_large(&walk))
        return 0;
    diag_error(diags, (struct location){input->text->file}, "too-large",
               "this template prints more than %d lines, or grows by more than 64 MiB",
               LIMIT_RULE_COUNT);
    return diag_fix(diags, "look for a range inside a range");
}
