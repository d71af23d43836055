#include "render/answers.h"

#include "base/base64.h"
#include "template/usage.h"

#define BEFORE_NUMBER "\x1e"
#define AFTER_NUMBER "\x1f"
#define ANSWERS_KEY "\nsyncrulesAnswers: "
#define SOURCE_LINE "---\n# Source: "

struct questions {
    struct answers *answers;
    struct buf in_order, skipped;
};

static size_t ask(struct buf *out, struct questions *questions, struct str key)
{
    size_t number = intern_add(&questions->answers->keys, key, NULL);
    buf_printf(out, BEFORE_NUMBER "%zu" AFTER_NUMBER, number);
    return number;
}

/* Asks again at the end, if the action was never reached and the values that it takes are there. */
static void ask_if_skipped(struct questions *questions, struct str key, const struct expr *expr,
                           bool is_test)
{
    struct buf *out = &questions->skipped;
    struct usage usage = usage_create(out->arena, NULL);
    struct str text = expr_text(out->arena, expr, "$"), path, name;
    usage_add_expr(&usage, expr);
    if (expr->is_local || usage.may_fail.len || expr_is_value(&path, out->arena, expr))
        return;
    size_t number = intern_find(&questions->answers->keys, key);
    buf_printf(&questions->in_order, "{{if set $syncrules \"%zu\" 1}}{{end}}", number);
    buf_printf(out, "{{if not (or (hasKey $syncrules \"%zu\")", number);
    if (str_contains(text, STR("default dict")) || str_contains(text, STR("dig ")))
        usage.values.keys.count = 0; /* these get by without a whole map */
    VEC_EACH (const struct str, used, &usage.values.keys) {
        struct str value = STR("$.Values");
        bool may_be_missing =
            str_contains(text, STR("default")) || expr_calls(expr, "eq") || expr_calls(expr, "ne");
        for (path = *used; str_next(&name, &path, '.') && (path.len || !may_be_missing);) {
            if (template_name_len(name) < name.len)
                break;
            value = str_printf(out->arena, "(%.*s).%.*s", STR_ARG(value), STR_ARG(name));
        }
        buf_printf(out, " (kindIs \"invalid\" %.*s)", STR_ARG(value));
    }
    buf_puts(out, ")}}");
    ask(out, questions, key);
    buf_printf(out, is_test ? "{{if %s}}1{{end}}{{end}}" : "{{%s}}{{end}}", text.ptr);
}

/* Go stops at the first part of an "and" or an "or" that settles it, and so must we. */
static void ask_tests(struct questions *questions, const struct expr *expr)
{
    struct buf *out = &questions->in_order;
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

static void ask_pieces(struct questions *questions, const piece_vec *pieces)
{
    struct buf *out = &questions->in_order;
    VEC_EACH (const struct piece, piece, pieces) {
        if (piece->type == PIECE_PRINT)
            ask(out, questions, piece->key);
        else if (piece->type == PIECE_IF || piece->type == PIECE_WITH)
            ask_tests(questions, piece->expr);
        if (piece->is_whole_block)
            buf_printf(out, "%.*s", STR_ARG(piece->source));
        else if (piece->type != PIECE_TEXT)
            buf_printf(out, "{{ %.*s }}", STR_ARG(piece->words));
        if (piece->type == PIECE_PRINT && !piece->is_whole_block &&
            !expr_calls(piece->expr, "template"))
            ask_if_skipped(questions, piece->key, piece->expr, false);
        if (piece->type < PIECE_IF)
            continue;
        if (piece->type == PIECE_RANGE) {
            ask(out, questions, piece->key);
            buf_putc(out, '1');
        }
        ask_pieces(questions, &piece->body);
        buf_puts(out, "{{else}}");
        ask_pieces(questions, &piece->otherwise);
        buf_puts(out, "{{end}}");
        if (piece->type == PIECE_RANGE)
            ask(out, questions, piece->key);
    }
}

struct str answers_ask(struct answers *out, struct arena *arena, struct str text,
                       const struct template_tree *tree, bool asks_skipped)
{
    *out = (struct answers){.keys = {arena}, .breaking = {arena}};
    struct questions questions = {.answers = out, .in_order = {arena}, .skipped = {arena}};
    ask_pieces(&questions, &tree->pieces);

    /* The questions come first, and get a copy of the values, which the file may change. The file
     * starts on the first line still, so Helm's errors name its lines. */
    struct buf file = {arena};
    buf_puts(&file, "{{$syncrules := include \"syncrules.questions\""
                    " (set (omit . \"Values\") \"Values\" (deepCopy .Values))}}");
    buf_add(&file, text);
    buf_puts(&file, "{{\"\\n---\"}}" ANSWERS_KEY "{{b64enc $syncrules | quote}}\n"
                    "{{define \"syncrules.questions\"}}{{$syncrules := dict}}{{toJson .Values}}");
    buf_add(&file, buf_str(&questions.in_order));
    buf_add(&file, asks_skipped ? buf_str(&questions.skipped) : STR(""));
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
