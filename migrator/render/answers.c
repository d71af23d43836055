#include "render/answers.h"

#include "base/base64.h"
#include "template/usage.h"

#define BEFORE_NUMBER "\x1e"
#define AFTER_NUMBER "\x1f"
#define ANSWERS_KEY "\nsyncrulesAnswers: "
#define SOURCE_LINE "---\n# Source: "

struct questions {
    struct answers *answers;
    struct buf *out;
    struct buf *skipped; /* NULL while those are being written */
    size_t range_depth;
};

static void ask(struct buf *out, struct questions *questions, struct str key)
{
    buf_printf(out, BEFORE_NUMBER "%zu" AFTER_NUMBER,
               intern_add(&questions->answers->keys, key, NULL));
}

/* Opens a block at the end, which runs if this place was never reached, and if the values that the
 * action takes are there. */
static void open_if_skipped(struct questions *questions, struct str key, const struct expr *expr,
                            const struct usage *usage)
{
    struct buf *out = questions->skipped;
    struct str text = expr_text(out->arena, expr, "$"), name;
    size_t number = intern_add(&questions->answers->keys, key, NULL);
    bool needs_maps = !str_contains(text, STR("default dict")) && !str_contains(text, STR("dig "));
    bool takes_nothing =
        expr_has_fallback(expr) || expr_calls(expr, "eq") || expr_calls(expr, "ne");
    buf_printf(questions->out, "{{if set $syncrules \"%zu\" 1}}{{end}}", number);
    buf_printf(out, "{{if not (or (hasKey $syncrules \"%zu\")", number);
    for (size_t i = 0; needs_maps && i < usage->values.keys.count; i++) {
        struct str path = usage->values.keys.items[i], value = STR("$.Values");
        bool may_be_missing = takes_nothing || intern_find(&usage->whole, path) == INTERN_ABSENT;
        while (str_next(&name, &path, '.') && !str_is(name, "*") && (path.len || !may_be_missing))
            value = str_printf(out->arena, "(index (default dict %s) \"%.*s\")", value.ptr,
                               STR_ARG(name));
        buf_printf(out,
                   usage->may_fail.len && !may_be_missing ? " (empty %s)"
                                                          : " (kindIs \"invalid\" %s)",
                   value.ptr);
    }
    buf_puts(out, ")}}");
}

static void ask_if_skipped(struct questions *questions, struct str key, const struct expr *expr,
                           bool is_test)
{
    struct buf *out = questions->skipped;
    struct str path;
    if (!out || expr->is_local || (is_test && expr_is_value(&path, out->arena, expr)))
        return;
    struct usage usage = usage_create(out->arena, NULL);
    usage_add_expr(&usage, expr);
    if (str_is(usage.may_fail, "fail"))
        return;
    open_if_skipped(questions, key, expr, &usage);
    ask(out, questions, key);
    buf_printf(out, is_test ? "{{if %s}}1{{end}}{{end}}" : "{{%s}}{{end}}",
               expr_text(out->arena, expr, "$").ptr);
}

/* Go stops at the first part of an "and" or an "or" that settles it, and so must we. */
static void ask_tests(struct questions *questions, const struct expr *expr)
{
    struct buf *out = questions->out;
    if (!expr_is_connective(expr)) {
        ask(out, questions, expr->key);
        buf_printf(out, "{{if %s}}1{{end}}", expr_text(out->arena, expr, "$").ptr);
        ask_if_skipped(questions, expr->key, expr, true);
        return;
    }
    for (size_t i = 1; i < expr->parts.count; i++) {
        if (i > 1)
            buf_printf(out, "{{if %s}}%s", expr_text(out->arena, expr->parts.items[i - 1], "$").ptr,
                       expr_calls(expr, "or") ? "{{else}}" : "");
        ask_tests(questions, expr->parts.items[i]);
    }
    for (size_t i = 2; i < expr->parts.count; i++)
        buf_puts(out, "{{end}}");
}

static bool takes_outer_local(const struct expr *expr, uint32_t first_line)
{
    VEC_EACH (struct expr *const, part, &expr->parts)
        if (takes_outer_local(*part, first_line))
            return true;
    return expr->variable && expr->variable->line < first_line;
}

/* Does it run alike anywhere, with no variable from the lines before first_line? */
static bool stands_alone(const struct piece *piece, uint32_t first_line)
{
    if (!piece->expr)
        return true;
    bool is_alone = !takes_outer_local(piece->expr, first_line) &&
                    (piece->type != PIECE_STATEMENT || piece->variable.len ||
                     str_eq(piece->words, piece->pipeline));
    VEC_EACH (const struct piece, inner, &piece->body)
        is_alone &= stands_alone(inner, first_line);
    VEC_EACH (const struct piece, inner, &piece->otherwise)
        is_alone &= stands_alone(inner, first_line);
    return is_alone;
}

static void ask_piece(struct questions *questions, const struct piece *piece);

/* What its actions print differs by item, so the range is run again as a whole. */
static void ask_range_if_skipped(struct questions *questions, const struct piece *range)
{
    if (!questions->skipped || questions->range_depth || range->expr->is_local ||
        !stands_alone(range, range->line))
        return;
    struct usage usage = usage_create(questions->out->arena, NULL);
    usage_add_pieces(&usage, &(piece_vec){(struct piece *)range, 1});
    if (usage.may_fail.len)
        return;
    open_if_skipped(questions, range->key, range->expr, &usage);
    ask_piece(&(struct questions){questions->answers, questions->skipped}, range);
    buf_puts(questions->skipped, "{{end}}");
}

/* Away from its place, an action cannot take the dot or the variables around it. */
static void write_resolved(struct buf *out, const struct piece *piece)
{
    buf_printf(out, "{{ %.*s %s }}", (int)(piece->words.len - piece->pipeline.len),
               piece->words.ptr, expr_text(out->arena, piece->expr, "$").ptr);
}

static void write_whole(struct buf *out, const struct piece *piece)
{
    if (piece->type == PIECE_TEXT)
        buf_add(out, piece->source);
    else
        write_resolved(out, piece);
    if (piece->type < PIECE_IF && !piece->is_whole_block)
        return;
    VEC_EACH (const struct piece, inner, &piece->body)
        write_whole(out, inner);
    buf_puts(out, "{{else}}");
    VEC_EACH (const struct piece, inner, &piece->otherwise)
        write_whole(out, inner);
    buf_puts(out, "{{end}}");
}

static void ask_pieces(struct questions *questions, const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces)
        if (piece->type != PIECE_TEXT)
            ask_piece(questions, piece);
}

static void ask_piece(struct questions *questions, const struct piece *piece)
{
    struct buf *out = questions->out;
    bool is_range = piece->type == PIECE_RANGE;
    if (is_range || piece->is_whole_block)
        ask_range_if_skipped(questions, piece);
    if (piece->type == PIECE_PRINT)
        ask(out, questions, piece->key);
    else if (piece->type == PIECE_IF || piece->type == PIECE_WITH)
        ask_tests(questions, piece->expr);
    if (piece->is_whole_block)
        write_whole(out, piece);
    else if (questions->skipped)
        buf_printf(out, "{{ %.*s }}", STR_ARG(piece->words));
    else
        write_resolved(out, piece);
    if (piece->type == PIECE_PRINT && !piece->is_whole_block)
        ask_if_skipped(questions, piece->key, piece->expr, false);
    if (piece->type < PIECE_IF)
        return;
    if (is_range) {
        ask(out, questions, piece->key);
        buf_putc(out, '1');
    }
    questions->range_depth += is_range;
    ask_pieces(questions, &piece->body);
    buf_puts(out, "{{else}}");
    ask_pieces(questions, &piece->otherwise);
    buf_puts(out, "{{end}}");
    questions->range_depth -= is_range;
    if (is_range)
        ask(out, questions, piece->key);
}

struct str answers_ask(struct answers *out, struct arena *arena, struct str text,
                       const struct template_tree *tree, bool asks_skipped)
{
    *out = (struct answers){.keys = {arena}, .breaking = {arena}};
    struct buf in_order = {arena}, skipped = {arena};
    ask_pieces(&(struct questions){.answers = out, .out = &in_order, .skipped = &skipped},
               &tree->pieces);

    /* The questions come first, and get a copy of the values, which the file may change. The file
     * starts on the first line still, so Helm's errors name its lines. */
    struct buf file = {arena};
    buf_puts(&file, "{{$syncrules := include \"syncrules.questions\""
                    " (set (omit . \"Values\") \"Values\" (deepCopy .Values))}}");
    buf_add(&file, text);
    buf_puts(&file, "{{\"\\n---\"}}" ANSWERS_KEY "{{b64enc $syncrules | quote}}\n"
                    "{{define \"syncrules.questions\"}}{{$syncrules := dict}}{{toJson .Values}}");
    buf_add(&file, buf_str(&in_order));
    buf_add(&file, asks_skipped ? buf_str(&skipped) : STR(""));
    buf_puts(&file, "{{end}}");
    return buf_str(&file);
}

/* Moves the next document from *rest to *document. */
static bool next_document(struct str *document, struct str *source, struct str *rest)
{
    size_t start = str_find(*rest, STR(SOURCE_LINE));
    if (start == STR_NOT_FOUND)
        return false;
    *rest = str_from(*rest, start);
    size_t len = str_find(*rest, STR("\n" SOURCE_LINE));
    *document = str_slice(*rest, 0, len == STR_NOT_FOUND ? rest->len : len + 1);
    *rest = str_from(*rest, document->len);
    struct str lines = str_from(*document, strlen(SOURCE_LINE));
    return str_next(source, &lines, '\n');
}

struct str documents_from(struct arena *arena, struct str output, struct str source)
{
    struct buf documents = {arena};
    for (struct str document, its_source; next_document(&document, &its_source, &output);)
        if (str_ends(its_source, source) && !str_contains(document, STR(ANSWERS_KEY)))
            buf_add(&documents, document);
    return buf_str(&documents);
}

static void read_texts(struct answers *answers, struct arena *arena, struct str all)
{
    while (answers->texts.count < answers->keys.keys.count)
        VEC_PUSH(arena, &answers->texts, (str_vec){0});
    str_next(&answers->values, &all, BEFORE_NUMBER[0]);
    all = str_replace(arena, all, STR("<no value>"), STR("")); /* as Helm does, at the very end */
    for (struct str text, digits; str_next(&text, &all, BEFORE_NUMBER[0]);) {
        int64_t number;
        if (str_next(&digits, &text, AFTER_NUMBER[0]) && str_to_int64(&number, digits) &&
            (size_t)number < answers->texts.count)
            VEC_PUSH(arena, &answers->texts.items[number], text);
    }
    for (size_t i = 0; i < answers->texts.count; i++) {
        bool all_break = answers->texts.items[i].count > 0;
        VEC_EACH (const struct str, text, &answers->texts.items[i])
            all_break &= text_break_len(*text) > 0;
        if (all_break)
            intern_add(&answers->breaking, answers->keys.keys.items[i], NULL);
    }
}

size_t answers_read(struct answers *answers, struct arena *arena, struct str output)
{
    size_t count = 0;
    for (struct str rest = output, document, source; next_document(&document, &source, &rest);) {
        size_t off = str_find(document, STR(ANSWERS_KEY "\""));
        struct str encoded = {0};
        struct buf all = {arena};
        if (off == STR_NOT_FOUND || count++)
            continue;
        document = str_from(document, off + strlen(ANSWERS_KEY "\""));
        if (str_next(&encoded, &document, '"') && base64_decode(&all, encoded))
            read_texts(answers, arena, buf_str(&all));
        answers->rendering = documents_from(arena, output, source);
    }
    return count;
}
