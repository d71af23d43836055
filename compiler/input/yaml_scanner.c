#include "input/yaml_scanner.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "input/caps.h"
#include "input/unrendered.h"

#include <yaml.h>

struct yaml_scanner {
    struct stream *stream;
    struct diags *diags;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t fed_off;   /* libyaml has been given the text before this */
    yaml_mark_t mark; /* of stream->ready: the start of the latest token */
    bool starved;     /* the stream failed while libyaml wanted more */
    size_t depth;
    struct buf binary;
};

static int feed(void *context, unsigned char *buffer, size_t size, size_t *len)
{
    struct yaml_scanner *scanner = context;
    struct stream *stream = scanner->stream;
    size_t start = scanner->fed_off - stream->off;
    scanner->starved = !stream_want(stream, start + 1) && stream->state != STREAM_ENDED;
    *len = stream->ready.len - start < size ? stream->ready.len - start : size;
    memcpy(buffer, stream->ready.ptr + start, *len);
    scanner->fed_off += *len;
    return !scanner->starved;
}

static void release(void *context)
{
    struct yaml_scanner *scanner = context;
    yaml_event_delete(&scanner->event);
    yaml_parser_delete(&scanner->parser);
}

struct yaml_scanner *yaml_scanner_create(struct arena *arena, struct stream *stream,
                                         struct diags *diags)
{
    struct yaml_scanner *scanner = ARENA_NEW(arena, struct yaml_scanner);
    *scanner = (struct yaml_scanner){
        .stream = stream, .diags = diags, .fed_off = stream->off, .binary = {arena}};
    if (!yaml_parser_initialize(&scanner->parser))
        out_of_memory();
    arena_defer(arena, release, scanner);
    yaml_parser_set_input(&scanner->parser, feed, scanner);
    /* The stream has taken the byte order mark; libyaml must not skip a second one uncounted. */
    yaml_parser_set_encoding(&scanner->parser, YAML_UTF8_ENCODING);
    return scanner;
}

static struct location locate(const struct yaml_scanner *scanner, yaml_mark_t mark)
{
    return (struct location){.file = scanner->stream->file,
                             .line = (uint32_t)mark.line + 1,
                             .column = (uint32_t)mark.column + 1};
}

/* The text from the latest token's start up to a mark, which libyaml counts in characters. */
static struct str text_before(const struct yaml_scanner *scanner, yaml_mark_t mark)
{
    struct str ready = scanner->stream->ready, rest = ready;
    size_t count = mark.index > scanner->mark.index ? mark.index - scanner->mark.index : 0;
    while (count && rest.len) {
        uint64_t word;
        bool ascii = count >= sizeof word && rest.len >= sizeof word &&
                     (memcpy(&word, rest.ptr, sizeof word), !(word & 0x8080808080808080U));
        if (ascii)
            rest = str_from(rest, sizeof word);
        else
            utf8_next(&rest);
        count -= ascii ? sizeof word : 1;
    }
    return str_slice(ready, 0, ready.len - rest.len);
}

static struct location locate_off(const struct yaml_scanner *scanner, size_t ready_off)
{
    return text_advance(locate(scanner, scanner->mark),
                        str_slice(scanner->stream->ready, 0, ready_off));
}

static int refuse_character(const struct yaml_scanner *scanner)
{
    const yaml_parser_t *parser = &scanner->parser;
    diag_error(scanner->diags, locate_off(scanner, parser->problem_offset - scanner->stream->off),
               "invalid-yaml", "invalid YAML: the control character U+%04X is not allowed",
               (unsigned)parser->problem_value);
    return diag_fix(scanner->diags, "%s",
                    parser->problem_value == 0
                        ? "save the file as UTF-8: this may be UTF-16 without a byte order mark"
                        : "remove it");
}

/* near is the text from the last good token to the end of the line at fault. */
static const char *syntax_cure(const char *problem, struct str near, struct str at)
{
    if (strstr(problem, "tab character") || str_starts(at, STR("\t")))
        return "indent with spaces, not tabs";
    if (str_contains(near, STR(TEXT_BOM)))
        return "remove the byte order mark that joining files left inside this one";
    if (str_contains(near, STR("<<<<<<<")) || str_contains(near, STR("\n=======")))
        return "resolve the merge conflict";
    if (str_contains(near, STR("```")))
        return "remove the Markdown fence";
    if (str_starts(str_trim(near), STR("//")))
        return "remove the comment: JSON has none, and YAML's start with '#'";
    if (str_contains(near, STR("\u00A0")) || str_contains(near, STR("\u3000")) ||
        str_contains(near, STR("\uFF1A")))
        return "a no-break or full-width space or colon stands here: type the ASCII one";
    if (strstr(problem, "escape"))
        return "use a '|' block or single quotes, in which a backslash is plain text";
    if (strstr(problem, "end of stream"))
        return "close the quote, or save the file again if it was cut short";
    return "check the indentation and the quotes here and on the line before";
}

static int refuse_syntax(const struct yaml_scanner *scanner)
{
    const yaml_parser_t *parser = &scanner->parser;
    struct str near = scanner->stream->ready;
    size_t problem_off = text_before(scanner, parser->problem_mark).len;
    struct str rest = str_from(near, problem_off), at = {0};
    text_next_line(&at, &rest);
    near.len = problem_off + at.len;

    size_t action_off = template_action_off(near);
    if (action_off != STR_NOT_FOUND)
        return refuse_template(scanner->diags, locate_off(scanner, action_off));
    struct location loc = locate(scanner, parser->problem_mark);
    if (parser->context)
        diag_error(scanner->diags, loc, "invalid-yaml", "invalid YAML: %s, %s from line %zu",
                   parser->problem, parser->context, parser->context_mark.line + 1);
    else
        diag_error(scanner->diags, loc, "invalid-yaml", "invalid YAML: %s", parser->problem);
    return diag_fix(scanner->diags, "%s", syntax_cure(parser->problem, near, at));
}

static int refuse(const struct yaml_scanner *scanner)
{
    if (scanner->parser.error == YAML_MEMORY_ERROR)
        out_of_memory();
    if (scanner->starved || scanner->stream->binary)
        return stream_check(scanner->stream, locate(scanner, scanner->mark), scanner->diags);
    return scanner->parser.error == YAML_READER_ERROR ? refuse_character(scanner)
                                                      : refuse_syntax(scanner);
}

static enum scalar_style style_of(yaml_scalar_style_t style)
{
    switch (style) {
    case YAML_PLAIN_SCALAR_STYLE:
        return STYLE_PLAIN;
    case YAML_LITERAL_SCALAR_STYLE:
        return STYLE_LITERAL;
    case YAML_FOLDED_SCALAR_STYLE:
        return STYLE_FOLDED;
    default:
        return STYLE_QUOTED;
    }
}

static int decode_binary(struct token *token, struct yaml_scanner *scanner)
{
    struct arena scratch = {0};
    struct buf digits = {&scratch};
    for (struct str rest = token->text, line; text_next_line(&line, &rest);)
        buf_add(&digits, line);
    scanner->binary.len = 0;
    bool decoded = base64_decode(&scanner->binary, buf_str(&digits));
    arena_release(&scratch);
    token->text = buf_str(&scanner->binary);
    if (decoded && utf8_valid(token->text))
        return 0;
    diag_error(scanner->diags, token->loc, "invalid-yaml", "!!binary is not base64 of UTF-8 text");
    return diag_fix(scanner->diags, "write the text itself");
}

static int read_scalar(struct token *token, struct yaml_scanner *scanner)
{
    const yaml_event_t *event = &scanner->event;
    struct str tag = str_of((const char *)event->data.scalar.tag);
    token->type = TOKEN_SCALAR;
    token->anchor = str_of((const char *)event->data.scalar.anchor);
    token->style = style_of(event->data.scalar.style);
    token->text = (struct str){(const char *)event->data.scalar.value, event->data.scalar.length};
    token->source = text_before(scanner, event->end_mark);

    bool bare = !tag.len && token->style == STYLE_PLAIN;
    /* kubectl parses each document by itself, so each may begin with a byte order mark. */
    if (bare && token->loc.column == 1 && str_starts(token->text, STR(TEXT_BOM)))
        token->text = str_from(token->text, strlen(TEXT_BOM));
    token->is_merge_key =
        str_eq(token->text, STR("<<")) && (bare || str_is(tag, "tag:yaml.org,2002:merge"));
    bool typed = bare || str_is(tag, YAML_NULL_TAG) || str_is(tag, YAML_BOOL_TAG) ||
                 str_is(tag, YAML_INT_TAG) || str_is(tag, YAML_FLOAT_TAG);
    token->scalar_type = typed ? scalar_type(token->text, &token->truth) : NODE_STRING;
    return str_is(tag, "tag:yaml.org,2002:binary") ? decode_binary(token, scanner) : 0;
}

/* libyaml takes quadratic time over deep brackets, so the cap is applied before it sees more. */
static int open_level(struct token *token, struct yaml_scanner *scanner, enum token_type type,
                      const yaml_char_t *anchor)
{
    token->type = type;
    token->anchor = str_of((const char *)anchor);
    return ++scanner->depth > LIMIT_DEPTH ? refuse_nesting(scanner->diags, token->loc) : 0;
}

static int next_event(struct yaml_scanner *scanner)
{
    yaml_event_t *event = &scanner->event;
    yaml_event_delete(event);
    if (!yaml_parser_parse(&scanner->parser, event))
        return refuse(scanner);
    if (event->start_mark.index > scanner->mark.index) {
        stream_consume(scanner->stream, text_before(scanner, event->start_mark).len);
        scanner->mark = event->start_mark;
    }
    return 0;
}

int yaml_scan(struct token *token, struct yaml_scanner *scanner)
{
    const yaml_event_t *event = &scanner->event;
    *token = (struct token){TOKEN_END};
    while (next_event(scanner) == 0) {
        token->loc = locate(scanner, event->start_mark);
        token->off = scanner->stream->off;
        switch (event->type) {
        case YAML_SCALAR_EVENT:
            return read_scalar(token, scanner);
        case YAML_ALIAS_EVENT:
            token->type = TOKEN_ALIAS;
            token->anchor = str_of((const char *)event->data.alias.anchor);
            return 0;
        case YAML_SEQUENCE_START_EVENT:
            return open_level(token, scanner, TOKEN_LIST, event->data.sequence_start.anchor);
        case YAML_MAPPING_START_EVENT:
            return open_level(token, scanner, TOKEN_MAP, event->data.mapping_start.anchor);
        case YAML_SEQUENCE_END_EVENT:
        case YAML_MAPPING_END_EVENT:
            token->type = TOKEN_CLOSE;
            scanner->depth--;
            return 0;
        case YAML_STREAM_END_EVENT:
        case YAML_NO_EVENT:
            return 0;
        default:
            break;
        }
    }
    return -1;
}
