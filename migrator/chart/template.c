#include "chart/template.h"

#include "input/caps.h"

#include <ctype.h>

struct action {
    struct str source, words;
    struct str text_before;
    bool is_comment, trims_right;
};

struct parser {
    struct arena *arena;
    const struct text *text;
    struct diags *diags;
    struct str rest;
    struct template_tree *tree;
    bool values_have_alias; /* a variable or the dot may stand for some of them */
};

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static struct str trim_left(struct str s)
{
    while (s.len && is_space(s.ptr[0]))
        s = str_from(s, 1);
    return s;
}

static struct str trim_right(struct str s)
{
    while (s.len && is_space(s.ptr[s.len - 1]))
        s.len--;
    return s;
}

static int refuse(struct parser *parser, const char *at, const char *what, const char *fix)
{
    struct str before = {parser->text->utf8.ptr, (size_t)(at - parser->text->utf8.ptr)};
    struct location loc = text_advance((struct location){parser->text->file, 1, 1}, before);
    diag_error(parser->diags, loc, "invalid-template", "%s", what);
    return diag_fix(parser->diags, "%s", fix);
}

/* If a string starts at off, the offset of its closing quote, or past the end. Otherwise off. */
static size_t skip_string(struct str text, size_t off)
{
    if (off >= text.len || !text.ptr[off] || !strchr("\"'`", text.ptr[off]))
        return off;
    char quote = text.ptr[off++];
    while (off < text.len && text.ptr[off] != quote)
        off += text.ptr[off] == '\\' && quote != '`' ? 2 : 1;
    return off;
}

/* The offset of the "}}" that ends an action: not one inside a comment or a string. */
static size_t find_close(struct str inside)
{
    size_t i = str_starts(inside, STR("/*")) ? str_find(inside, STR("*/")) : 0;
    for (; i < inside.len; i = skip_string(inside, i) + 1)
        if (str_starts(str_from(inside, i), STR("}}")))
            return i;
    return STR_NOT_FOUND;
}

/* Takes the next action and the text before it. At the end, action->source is empty. */
static int next_action(struct action *action, struct parser *parser)
{
    size_t open = str_find(parser->rest, STR("{{"));
    *action = (struct action){.text_before = parser->rest};
    if (open == STR_NOT_FOUND)
        return 0;
    action->text_before.len = open;
    struct str from = str_from(parser->rest, open), inside = str_from(from, 2);
    if (inside.len > 1 && inside.ptr[0] == '-' && is_space(inside.ptr[1])) {
        action->text_before = trim_right(action->text_before);
        inside = str_from(inside, 2);
    }
    size_t close = find_close(inside);
    if (close == STR_NOT_FOUND)
        return refuse(parser, from.ptr, "this '{{' is never closed", "end the action with '}}'");
    parser->rest = str_from(inside, close + 2);
    action->source = (struct str){from.ptr, from.len - parser->rest.len};
    action->trims_right =
        close > 1 && inside.ptr[close - 1] == '-' && is_space(inside.ptr[close - 2]);
    if (action->trims_right)
        parser->rest = trim_left(parser->rest);
    action->is_comment = str_starts(inside, STR("/*"));
    action->words = trim_left(trim_right(str_slice(inside, 0, close - action->trims_right)));
    return 0;
}

/* Removes a whole word from the start of *words, if it is there. */
static bool take(struct str *words, const char *word)
{
    size_t len = strlen(word);
    if (!str_starts(*words, str_of(word)) ||
        (len < words->len && is_name_byte(word[0]) && is_name_byte(words->ptr[len])))
        return false;
    *words = trim_left(str_from(*words, len));
    return true;
}

static size_t name_len(struct str words, size_t start)
{
    while (start < words.len && is_name_byte(words.ptr[start]))
        start++;
    return start;
}

static struct term parse_chain(struct str words, bool negated)
{
    struct term term = {TERM_DOT, .negated = negated};
    if (str_is(words, "."))
        return term;
    if (str_starts(words, STR("$"))) {
        term.variable = str_slice(words, 0, name_len(words, 1));
        term.root = term.variable.len == 1 ? TERM_TOP : TERM_VARIABLE;
        words = str_from(words, term.variable.len);
    } else if (!words.len) {
        return (struct term){TERM_OPAQUE};
    }
    for (size_t i = 0; i < words.len; i = name_len(words, i + 1))
        if (words.ptr[i] != '.' || name_len(words, i + 1) == i + 1 ||
            isdigit((unsigned char)words.ptr[i + 1]))
            return (struct term){TERM_OPAQUE};
    term.path = str_from(words, words.len > 0);
    return term;
}

static struct term parse_term(struct str words)
{
    for (bool negated = false;;) {
        if (str_ends(words, STR(")")) && take(&words, "("))
            words = trim_right(str_slice(words, 0, words.len - 1));
        else if (take(&words, "not"))
            negated = !negated;
        else
            return parse_chain(words, negated);
    }
}

/* Removes "$x :=" from the start of *words, and gives "$x". Empty if it is not there. */
static struct str take_declaration(struct str *words)
{
    struct str name = str_slice(*words, 0, str_starts(*words, STR("$")) ? name_len(*words, 1) : 0);
    struct str rest = trim_left(str_from(*words, name.len));
    if (name.len < 2 || !take(&rest, ":="))
        return STR("");
    *words = rest;
    return name;
}

/* These functions change a map in place, and so could change what later actions see. */
static bool calls_mutator(struct str words)
{
    static const char *const calls[] = {
        "set", "unset", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite",
    };
    for (size_t at = 0; at < words.len; at = skip_string(words, name_len(words, at)) + 1) {
        for (size_t i = 0; i < COUNT_OF(calls); i++) {
            struct str rest = str_from(words, at);
            if (take(&rest, calls[i]) && (at == 0 || !strchr(".$", words.ptr[at - 1])) &&
                !take(&rest, "(dict") && !take(&rest, "(deepCopy"))
                return true;
        }
    }
    return false;
}

static void note_mutation(struct parser *parser, const struct action *action)
{
    bool names_values = str_contains(action->words, STR(".Values"));
    if (!parser->tree->mutation.len && (names_values || parser->values_have_alias) &&
        calls_mutator(action->words))
        parser->tree->mutation = action->source;
    parser->values_have_alias |= names_values && (str_contains(action->words, STR(":=")) ||
                                                  str_starts(action->words, STR("with")));
}

static int parse_pieces(piece_vec *out, struct action *last, struct parser *parser, int depth);

static bool any_spans_lines(const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces)
        if (piece->spans_lines)
            return true;
    return false;
}

static bool all_silent(const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces)
        if (piece->type != PIECE_SILENT)
            return false;
    return true;
}

static int parse_piece(struct piece *piece, struct parser *parser, struct action action, int depth);

/* Reads what follows an opening action, up to its "end". */
static int parse_block(struct piece *piece, struct parser *parser, int depth)
{
    const char *at = piece->source.ptr;
    struct action last;
    if (depth >= LIMIT_DEPTH)
        return refuse(parser, at, "blocks are nested more than 100 deep", "flatten them");
    if (parse_pieces(&piece->body, &last, parser, depth + 1) < 0)
        return -1;
    bool chained = false;
    if (take(&last.words, "else")) {
        chained = last.words.len > 0;
        if (chained)
            VEC_PUSH(parser->arena, &piece->otherwise, (struct piece){0});
        if (chained ? parse_piece(piece->otherwise.items, parser, last, depth + 1) < 0
                    : parse_pieces(&piece->otherwise, &last, parser, depth + 1) < 0)
            return -1;
    }
    if (!chained && !str_is(last.words, "end"))
        return refuse(parser, at, "this block has no '{{ end }}'", "add one where the block ends");
    if (piece->type == PIECE_SILENT || (all_silent(&piece->body) && all_silent(&piece->otherwise)))
        *piece = (struct piece){PIECE_SILENT, piece->source};
    piece->spans_lines = any_spans_lines(&piece->body) || any_spans_lines(&piece->otherwise);
    return 0;
}

static int parse_piece(struct piece *piece, struct parser *parser, struct action action, int depth)
{
    struct str words = action.words;
    *piece = (struct piece){PIECE_SILENT, action.source, .is_comment = action.is_comment,
                            .trims_right = action.trims_right};
    if (action.is_comment)
        return 0;
    note_mutation(parser, &action);

    if (take(&words, "if")) {
        piece->type = PIECE_IF;
    } else if (take(&words, "range")) {
        piece->type = PIECE_RANGE;
        piece->variable = take_declaration(&words);
    } else if (take(&words, "with") || take(&words, "block")) {
        piece->type = PIECE_WITH;
    } else if (!take(&words, "define")) {
        piece->variable = take_declaration(&words);
        piece->type = piece->variable.len ? PIECE_SILENT : PIECE_PRINT;
        piece->term = parse_term(words);
        return 0;
    }
    piece->term = parse_term(words);
    return parse_block(piece, parser, depth);
}

/* Reads up to an "else", an "end" or the end of the file, which it leaves in *last. */
static int parse_pieces(piece_vec *out, struct action *last, struct parser *parser, int depth)
{
    for (;;) {
        if (next_action(last, parser) < 0)
            return -1;
        struct str text = last->text_before, words = last->words;
        struct piece piece = {PIECE_TEXT, text};
        piece.spans_lines = str_contains(text, STR("\n")) || str_contains(text, STR("\r"));
        if (text.len)
            VEC_PUSH(parser->arena, out, piece);
        if (!last->source.len || take(&words, "else") || take(&words, "end"))
            return 0;
        if (parse_piece(&piece, parser, *last, depth) < 0)
            return -1;
        VEC_PUSH(parser->arena, out, piece);
    }
}

int template_parse(struct template_tree *out, struct arena *arena, const struct text *text,
                   struct diags *diags)
{
    struct parser parser = {arena, text, diags, text->utf8, out};
    struct action last;
    *out = (struct template_tree){0};
    if (parse_pieces(&out->pieces, &last, &parser, 0) < 0)
        return -1;
    if (last.source.len)
        return refuse(&parser, last.source.ptr, "this action belongs to no block",
                      "remove it, or restore its 'if' or 'range'");
    return 0;
}
