/* Every class is spelt out as ranges, so none of PCRE2's tables or flags has a say, and
 * pcre2_dfa_match() never backtracks. A bad byte travels as a surrogate, which no key can hold. */
#include "reference/pcre_matcher.h"

#include "base/intern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define SURROGATE_FIRST 0xD800U
#define SURROGATE_LAST 0xDFFFU
#define BAD_BYTE_ESCAPE "\\x{d800}"
#define BAD_BYTE_UTF8 "\xED\xA0\x80"

/* More than PCRE2 can compile. A rule full of \pL would be spelt out in hundreds of MB. */
#define MAX_TEXT_LEN ((size_t)1 << 20)

struct pcre_matcher {
    struct arena *arena;
    struct intern addresses;
    VEC(pcre2_code *) codes; /* by number in addresses; NULL for one that is too large */
    pcre2_compile_context *context;
    pcre2_match_data *match_data;
    struct buf text;
    int workspace[4096];
};

static void write_range(struct buf *out, uint32_t first, uint32_t last)
{
    if (first <= last)
        buf_printf(out, "\\x{%x}-\\x{%x}", first, last);
}

static bool is_plain_letter(struct symbol_range range)
{
    return range.first == range.last && range.first >= 'a' && range.first <= 'z';
}

static void write_class(struct buf *out, const struct pattern *node)
{
    if (node->range_count == 1 && is_plain_letter(node->ranges[0])) {
        buf_putc(out, (char)node->ranges[0].first);
        return;
    }
    size_t start = out->len;
    buf_putc(out, '[');
    for (size_t i = 0; i < node->range_count; i++) {
        uint32_t first = node->ranges[i].first, last = node->ranges[i].last;
        write_range(out, first, last < SURROGATE_FIRST ? last : SURROGATE_FIRST - 1);
        write_range(out, first > SURROGATE_LAST ? first : SURROGATE_LAST + 1,
                    last < UTF8_MAX ? last : UTF8_MAX);
        if (last == UTF8_BAD_BYTE)
            buf_puts(out, BAD_BYTE_ESCAPE);
    }
    if (out->len > start + 1) {
        buf_putc(out, ']');
    } else {
        out->len = start;
        buf_puts(out, "(?!)");
    }
}

static void write_node(struct buf *out, const struct pattern *node)
{
    static const char *const assertions[] = {
        [ASSERT_BEGIN_TEXT] = "\\A",         [ASSERT_END_TEXT] = "\\z",
        [ASSERT_BEGIN_LINE] = "(?<![^\\n])", [ASSERT_END_LINE] = "(?![^\\n])",
        [ASSERT_WORD_BOUNDARY] = "\\b",      [ASSERT_NO_WORD_BOUNDARY] = "\\B",
    };
    if (node->op == PATTERN_CLASS) {
        write_class(out, node);
        return;
    }
    if (node->op == PATTERN_ASSERT) {
        buf_puts(out, assertions[node->assertion]);
        return;
    }
    /* PCRE2 mistakes a group under {0} that starts with \A for an anchor of the whole pattern. */
    if (node->op == PATTERN_REPEAT && node->max == 0)
        return;
    buf_puts(out, "(?:");
    for (size_t i = 0; i < node->child_count && out->len <= MAX_TEXT_LEN; i++) {
        if (i && node->op == PATTERN_ALTERNATE)
            buf_putc(out, '|');
        write_node(out, node->children[i]);
    }
    buf_putc(out, ')');
    if (node->op == PATTERN_REPEAT && node->max == PATTERN_UNBOUNDED)
        buf_printf(out, "{%d,}", node->min);
    else if (node->op == PATTERN_REPEAT)
        buf_printf(out, "{%d,%d}", node->min, node->max);
}

static void release(void *handle)
{
    struct pcre_matcher *matcher = handle;
    VEC_EACH (pcre2_code *, code, &matcher->codes)
        pcre2_code_free(*code);
    pcre2_match_data_free(matcher->match_data);
    pcre2_compile_context_free(matcher->context);
}

struct pcre_matcher *pcre_matcher_create(struct arena *arena)
{
    struct pcre_matcher *matcher = ARENA_NEW(arena, struct pcre_matcher);
    matcher->arena = matcher->addresses.arena = matcher->text.arena = arena;
    matcher->context = pcre2_compile_context_create(NULL);
    matcher->match_data = pcre2_match_data_create(1, NULL);
    if (!matcher->context || !matcher->match_data)
        out_of_memory();
    pcre2_set_compile_extra_options(matcher->context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    arena_defer(arena, release, matcher);
    return matcher;
}

/* Sets *code to NULL for a pattern that is too large. */
static int find_code(pcre2_code **code, struct pcre_matcher *matcher, const struct pattern *pattern)
{
    size_t number = intern_find(&matcher->addresses, INTERN_KEY(&pattern, 1));
    if (number != INTERN_ABSENT) {
        *code = matcher->codes.items[number];
        return 0;
    }
    matcher->text.len = 0;
    write_node(&matcher->text, pattern);
    struct str text = buf_str(&matcher->text);
    int error = PCRE2_ERROR_PATTERN_TOO_LARGE;
    PCRE2_SIZE error_off;
    *code = NULL;
    if (text.len <= MAX_TEXT_LEN)
        *code = pcre2_compile((PCRE2_SPTR)text.ptr, text.len,
                              PCRE2_UTF | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE, &error,
                              &error_off, matcher->context);
    if (!*code && error != PCRE2_ERROR_PATTERN_TOO_LARGE &&
        error != PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP &&
        error != PCRE2_ERROR_PATTERN_TOO_COMPLICATED &&
        error != PCRE2_ERROR_LOOKBEHIND_TOO_COMPLICATED)
        return -1;
    intern_add(&matcher->addresses, INTERN_KEY(&pattern, 1), NULL);
    VEC_PUSH(matcher->arena, &matcher->codes, *code);
    return 0;
}

static struct str write_subject(struct buf *out, struct str key)
{
    out->len = 0;
    for (size_t valid_len; (valid_len = utf8_valid_len(key)) < key.len;) {
        buf_add(out, str_slice(key, 0, valid_len));
        buf_puts(out, BAD_BYTE_UTF8);
        key = str_from(key, valid_len + 1);
    }
    buf_add(out, key);
    return buf_str(out);
}

enum pcre_result pcre_matcher_run(struct pcre_matcher *matcher, const struct pattern *pattern,
                                  struct str key)
{
    pcre2_code *code;
    if (find_code(&code, matcher, pattern))
        return PCRE_FAILED;
    if (!code)
        return PCRE_TOO_LARGE;
    struct str subject = write_subject(&matcher->text, key);
    int status = pcre2_dfa_match(code, (PCRE2_SPTR)subject.ptr, subject.len, 0,
                                 PCRE2_NO_UTF_CHECK | PCRE2_DFA_SHORTEST, matcher->match_data, NULL,
                                 matcher->workspace, COUNT_OF(matcher->workspace));
    switch (status) {
    case PCRE2_ERROR_NOMATCH:
        return PCRE_MISS;
    case PCRE2_ERROR_DFA_WSSIZE:
    case PCRE2_ERROR_MATCHLIMIT:
        return PCRE_TOO_LARGE;
    default:
        return status >= 0 ? PCRE_MATCH : PCRE_FAILED;
    }
}
