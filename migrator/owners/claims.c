#include "owners/claims.h"

#include "base/intern.h"
#include "owners/shape.h"

#include <ctype.h>
#include <limits.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

typedef VEC(const struct claim *) claim_ref_vec;

/* The claims of one type by their text; a match by some text that all its matches hold. */
struct claim_table {
    struct intern texts;
    VEC(claim_ref_vec) claims;  /* by the text's number */
    index_vec lens;             /* of the texts, without repeats */
    bool starts[UCHAR_MAX + 1]; /* the first bytes of the texts */
};

struct claim_index {
    const struct products *products;
    struct claim_table tables[CLAIM_TYPE_COUNT];
    pcre2_code **codes; /* by claim; NULL unless it is a match */
    pcre2_match_data *match_data;
};

static void release_index(void *handle)
{
    struct claim_index *index = handle;
    for (size_t i = 0; i < index->products->claims.count; i++)
        pcre2_code_free(index->codes[i]);
    pcre2_match_data_free(index->match_data);
}

static struct str pcre2_message(struct arena *arena, int code)
{
    PCRE2_UCHAR text[256] = {0};
    pcre2_get_error_message(code, text, sizeof text);
    return str_copy(arena, str_of((const char *)text));
}

/* The longest run of plain characters before the regexp's first group, class or count. Empty is
 * always a right answer, and the only safe one where there are alternatives or options. */
static struct str required_text(struct arena *arena, struct str regexp)
{
    struct buf run = {arena};
    struct str longest = STR("");
    if (str_contains(regexp, STR("|")) || str_contains(regexp, STR("(?")) ||
        str_contains(regexp, STR("(*")) || str_contains(regexp, STR("\\Q")) ||
        str_contains(regexp, STR("\\E")))
        return longest;
    for (size_t i = 0; i <= regexp.len; i++) {
        unsigned char byte = regexp.ptr[i];
        if (byte == '\\' && ispunct((unsigned char)regexp.ptr[i + 1])) {
            buf_putc(&run, regexp.ptr[++i]);
        } else if (byte < 0x80 && !strchr("\\^$.[(*+?{", byte)) {
            buf_putc(&run, (char)byte);
        } else {
            run.len -= run.len && byte && strchr("*?{", byte);
            if (run.len > longest.len)
                longest = str_copy(arena, buf_str(&run));
            run.len = 0;
            if (strchr("\\[({", byte))
                break;
        }
    }
    return longest;
}

static int compile(pcre2_code **out, struct arena *arena, const struct claim *claim,
                   struct diags *diags)
{
    int error;
    PCRE2_SIZE off;
    *out =
        pcre2_compile((PCRE2_SPTR)claim->text.ptr, claim->text.len, PCRE2_UTF, &error, &off, NULL);
    if (*out)
        return 0;
    diag_error(diags, claim->loc, "invalid-claim", "'%s' is no valid regexp: %s", claim->text.ptr,
               pcre2_message(arena, error).ptr);
    return diag_fix(diags, "write it in PCRE2's syntax, inside single quotes");
}

static void add_claim(struct claim_table *table, struct str text, const struct claim *claim)
{
    struct arena *arena = table->texts.arena;
    bool added;
    size_t number = intern_add(&table->texts, text, &added);
    if (added)
        VEC_PUSH(arena, &table->claims, (claim_ref_vec){0});
    VEC_PUSH(arena, &table->claims.items[number], claim);
    if (text.len)
        table->starts[(unsigned char)text.ptr[0]] = true;

    VEC_PUSH(arena, &table->lens, text.len);
}

int claims_index(struct claim_index **out, struct arena *arena, const struct products *products,
                 struct diags *diags)
{
    struct claim_index *index = *out = ARENA_NEW(arena, struct claim_index);
    index->products = products;
    index->codes = ARENA_ARRAY(arena, pcre2_code *, products->claims.count);
    index->match_data = pcre2_match_data_create(1, NULL);
    if (!index->match_data)
        out_of_memory();
    arena_defer(arena, release_index, index);
    for (enum claim_type type = 0; type < CLAIM_TYPE_COUNT; type++)
        index->tables[type].texts.arena = arena;

    int status = 0;
    for (size_t i = 0; i < products->claims.count; i++) {
        const struct claim *claim = &products->claims.items[i];
        bool is_match = claim->type == CLAIM_MATCH;
        if (is_match && compile(&index->codes[i], arena, claim, diags) < 0)
            status = -1;
        add_claim(&index->tables[claim->type],
                  is_match ? required_text(arena, claim->text) : claim->text, claim);
    }
    for (enum claim_type type = 0; type < CLAIM_TYPE_COUNT; type++)
        index_vec_sort_unique(&index->tables[type].lens);
    return status;
}

static claim_ref_vec look_up(const struct claim_table *table, struct str text)
{
    if (text.len && !table->starts[(unsigned char)text.ptr[0]])
        return (claim_ref_vec){0};
    size_t number = intern_find(&table->texts, text);
    return number == INTERN_ABSENT ? (claim_ref_vec){0} : table->claims.items[number];
}

static void add_claims(claim_ref_vec *found, struct arena *arena, claim_ref_vec claims)
{
    VEC_EACH (const struct claim *const, claim, &claims)
        VEC_PUSH(arena, found, *claim);
}

static int try_matches(claim_ref_vec *found, struct arena *arena, const struct claim_index *index,
                       claim_ref_vec candidates, const struct rule *rule, struct diags *diags)
{
    for (size_t i = 0; i < candidates.count; i++) {
        const struct claim *claim = candidates.items[i];
        int result =
            pcre2_match(index->codes[claim - index->products->claims.items],
                        (PCRE2_SPTR)rule->text.ptr, rule->text.len, 0, 0, index->match_data, NULL);
        if (result >= 0) {
            VEC_PUSH(arena, found, claim);
        } else if (result != PCRE2_ERROR_NOMATCH) {
            diag_error(diags, claim->loc, "invalid-claim", "'%s' cannot be tried on '%.*s': %s",
                       claim->text.ptr, STR_ARG(rule->text), pcre2_message(arena, result).ptr);
            return diag_fix(diags, "write a simpler regexp");
        }
    }
    return 0;
}

static int find_matches(claim_ref_vec *found, struct arena *arena, const struct claim_index *index,
                        const struct rule *rule, struct diags *diags)
{
    const struct claim_table *table = &index->tables[CLAIM_MATCH];
    VEC_EACH (const size_t, len, &table->lens) {
        for (size_t off = 0; off + *len <= rule->text.len && (*len || !off); off++) {
            claim_ref_vec candidates = look_up(table, str_slice(rule->text, off, off + *len));
            if (try_matches(found, arena, index, candidates, rule, diags) < 0)
                return -1;
        }
    }
    return 0;
}

static void find_prefix(claim_ref_vec *found, struct arena *arena, const struct claim_table *table,
                        struct str key)
{
    VEC_EACH (const size_t, len, &table->lens)
        if (*len <= key.len)
            add_claims(found, arena, look_up(table, str_slice(key, 0, *len)));
}

static void find_group(claim_ref_vec *found, struct arena *arena, const struct claim_table *table,
                       const struct shape *shape)
{
    const struct str names[] = {shape->group, shape->crd_name};
    for (size_t i = 0; i < table->lens.count; i++) {
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            size_t off = names[n].len - table->lens.items[i];
            if (table->lens.items[i] <= names[n].len &&
                (!off || names[n].ptr[off - 1] == '.' || names[n].ptr[off - 1] == SHAPE_GAP))
                add_claims(found, arena, look_up(table, str_from(names[n], off)));
        }
    }
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE(*(const struct claim *const *)a, *(const struct claim *const *)b);
}

int claims_on(claim_vec *out, struct arena *arena, const struct claim_index *index,
              const struct rule *rule, struct diags *diags)
{
    struct arena scratch = {0};
    struct shape shape = shape_of(&scratch, rule);
    claim_ref_vec found = {0};
    int status = find_matches(&found, &scratch, index, rule, diags);
    find_prefix(&found, &scratch, &index->tables[CLAIM_PREFIX], shape.key);
    find_group(&found, &scratch, &index->tables[CLAIM_GROUP], &shape);
    add_claims(&found, &scratch, look_up(&index->tables[CLAIM_NAMESPACE], shape.ns));
    VEC_SORT(&found, compare_places);
    *out = (claim_vec){0};
    for (size_t i = 0; i < found.count; i++)
        if (!i || found.items[i] != found.items[i - 1])
            VEC_PUSH(arena, out, *found.items[i]);
    arena_release(&scratch);
    return status;
}
