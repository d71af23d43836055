#include "template/expression.h"

#include "input/caps.h"

#include <ctype.h>

/* Variables that are defined by each other could double a tree's size with each line. */
enum { MAX_RESOLVED_SIZE = 200 };

/* Their results depend on their arguments alone. Sprig has more, which rule lines have no use for.
 */
static const char PURE_FUNCTIONS[] =
    " and or not eq ne lt le gt ge len index slice print printf println default empty coalesce all"
    " any ternary required quote squote upper lower title untitle trim trimAll trimPrefix"
    " trimSuffix trunc substr replace repeat nospace cat contains hasPrefix hasSuffix kebabcase"
    " snakecase camelcase toString toStrings toJson toYaml int int64 float64 atoi add add1 sub mul"
    " div mod min max list first last rest initial append prepend concat reverse uniq without has"
    " compact join split splitList sortAlpha dict get hasKey dig pluck pick omit kindIs kindOf"
    " typeIs regexMatch regexFind regexReplaceAll regexReplaceAllLiteral regexQuoteMeta semver"
    " semverCompare b64enc b64dec sha1sum sha256sum base dir clean indent nindent ";

struct parser {
    struct arena *arena;
    const struct binding *names;
    struct str rest;
};

size_t template_name_len(struct str text)
{
    size_t len = 0;
    while (len < text.len && (isalnum((unsigned char)text.ptr[len]) || text.ptr[len] == '_' ||
                              (unsigned char)text.ptr[len] >= 0x80))
        len++;
    return len;
}

size_t template_quoted_len(struct str text)
{
    if (!text.len || !text.ptr[0] || !strchr("\"'`", text.ptr[0]))
        return 0;
    size_t off = 1;
    while (off < text.len && text.ptr[off] != text.ptr[0])
        off += text.ptr[off] == '\\' && text.ptr[0] != '`' ? 2 : 1;
    return off < text.len ? off + 1 : text.len;
}

struct str template_trim_left(struct str text)
{
    while (text.len && text.ptr[0] && strchr(" \t\r\n", text.ptr[0]))
        text = str_from(text, 1);
    return text;
}

static struct str take(struct parser *parser, size_t len)
{
    struct str taken = str_slice(parser->rest, 0, len);
    parser->rest = str_from(parser->rest, len);
    return taken;
}

static char peek(struct parser *parser)
{
    parser->rest = template_trim_left(parser->rest);
    return parser->rest.len ? parser->rest.ptr[0] : (char)0;
}

static struct expr *create(struct parser *parser, struct expr expr)
{
    expr.size++;
    return arena_copy(parser->arena, &expr, 1, sizeof expr);
}

static void add_part(struct parser *parser, struct expr *whole, struct expr *part)
{
    VEC_PUSH(parser->arena, &whole->parts, part);
    whole->size += part->size;
    whole->is_local |= part->is_local;
    whole->is_impure |= part->is_impure;
}

/* Adds the fields that come next to base, which may be shared and so is copied. */
static struct expr *take_fields(struct parser *parser, const struct expr *base, bool in_parentheses)
{
    size_t len = 0;
    while (str_starts(str_from(parser->rest, len), STR(".")) &&
           template_name_len(str_from(parser->rest, len + 1)))
        len += 1 + template_name_len(str_from(parser->rest, len + 1));
    struct expr *expr = create(parser, *base);
    if (len && (in_parentheses || (base->type != EXPR_TOP && base->type != EXPR_LOCAL))) {
        struct expr *part = expr;
        expr = create(parser, (struct expr){EXPR_CHAIN});
        add_part(parser, expr, part);
    }
    struct str more = take(parser, len);
    expr->fields = str_printf(parser->arena, "%.*s%.*s", STR_ARG(expr->fields), STR_ARG(more));
    if (expr->type == EXPR_TOP) /* AsMap is a method, which gives all the values */
        expr->is_impure = !str_starts(expr->fields, STR(".Values.")) ||
                          str_starts(expr->fields, STR(".Values.AsMap"));
    return expr;
}

static struct expr *take_name(struct parser *parser, struct str name)
{
    const struct binding *bound = parser->names;
    while (bound && !str_eq(bound->name, name))
        bound = bound->outer;
    if (!bound)
        return NULL;
    const struct expr *value = bound->value;
    if (value && !value->is_local && !value->is_new && value->size <= MAX_RESOLVED_SIZE)
        return take_fields(parser, value, false);
    struct expr local = {EXPR_LOCAL, name, .is_local = true, .is_impure = true,
                         .is_new = bound->is_new};
    return take_fields(parser, &local, false);
}

static struct expr *take_word(struct parser *parser)
{
    struct str word = take(parser, template_name_len(parser->rest));
    if (word_is_among(word, " true false nil "))
        return create(parser, (struct expr){EXPR_LITERAL, word});
    struct expr function = {
        EXPR_FUNCTION, word, .is_impure = !word_is_among(word, PURE_FUNCTIONS),
        .is_local = str_starts(word, STR("rand")) || word_is_among(word, " now uuidv4 shuffle "),
        .is_new = word_is_among(word, " dict pick omit deepCopy mustDeepCopy fromYaml fromJson ")};
    return word.len ? take_fields(parser, &function, false) : NULL;
}

static struct expr *parse_pipeline(struct parser *parser, int depth);

static struct expr *parse_operand(struct parser *parser, int depth)
{
    char first = peek(parser);
    struct str after = str_from(parser->rest, 1);
    size_t len = template_quoted_len(parser->rest);
    if (isdigit((unsigned char)first) || first == '-' || first == '+' ||
        (first == '.' && after.len && isdigit((unsigned char)after.ptr[0])))
        while (len < parser->rest.len && !strchr(" \t\r\n|()", parser->rest.ptr[len]))
            len++;
    if (len)
        return create(parser, (struct expr){EXPR_LITERAL, take(parser, len)});
    if (first == '$')
        return take_name(parser, take(parser, 1 + template_name_len(after)));
    if (first == '.') {
        take(parser, template_name_len(after) ? 0 : 1);
        return take_name(parser, STR("."));
    }
    if (first != '(')
        return take_word(parser);
    take(parser, 1);
    const struct expr *inner = depth < LIMIT_DEPTH ? parse_pipeline(parser, depth + 1) : NULL;
    if (!inner || peek(parser) != ')')
        return NULL;
    take(parser, 1);
    return take_fields(parser, inner, true);
}

static bool is_all_values(const struct expr *expr)
{
    return expr->type == EXPR_TOP && str_is(expr->fields, ".Values");
}

/* A literal that can stand in a path, as --set and --assume take one. */
static bool is_plain_key(const struct expr *expr)
{
    struct str key = expr_string(expr);
    for (size_t i = 0; i < key.len; i++)
        if (key.ptr[i] != '-' && !template_name_len(str_slice(key, i, i + 1)))
            return false;
    return key.len > 0;
}

/* Two charts have different values as a whole, but may share one that is looked up by its name. */
static bool is_pure_lookup(const struct expr *call)
{
    bool is_pure = word_is_among(call->parts.items[0]->word, " index get hasKey ") &&
                   call->parts.count > 2 && is_all_values(call->parts.items[1]) &&
                   is_plain_key(call->parts.items[2]);
    for (size_t i = 3; i < call->parts.count; i++)
        is_pure &= !call->parts.items[i]->is_impure;
    return is_pure;
}

static struct expr *parse_command(struct parser *parser, int depth)
{
    struct expr *call = create(parser, (struct expr){EXPR_CALL});
    const char *start = parser->rest.ptr;
    while (!strchr("|)", peek(parser))) {
        /* After its name, "template" takes a whole pipeline. */
        bool takes_rest = call->parts.count == 2 && expr_calls(call, "template") && !depth;
        struct expr *operand =
            takes_rest ? parse_pipeline(parser, depth + 1) : parse_operand(parser, depth);
        if (!operand)
            return NULL;
        add_part(parser, call, operand);
    }
    if (call->parts.count < 2)
        return call->parts.count ? call->parts.items[0] : NULL;
    call->source = str_trim((struct str){start, (size_t)(parser->rest.ptr - start)});
    const struct expr *head = call->parts.items[0];
    call->is_impure &= !is_pure_lookup(call);
    call->is_new = head->is_new || (call->parts.items[1]->is_new &&
                                    word_is_among(head->word, " merge mergeOverwrite set "));
    return call;
}

static struct expr *parse_pipeline(struct parser *parser, int depth)
{
    struct expr *pipe = create(parser, (struct expr){EXPR_PIPE});
    for (;; take(parser, 1)) {
        struct expr *command = parse_command(parser, depth);
        if (!command)
            return NULL;
        add_part(parser, pipe, command);
        pipe->is_new = command->is_new;
        if (peek(parser) != '|')
            return pipe->parts.count > 1 ? pipe : command;
    }
}

struct expr *expr_parse(struct arena *arena, struct str words, const struct binding *names)
{
    struct parser parser = {.arena = arena, .names = names, .rest = words};
    struct expr *expr = parse_pipeline(&parser, 0);
    return template_trim_left(parser.rest).len ? NULL : expr;
}

static void write_expr(struct buf *out, const struct expr *expr, const char *top)
{
    if (expr->type == EXPR_TOP)
        buf_puts(out, *top || expr->fields.len ? top : ".");
    else if (!(str_is(expr->word, ".") && expr->fields.len))
        buf_add(out, expr->word);
    for (size_t i = 0; i < expr->parts.count; i++) {
        const struct expr *part = expr->parts.items[i];
        bool needs_parentheses = expr->type == EXPR_CHAIN || part->type == EXPR_PIPE ||
                                 (part->type == EXPR_CALL && expr->type == EXPR_CALL);
        buf_puts(out, !i ? "" : expr->type == EXPR_PIPE ? " | " : " ");
        buf_puts(out, needs_parentheses ? "(" : "");
        write_expr(out, part, top);
        buf_puts(out, needs_parentheses ? ")" : "");
    }
    buf_add(out, expr->fields);
}

struct str expr_text(struct arena *arena, const struct expr *expr, const char *top)
{
    struct buf text = {arena};
    write_expr(&text, expr, top);
    return buf_str(&text);
}

bool expr_calls(const struct expr *expr, const char *function)
{
    return expr->type == EXPR_CALL && expr->parts.items[0]->type == EXPR_FUNCTION &&
           str_is(expr->parts.items[0]->word, function);
}

bool expr_is_connective(const struct expr *expr)
{
    return expr_calls(expr, "and") || expr_calls(expr, "or") ||
           (expr_calls(expr, "not") && expr->parts.count == 2);
}

/* Gives the fields that lead to it from .Values. */
static bool add_value_fields(struct buf *fields, const struct expr *expr)
{
    if (expr->type == EXPR_TOP && (is_all_values(expr) || !expr->is_impure)) {
        buf_add(fields, str_from(expr->fields, strlen(".Values")));
        return true;
    }
    bool is_index = expr_calls(expr, "index");
    if (!(is_index || expr->type == EXPR_CHAIN) ||
        !add_value_fields(fields, expr->parts.items[is_index]))
        return false;
    for (size_t i = 2; i < expr->parts.count; i++) {
        if (!is_plain_key(expr->parts.items[i]))
            return false;
        buf_printf(fields, ".%.*s", STR_ARG(expr_string(expr->parts.items[i])));
    }
    buf_add(fields, expr->fields);
    return true;
}

bool expr_is_value(struct str *path, struct arena *arena, const struct expr *expr)
{
    struct buf fields = {arena};
    if (expr->is_impure || !add_value_fields(&fields, expr))
        return false;
    *path = str_from(buf_str(&fields), 1);
    return true;
}

int64_t expr_final_number(const struct expr *expr, const char *function)
{
    enum { MAX_NUMBER = 1000 };
    int64_t number;
    if (expr->type == EXPR_PIPE)
        expr = *VEC_LAST(&expr->parts);
    return expr_calls(expr, function) && str_to_int64(&number, expr->parts.items[1]->word) &&
                   number <= MAX_NUMBER
               ? number
               : -1;
}

struct str expr_string(const struct expr *expr)
{
    bool is_string = expr->type == EXPR_LITERAL && expr->word.len > 1 &&
                     (expr->word.ptr[0] == '"' || expr->word.ptr[0] == '`');
    return is_string ? str_slice(expr->word, 1, expr->word.len - 1) : (struct str){0};
}
