#include "render/answers.h"

#include "base/base64.h"

#define BEFORE_NUMBER "\x1e"
#define AFTER_NUMBER "\x1f"
#define ANSWERS_KEY "syncrulesAnswers: "
#define SOURCE_LINE "# Source: "

struct questions {
    struct answers *answers;
    struct buf out;
};

static void ask(struct questions *questions, struct str key)
{
    buf_printf(&questions->out, BEFORE_NUMBER "%zu" AFTER_NUMBER,
               intern_add(&questions->answers->keys, key, NULL));
}

/* Go stops at the first part of an "and" or an "or" that settles it, and so must we. */
static void ask_tests(struct questions *questions, const struct expr *expr)
{
    struct buf *out = &questions->out;
    if (!expr_is_connective(expr)) {
        ask(questions, expr->key);
        buf_printf(out, "{{if %s}}1{{end}}", expr_text(out->arena, expr, "$").ptr);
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

static void ask_pieces(struct questions *questions, const piece_vec *pieces);

static void ask_piece(struct questions *questions, const struct piece *piece)
{
    struct buf *out = &questions->out;
    bool is_range = piece->type == PIECE_RANGE;
    if (piece->type == PIECE_PRINT)
        ask(questions, piece->key);
    else if (piece->type == PIECE_IF || piece->type == PIECE_WITH)
        ask_tests(questions, piece->expr);
    if (piece->is_whole_block)
        buf_add(out, piece->source);
    else
        buf_printf(out, "{{ %.*s }}", STR_ARG(piece->words));
    if (piece->type < PIECE_IF)
        return;

    if (is_range) {
        ask(questions, piece->key);
        buf_putc(out, '1');
    }
    ask_pieces(questions, &piece->body);
    buf_puts(out, "{{else}}");
    ask_pieces(questions, &piece->otherwise);
    buf_puts(out, "{{end}}");
    if (is_range)
        ask(questions, piece->key);
}

static void ask_pieces(struct questions *questions, const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces)
        if (piece->type != PIECE_TEXT)
            ask_piece(questions, piece);
}

struct str answers_ask(struct answers *out, struct arena *arena, struct str text,
                       const struct template_tree *tree)
{
    *out = (struct answers){.keys = {arena}};
    struct questions questions = {out, {arena}};
    struct buf *file = &questions.out;
    /* The questions come first, and get a copy of the values, which the file may change. The file
     * starts on the first line still, so Helm's errors name its lines. */
    buf_puts(file, "{{$syncrules := include \"syncrules.questions\""
                   " (set (omit . \"Values\") \"Values\" (deepCopy .Values))}}");
    buf_add(file, text);
    buf_puts(file, "{{\"\\n---\"}}\n" ANSWERS_KEY "{{b64enc $syncrules | quote}}\n"
                   "{{define \"syncrules.questions\"}}{{toJson .Values}}");
    ask_pieces(&questions, &tree->pieces);
    buf_puts(file, "{{end}}");
    return buf_str(file);
}

/* Moves the next document from *rest to *document. */
static bool next_document(struct rendered_document *document, struct str *rest)
{
    if (!rest->len)
        return false;
    *rest = str_from(*rest, str_starts(*rest, STR("---\n")) ? strlen("---\n") : 0);
    size_t len = str_find(*rest, STR("\n---\n"));
    *document = (struct rendered_document){
        .text = str_slice(*rest, 0, len == STR_NOT_FOUND ? rest->len : len + 1)};
    *rest = str_from(*rest, document->text.len);
    if (str_starts(document->text, STR(SOURCE_LINE)) &&
        str_next(&document->source, &document->text, '\n'))
        document->source = str_from(document->source, strlen(SOURCE_LINE));
    return true;
}

rendered_document_vec rendered_documents(struct arena *arena, struct str output)
{
    rendered_document_vec documents = {0};
    for (struct rendered_document document; next_document(&document, &output);)
        if (!str_starts(document.text, STR(ANSWERS_KEY)))
            VEC_PUSH(arena, &documents, document);
    return documents;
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
}

size_t answers_read(struct answers *answers, struct arena *arena, struct str output)
{
    size_t count = 0;
    for (struct rendered_document document; next_document(&document, &output);) {
        if (!str_starts(document.text, STR(ANSWERS_KEY "\"")) || count++)
            continue;
        struct str encoded, rest = str_from(document.text, strlen(ANSWERS_KEY "\""));
        struct buf all = {arena};
        if (str_next(&encoded, &rest, '"') && base64_decode(&all, encoded))
            read_texts(answers, arena, buf_str(&all));
        answers->source = document.source;
    }
    return count;
}
