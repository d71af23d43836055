#include "render/outline.h"

#include "helm/run.h"
#include "helm/values.h"
#include "render/lookup.h"

enum { MAX_OPEN_LINES = 256, MAX_STEP_COUNT = 5000000, MAX_OUTPUT_LEN = 16 << 20 };
#define MAX_MEMORY_LEN ((size_t)1 << 29)

struct walk {
    struct arena *arena;
    const struct outline_input *input;
    struct outline *outline;
    struct line_writer writer;
    struct buf rendering;
    const struct local *locals;
    size_t *taken_counts; /* of the answers, by key */
    size_t step_count, memory_limit;
};

static bool is_reached(const struct walk *walk)
{
    return path_is_active(walk->writer.path);
}

static bool is_ruled_out(const struct walk *walk)
{
    return walk->writer.path && walk->writer.path->is_ruled_out;
}

static bool is_too_large(const struct walk *walk)
{
    return walk->step_count > MAX_STEP_COUNT || walk->arena->used_len > walk->memory_limit ||
           walk->rendering.len > MAX_OUTPUT_LEN || walk->writer.open.count > MAX_OPEN_LINES;
}

/* An answer that is not local holds everywhere. A local one is used up, where Helm reached it. */
static const struct str *take_answer(struct walk *walk, struct str key, bool is_local, bool reached)
{
    const struct answers *answers = walk->input->answers;
    size_t number = answers ? intern_find(&answers->keys, key) : INTERN_ABSENT;
    if (number == INTERN_ABSENT || number >= answers->texts.count || (is_local && !reached))
        return NULL;
    size_t index = is_local ? walk->taken_counts[number]++ : 0;
    const str_vec *texts = &answers->texts.items[number];
    return index < texts->count ? &texts->items[index] : NULL;
}

static void leave_open(struct walk *walk, const struct piece *piece, bool is_missing_value)
{
    if (!is_ruled_out(walk))
        VEC_PUSH(walk->arena, &walk->outline->open_questions,
                 (struct unanswered_piece){.piece = piece,
                                           .is_reached = is_reached(walk),
                                           .is_missing_value = is_missing_value});
}

static void set_local(struct walk *walk, struct str name, const json_t *value)
{
    struct local local = {.outer = walk->locals, .name = name, .value = value};
    walk->locals = arena_copy(walk->arena, &local, 1, sizeof local);
}

/* A plan is for one namespace, so that is as good as literal. */
static bool is_constant(const struct expr *expr)
{
    if (expr->type == EXPR_PIPE)
        return expr->parts.count == 2 && is_constant(expr->parts.items[0]) &&
               str_is(expr->parts.items[1]->word, "quote");
    struct str text = expr_string(expr);
    return (expr->type == EXPR_TOP && str_is(expr->fields, ".Release.Namespace")) ||
           (text.len && !str_contains(text, STR("\\")) && !str_contains(text, STR("\n")));
}

static unsigned traits_of(const struct piece *piece, struct str source)
{
    const struct expr *expr = piece->expr;
    if (is_constant(expr) && !piece->is_whole_block)
        return 0;
    return (expr->is_local || str_contains(source, STR(".Values")) ? FROM_VALUES : FROM_ACTION) |
           (expr->is_impure || piece->is_whole_block ? NOT_PORTABLE : 0);
}

/* Stands for text that is not known, at the indentation that it would have. */
static struct str placeholder(struct arena *arena, const struct piece *piece)
{
    int64_t after_break = expr_final_number(piece->expr, "nindent");
    int64_t indent = after_break >= 0 ? after_break : expr_final_number(piece->expr, "indent");
    return str_printf(
        arena, "%s%*s{{ %s }}", after_break >= 0 ? "\n" : "", indent > 0 ? (int)indent : 0, "",
        str_replace(arena, expr_text(arena, piece->expr, ""), STR("\n"), STR(" ")).ptr);
}

static void walk_print(struct walk *walk, const struct piece *piece)
{
    const struct expr *expr = piece->expr;
    bool reached = is_reached(walk), is_whole = piece->is_whole_block;
    const struct str *answer = take_answer(walk, piece->key, expr->is_local || is_whole, reached);
    const json_t *value = is_whole ? NULL : lookup_value(expr, walk->locals, !reached);
    struct action_output printed = {.action = piece};
    printed.source = str_printf(walk->arena, "{{ %s }}", expr_text(walk->arena, expr, "").ptr);
    printed.traits = traits_of(piece, printed.source);

    bool is_known = answer || (json_is_null(value) && reached);
    if (answer)
        printed.text = *answer;
    else if (!json_is_null(value) && !is_whole)
        is_known = lookup_text(&printed.text, walk->arena, expr, walk->locals, !reached);
    /* Where the line is on, such a value is another: it may be what turns the line on. */
    is_known &= reached || printed.text.len > 0;
    if (reached && (!is_known || json_is_null(value)))
        leave_open(walk, piece, json_is_null(value));
    else if (reached && !printed.text.len && piece_is_key_segment(piece))
        leave_open(walk, piece, true);
    if (reached && is_known)
        buf_add(&walk->rendering, printed.text);
    if (!is_known) {
        printed.text = placeholder(walk->arena, piece);
        printed.traits |= NOT_KNOWN;
    }
    if (str_contains(printed.text, STR("\n")) || expr_final_number(expr, "indent") >= 0)
        printed.traits |= NOT_PORTABLE;
    lines_write_printed(&walk->writer, &printed);
}

static void walk_statement(struct walk *walk, const struct piece *piece)
{
    const json_t *value = lookup_value(piece->expr, walk->locals, !is_reached(walk));
    bool is_harmless =
        piece->variable.len && (value || piece->expr->type == EXPR_LITERAL ||
                                (piece->expr->type == EXPR_TOP && !piece->expr->fields.len));
    if (!is_harmless && is_reached(walk) && !walk->input->answers)
        leave_open(walk, piece, false);
    if (piece->variable.len)
        set_local(walk, piece->variable, value);
}

/* Every test of a condition becomes a switch, even one that Go would not get to. */
static bool evaluate(struct walk *walk, const struct piece *block, const struct expr *expr,
                     bool reached)
{
    bool truth = expr_calls(expr, "and");
    if (expr_calls(expr, "not") && expr_is_connective(expr))
        return !evaluate(walk, block, expr->parts.items[1], reached);
    if (expr_is_connective(expr)) {
        for (size_t i = 1; i < expr->parts.count; i++) {
            bool is_open = truth == expr_calls(expr, "and");
            bool part = evaluate(walk, block, expr->parts.items[i], reached && is_open);
            truth = is_open ? part : truth;
        }
        return truth;
    }
    const struct str *answer = take_answer(walk, expr->key, expr->is_local, reached);
    bool is_known = answer || lookup_truth(&truth, lookup_value(expr, walk->locals, !reached));
    truth = answer ? answer->len > 0 : is_known && truth;
    if (!is_known && (reached || !walk->input->answers))
        leave_open(walk, block, false);
    switches_add(&walk->outline->switches, expr, truth, is_known);
    return truth;
}

static void walk_pieces(struct walk *walk, const piece_vec *pieces);

static void walk_item(struct walk *walk, const struct piece *range, const json_t *item)
{
    const struct local *locals = walk->locals;
    set_local(walk, STR("."), item);
    set_local(walk, range->variable, item);
    walk->step_count++;
    walk_pieces(walk, &range->body);
    if (!range->ends_line)
        lines_cross_range(&walk->writer);
    walk->locals = locals;
}

/* A block, and how it comes out for the values given. */
struct choice {
    const struct piece *block;
    bool holds;
    bool is_switched; /* switches decide, and so the other branch is real too */
    const json_t *value;
    size_t item_count;
};

static void walk_branch(struct walk *walk, const struct choice *choice, bool is_else)
{
    const struct piece *block = choice->block;
    const struct local *locals = walk->locals;
    bool is_range = block->type == PIECE_RANGE;
    if (!is_range)
        set_local(walk, block->variable, choice->value);
    if (block->type == PIECE_WITH && !is_else)
        set_local(walk, STR("."), choice->value);
    walk->writer.range_depth += is_range;
    if (is_range && !is_else) {
        for (size_t i = 0; i < choice->item_count && !is_too_large(walk); i++)
            walk_item(walk, block, json_array_get(choice->value, i));
        if (!choice->item_count) /* to see where its lines would stand */
            walk_item(walk, block, NULL);
    } else {
        walk_pieces(walk, is_else ? &block->otherwise : &block->body);
        if (is_range && !block->ends_line)
            lines_cross_range(&walk->writer);
    }
    walk->writer.range_depth -= is_range;
    walk->locals = locals;
}

static void enter_branch(struct walk *walk, const struct choice *choice, bool is_else,
                         const open_line_vec *before, const struct branch_path *outer)
{
    struct branch_path *branch = ARENA_NEW(walk->arena, struct branch_path);
    bool is_taken = choice->holds != is_else;

    *branch = (struct branch_path){.outer = outer,
                                   .block = choice->block,
                                   .is_else = is_else,
                                   .is_active = is_taken && path_is_active(outer),
                                   .is_ruled_out = (outer && outer->is_ruled_out) ||
                                                   (!is_taken && !choice->is_switched)};
    if (choice->is_switched)
        branch->tests = switches_split(&walk->outline->switches, choice->block->expr, !is_else);
    lines_enter(&walk->writer, before, branch);

    walk_branch(walk, choice, is_else);
}

static void count_items(struct choice *choice, struct walk *walk)
{
    const struct piece *range = choice->block;
    const struct str *answer;
    while ((answer = take_answer(walk, range->key, true, is_reached(walk))) && answer->len)
        choice->item_count++;
    bool is_empty = json_is_null(choice->value) ||
                    (json_is_object(choice->value) && !json_object_size(choice->value));
    bool is_known = answer || is_empty || json_is_array(choice->value);

    if (!answer)
        choice->item_count = json_array_size(choice->value);
    if (!is_known && is_reached(walk))
        leave_open(walk, range, false);
    choice->holds = choice->item_count > 0;
}

static void walk_block(struct walk *walk, const struct piece *block)
{
    struct line_writer *writer = &walk->writer;
    struct choice choice = {.block = block,
                            .is_switched = block->type != PIECE_RANGE &&
                                           !(block->expr->is_local && writer->range_depth),
                            .value = lookup_value(block->expr, walk->locals, !is_reached(walk))};
    if (block->type == PIECE_RANGE)
        count_items(&choice, walk);
    else
        choice.holds = evaluate(walk, block, block->expr, is_reached(walk));
    if (block->ends_line)
        lines_settle(writer);
    else if (block->type == PIECE_RANGE)
        lines_cross_range(writer);
    if (walk->input->only_taken) {
        walk_branch(walk, &choice, !choice.holds);
        return;
    }

    const struct branch_path *outer = writer->path;
    open_line_vec before = writer->open;
    enter_branch(walk, &choice, false, &before, outer);
    /* Or the last line of the body, whose break "{{- else" trims, would come after that branch. */
    if (block->otherwise.count && block->ends_line && block->precedes_break)
        lines_settle(writer);
    open_line_vec after_body = writer->open;
    enter_branch(walk, &choice, true, &before, outer);
    lines_join(writer, &after_body, outer);
}

static void walk_pieces(struct walk *walk, const piece_vec *pieces)
{

    for (size_t i = 0; i < pieces->count && !is_too_large(walk); i++) {
        const struct piece *piece = &pieces->items[i];
        walk->step_count++;
        if (piece->type == PIECE_TEXT && is_reached(walk))
            buf_add(&walk->rendering, piece->source);
        if (piece->type == PIECE_TEXT)
            lines_write_text(&walk->writer, piece);
        else if (piece->type == PIECE_PRINT)
            walk_print(walk, piece);
        else if (piece->type == PIECE_STATEMENT)
            walk_statement(walk, piece);
        else
            walk_block(walk, piece);
    }
}

bool outline_expand(struct outline *out, struct arena *arena, const struct outline_input *input)
{
    const json_t *top = json_kept(
        arena, json_pack("{sO* s{ss% ss ss}}", "Values", input->values, "Release", "Namespace",
                         input->release_ns.len ? input->release_ns.ptr : "", input->release_ns.len,
                         "Name", HELM_RELEASE_NAME, "Service", "Helm"));
    *out = (struct outline){.switches = {.names = {arena}, .assumptions = input->assumptions}};
    struct walk walk = {
        .arena = arena,
        .input = input,
        .outline = out,
        .rendering = {arena},

        .taken_counts =
            ARENA_ARRAY(arena, size_t, input->answers ? input->answers->texts.count : 0),
        .memory_limit = arena->used_len + MAX_MEMORY_LEN,
    };
    set_local(&walk, STR("$"), top);
    lines_start(&walk.writer, arena, input->tree);
    walk_pieces(&walk, &input->tree->pieces);
    if (is_too_large(&walk))
        return false;
    lines_settle(&walk.writer);
    out->lines = walk.writer.lines;
    out->rendering = str_replace(arena, buf_str(&walk.rendering), STR("<no value>"), STR(""));
    return true;
}
