#include "template/template.h"

#include "input/caps.h"

struct action {
    struct str text_before, source, words;
    bool is_comment, is_trimming;
};

/* Each level multiplies the work. */
enum { MAX_RANGE_DEPTH = 8 };

struct parser {
    struct arena *arena;
    const struct text *text;
    struct diags *diags;
    struct template_tree *tree;
    struct str rest;
    const struct binding *top, *names;

    struct intern local_keys;
    struct intern assigned; /* the variables that stand before a "=" */
    int range_depth;
    bool leaves_loop; /* the innermost range has a "break" or a "continue" */
};

uint32_t template_line_of(const struct template_tree *tree, const struct text *text,
                          const char *byte)
{
    size_t off = (size_t)(byte - text->utf8.ptr), low = 0, high = tree->line_starts.count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(tree->line_starts.items[middle] <= off ? &low : &high) = middle;
    }
    return (uint32_t)low + 1;
}

static uint32_t line_of(const struct parser *parser, const char *byte)
{
    return template_line_of(parser->tree, parser->text, byte);
}

static void mark_shared(struct parser *parser, const char *first, const char *last)
{
    for (uint32_t line = line_of(parser, first), end = line_of(parser, last); line <= end; line++)
        parser->tree->is_shared[line] = true;
}

static struct str trim_right(struct str text)
{
    while (text.len && !template_trim_left(str_from(text, text.len - 1)).len)
        text.len--;
    return text;
}

static int refuse(struct parser *parser, const char *at, const char *what, const char *fix)
{
    struct str before = {parser->text->utf8.ptr, (size_t)(at - parser->text->utf8.ptr)};
    struct location start = {.file = parser->text->file, .line = 1, .column = 1};
    diag_error(parser->diags, text_advance(start, before), "invalid-template", "%s", what);
    return diag_fix(parser->diags, "%s", fix);
}

/* The offset of the "}}" that ends an action: not one inside a comment or a string. */
static size_t find_close(struct str inside)
{
    size_t off = str_starts(inside, STR("/*")) ? str_find(inside, STR("*/")) : 0;
    while (off < inside.len && !str_starts(str_from(inside, off), STR("}}"))) {
        size_t quoted_len = template_quoted_len(str_from(inside, off));
        off += quoted_len ? quoted_len : 1;
    }
    return off < inside.len ? off : STR_NOT_FOUND;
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
    if (inside.len > 1 && inside.ptr[0] == '-' && !trim_right(str_slice(inside, 1, 2)).len) {
        action->text_before = trim_right(action->text_before);
        action->is_trimming = true;
        inside = str_from(inside, 2);
    }
    size_t close = find_close(inside);
    if (close == STR_NOT_FOUND)
        return refuse(parser, from.ptr, "this '{{' is never closed", "end the action with '}}'");
    parser->rest = str_from(inside, close + 2);
    action->source = (struct str){from.ptr, from.len - parser->rest.len};
    if (close > 1 && str_ends(str_slice(inside, 0, close), STR("-")) &&
        !trim_right(str_slice(inside, close - 2, close - 1)).len) {
        parser->rest = template_trim_left(parser->rest);
        action->is_trimming = true;
        close--;
    }
    action->is_comment = str_starts(inside, STR("/*"));
    action->words = template_trim_left(trim_right(str_slice(inside, 0, close)));
    if (action->is_trimming || str_contains(action->source, STR("\n")))
        mark_shared(parser, from.ptr, parser->rest.ptr);
    return 0;
}

/* Removes a keyword or a sign from the start of *words, if it is there. */
static bool take(struct str *words, const char *word)
{
    size_t len = strlen(word);
    if (!str_starts(*words, str_of(word)) || template_name_len(*words) > len)
        return false;
    *words = template_trim_left(str_from(*words, len));
    return true;
}

/* Removes "$x :=", "$i, $x :=" or "$x =" from the start of *words, and gives the variables. */
static str_vec take_variables(bool *declares, struct parser *parser, struct str *words)
{
    str_vec names = {0};
    struct str rest = *words;
    while (str_starts(rest, STR("$"))) {
        size_t len = 1 + template_name_len(str_from(rest, 1));
        VEC_PUSH(parser->arena, &names, str_slice(rest, 0, len));
        rest = template_trim_left(str_from(rest, len));
        if (!take(&rest, ","))
            break;
    }
    *declares = take(&rest, ":=");
    if (!*declares && !take(&rest, "="))
        return (str_vec){0};
    *words = rest;
    return names;
}

/* The name stands for what the piece gives, or for each item of it. Unless is_fixed, it may stand
 * for something else later. */
static void bind(struct parser *parser, struct str name, const struct piece *piece, bool is_fixed)
{
    bool is_item = piece->type == PIECE_RANGE;
    struct binding binding = {.outer = parser->names,
                              .name = name,
                              .value = is_fixed && !is_item ? piece->expr : NULL,
                              .is_new = piece->expr->is_new && is_fixed && !is_item};
    parser->names = arena_copy(parser->arena, &binding, 1, sizeof binding);
}

static void list_calls(struct parser *parser, const struct expr *expr)
{
    if (expr->type == EXPR_CALL)
        VEC_PUSH(parser->arena, &parser->tree->calls, expr);
    VEC_EACH (struct expr *const, part, &expr->parts)
        list_calls(parser, *part);
}

/* The same text gets the same key, unless it is local: then its occurrences are numbered. No line
 * with a local expression is ever cut, so a cut keeps every key. */
static struct str make_key(struct parser *parser, struct str text, bool is_local)
{
    struct str key = text;
    bool is_unused = !is_local;
    for (size_t n = 2; !is_unused; n++) {
        intern_add(&parser->local_keys, key, &is_unused);
        if (!is_unused)
            key = str_printf(parser->arena, "%.*s #%zu", STR_ARG(text), n);
    }
    return key;
}

static void name_tests(struct parser *parser, struct expr *expr)
{
    if (!expr_is_connective(expr))
        expr->key = make_key(parser, expr_text(parser->arena, expr, ""), expr->is_local);
    for (size_t i = 1; expr_is_connective(expr) && i < expr->parts.count; i++)
        name_tests(parser, expr->parts.items[i]);
}

static int parse_pipeline(struct piece *piece, struct parser *parser, struct str words)
{
    bool declares;
    str_vec variables = take_variables(&declares, parser, &words);
    piece->pipeline = words;
    piece->expr = expr_parse(parser->arena, words, parser->names);
    if (!piece->expr)
        return refuse(parser, piece->source.ptr, "this action is no pipeline that Helm could run",
                      "check its parentheses, and that its variables are declared");
    list_calls(parser, piece->expr);
    VEC_EACH (const struct str, name, &variables) {
        if (!declares)
            intern_add(&parser->assigned, *name, NULL);
        bool is_fixed = intern_find(&parser->assigned, *name) == INTERN_ABSENT;
        piece->variable = is_fixed ? *name : STR("");
        if (declares)
            bind(parser, *name, piece, is_fixed);
    }
    if (piece->type == PIECE_PRINT && (variables.count || expr_calls(piece->expr, "fail") ||
                                       word_is_among(words, " break continue ")))
        piece->type = PIECE_STATEMENT;
    if (piece->type == PIECE_IF || piece->type == PIECE_WITH)
        name_tests(parser, piece->expr);
    else if (piece->type != PIECE_STATEMENT)
        piece->key = make_key(parser,
                              str_printf(parser->arena, "%s %s",
                                         piece->type == PIECE_RANGE ? "range" : "print",
                                         expr_text(parser->arena, piece->expr, "").ptr),
                              piece->expr->is_local || piece->type == PIECE_RANGE);
    return 0;
}

static int parse_pieces(piece_vec *out, struct action *last, struct parser *parser, int depth);
static int parse_action(piece_vec *out, struct parser *parser, struct action action, int depth);

/* Reads what follows an opening action, up to its "end". *whole is all of that. */
static int parse_branches(struct piece *piece, struct str *whole, struct parser *parser, int depth)
{
    const struct binding *names = parser->names;
    const char *at = piece->source.ptr;
    struct action last;
    if (depth >= LIMIT_DEPTH)
        return refuse(parser, at, "blocks are nested more than 100 deep", "flatten them");
    if (piece->type == PIECE_WITH || piece->type == PIECE_RANGE)
        bind(parser, STR("."), piece, true);

    if (parse_pieces(&piece->body, &last, parser, depth + 1) < 0)
        return -1;
    parser->names = names;
    bool has_else = take(&last.words, "else"), is_chained = has_else && last.words.len;
    if (is_chained ? parse_action(&piece->otherwise, parser, last, depth + 1) < 0
                   : has_else && parse_pieces(&piece->otherwise, &last, parser, depth + 1) < 0)
        return -1;
    if (!is_chained && !str_is(last.words, "end"))
        return refuse(parser, at, "this block has no '{{ end }}'", "add one where the block ends");

    *whole = (struct str){at, (size_t)(parser->rest.ptr - at)};
    return 0;
}

static int parse_block(struct piece *piece, struct parser *parser, struct str words, int depth)
{
    const struct binding *names = parser->names;
    bool leaves_outer_loop = parser->leaves_loop;
    parser->leaves_loop &= piece->type != PIECE_RANGE;
    parser->range_depth += piece->type == PIECE_RANGE;
    if (parser->range_depth > MAX_RANGE_DEPTH)
        return refuse(parser, piece->source.ptr, "ranges are nested more than 8 deep",
                      "flatten them");
    if (parse_pipeline(piece, parser, words) < 0 ||
        parse_branches(piece, &piece->whole, parser, depth) < 0)
        return -1;
    parser->names = names;
    if (piece->type != PIECE_RANGE)
        return 0;
    parser->range_depth--;
    if (parser->leaves_loop) {
        piece->type = PIECE_PRINT;
        piece->is_whole_block = true;
        piece->source = piece->whole;
    }
    parser->leaves_loop = leaves_outer_loop;
    return 0;
}

static int parse_definition(struct parser *parser, struct piece piece, struct str words,
                            bool is_define, int depth)
{
    const struct binding *names = parser->names;
    size_t len = template_quoted_len(words);
    struct str whole;
    if (len < 2)
        return refuse(parser, piece.source.ptr, "this template has no name", "give one in quotes");
    parser->names = parser->top; /* which is what nearly every "include" passes */
    if (parse_branches(&piece, &whole, parser, depth) < 0)
        return -1;
    parser->names = names;
    VEC_PUSH(parser->arena, &parser->tree->definitions,
             (struct named_template){.name = str_slice(words, 1, len - 1),
                                     .source = is_define ? whole : STR(""),
                                     .body = piece.body});
    return 0;
}

static int parse_action(piece_vec *out, struct parser *parser, struct action action, int depth)
{
    struct str words = action.words;
    struct piece piece = {PIECE_PRINT, action.source, .line = line_of(parser, action.source.ptr),
                          .words = words};
    bool is_define = take(&words, "define"), is_block = !is_define && take(&words, "block");
    parser->leaves_loop |= word_is_among(words, " break continue ");
    if ((is_define || is_block) && parse_definition(parser, piece, words, is_define, depth) < 0)
        return -1;
    if (is_block)
        words = piece.words = str_printf(parser->arena, "template %.*s", STR_ARG(words));
    piece.type = take(&words, "if")      ? PIECE_IF
                 : take(&words, "with")  ? PIECE_WITH
                 : take(&words, "range") ? PIECE_RANGE
                                         : PIECE_PRINT;
    if (!is_define) {
        if (piece.type == PIECE_PRINT ? parse_pipeline(&piece, parser, words) < 0
                                      : parse_block(&piece, parser, words, depth) < 0)
            return -1;
        VEC_PUSH(parser->arena, out, piece);
    }
    if (piece.type != PIECE_PRINT || piece.is_whole_block || is_define || is_block)
        parser->tree->is_shared[piece.line] = true;
    return 0;
}

/* Reads up to an "else", an "end" or the end of the file, which it leaves in *last. */
static int parse_pieces(piece_vec *out, struct action *last, struct parser *parser, int depth)
{
    for (;;) {
        if (next_action(last, parser) < 0)
            return -1;
        struct str text = last->text_before, words = last->words;
        if (text.len)
            VEC_PUSH(parser->arena, out,
                     (struct piece){PIECE_TEXT, text, .line = line_of(parser, text.ptr)});
        if (!last->source.len)
            return 0;
        if (take(&words, "else") || take(&words, "end")) {
            mark_shared(parser, last->source.ptr, last->source.ptr);
            return 0;
        }
        if (!last->is_comment && parse_action(out, parser, *last, depth) < 0)
            return -1;
    }
}

static bool text_ends_line(struct str text, bool follows)
{
    while (text.len && (text.ptr[0] == ' ' || text.ptr[0] == '\t'))
        text = str_from(text, 1);
    return text.len ? text.ptr[0] == '\n' || text.ptr[0] == '\r' : follows;
}

/* Sets ends_line, from the last piece to the first. follows is that of what comes after them. */
static bool mark_line_ends(const piece_vec *pieces, bool follows)
{
    for (size_t i = pieces->count; i-- > 0;) {
        struct piece *piece = &pieces->items[i];
        piece->precedes_break = follows;
        if (piece->type == PIECE_TEXT) {
            follows = text_ends_line(piece->source, follows);
        } else if (piece->type == PIECE_PRINT) {
            follows = !piece->is_whole_block && expr_final_number(piece->expr, "nindent") >= 0;
        } else if (piece->type != PIECE_STATEMENT) {
            /* The body of a range may be followed by itself. */
            bool repeats_cleanly = piece->type != PIECE_RANGE || !piece->body.count ||
                                   text_ends_line(piece->body.items[0].source, false);
            bool in_body = mark_line_ends(&piece->body, follows && repeats_cleanly);
            follows = mark_line_ends(&piece->otherwise, follows) && in_body;
        }
        piece->ends_line = follows;
    }
    return follows;
}

static int parse_file(struct parser *parser)
{
    struct template_tree *tree = parser->tree;
    struct action last;
    *tree = (struct template_tree){.line_starts = tree->line_starts};
    tree->is_shared = ARENA_ARRAY(parser->arena, bool, tree->line_starts.count + 1);
    parser->rest = parser->text->utf8;
    parser->names = parser->top;
    parser->local_keys = (struct intern){parser->arena};
    if (parse_pieces(&tree->pieces, &last, parser, 0) < 0)
        return -1;
    if (last.source.len)
        return refuse(parser, last.source.ptr, "this action belongs to no block",
                      "remove it, or restore its 'if' or 'range'");
    mark_line_ends(&tree->pieces, true);
    return 0;
}

int template_parse(struct template_tree *out, struct arena *arena, const struct text *text,
                   bool values_may_change, struct diags *diags)
{
    struct expr *top = ARENA_NEW(arena, struct expr);
    *top = (struct expr){EXPR_TOP, .is_impure = true};
    struct parser parser = {
        .arena = arena, .text = text, .diags = diags, .tree = out, .assigned = {arena}};
    bind(&parser, STR("$"), &(struct piece){.expr = top}, !values_may_change);
    struct binding dot = *parser.names;
    dot.outer = parser.names;
    dot.name = STR(".");
    parser.top = &dot;
    out->line_starts = text_line_starts(arena, text->utf8);
    if (parse_file(&parser) < 0)
        return -1;
    /* Only now do we know which variables do not keep their first value. */
    return parser.assigned.keys.count ? parse_file(&parser) : 0;
}

const struct expr *template_find_call(const struct template_tree *tree, const char *functions)
{
    VEC_EACH (const struct expr *const, call, &tree->calls)
        if (word_is_among((*call)->parts.items[0]->word, functions))
            return *call;
    return NULL;
}

/* A new map is only new at its top, so a second source could be merged into a part of the first. */
static bool writes_to_own_map(const struct expr *call)
{
    const struct expr *map = call->parts.items[1];
    return map->is_new && !map->fields.len &&
           (call->parts.count <= 3 || expr_calls(call, "set") || expr_calls(map, "deepCopy"));
}

struct str template_changing_function(const struct template_tree *tree)
{
    VEC_EACH (const struct expr *const, call, &tree->calls) {
        struct str function = (*call)->parts.items[0]->word;
        if (word_is_among(function,
                          " set unset merge mergeOverwrite mustMerge mustMergeOverwrite ") &&
            !writes_to_own_map(*call))
            return function;
    }
    return STR("");
}
