#include "pattern/regexp_class.h"

#include "pattern/fold.h"
#include "pattern/property.h"

/* A class of ASCII characters, as the first and last of each range. */
struct ascii_class {
    const char *name;
    const char *bounds;
    size_t bounds_len;
};

#define BOUNDS(text) text, sizeof(text) - 1

static const struct ascii_class perl_classes[] = {
    {"d", BOUNDS("09")},
    {"s", BOUNDS("\t\n\f\r  ")}, /* no VT, unlike [:space:] */
    {"w", BOUNDS("09AZ__az")},
};

static const struct ascii_class posix_classes[] = {
    {"alnum", BOUNDS("09AZaz")},
    {"alpha", BOUNDS("AZaz")},
    {"ascii", BOUNDS("\0\x7F")},
    {"blank", BOUNDS("\t\t  ")},
    {"cntrl", BOUNDS("\0\x1F\x7F\x7F")},
    {"digit", BOUNDS("09")},
    {"graph", BOUNDS("!~")},
    {"lower", BOUNDS("az")},
    {"print", BOUNDS(" ~")},
    {"punct", BOUNDS("!/:@[`{~")},
    {"space", BOUNDS("\t\r  ")},
    {"upper", BOUNDS("AZ")},
    {"word", BOUNDS("09AZ__az")},
    {"xdigit", BOUNDS("09AFaf")},
};

static bool add_ascii_class(struct symbol_set *set, const struct ascii_class *classes, size_t count,
                            struct str name)
{
    for (const struct ascii_class *row = classes; row < classes + count; row++) {
        if (!str_is(name, row->name))
            continue;
        for (size_t i = 0; i < row->bounds_len; i += 2)
            symbol_set_add(set, (uint32_t)row->bounds[i], (uint32_t)row->bounds[i + 1]);
        return true;
    }
    return false;
}

/* Folding comes first: (?i)\W matches neither 'k' nor the Kelvin sign. */
static void fold_then_negate(struct symbol_set *set, bool fold, bool negate)
{
    if (fold)
        fold_set(set);
    if (negate)
        symbol_set_negate(set);
}

static bool take_caret(struct str *name)
{
    bool caret = str_starts(*name, STR("^"));
    *name = str_from(*name, caret);
    return caret;
}

/* What follows \p or \P: one character, or a name in braces. */
static int parse_property(struct symbol_set *set, struct scanner *scanner, size_t start, bool fold,
                          bool negate)
{
    struct str name = {0};
    if (scan_take(scanner, "{")) {
        size_t len = str_find_byte(scanner->rest, '}');
        if (len == STR_NOT_FOUND)
            return scan_fail(scanner, start, "'\\p{' has no closing '}'");
        name = str_slice(scanner->rest, 0, len);
        scan_skip(scanner, len + 1);
    } else if (scanner->rest.len) {
        utf8_next(&scanner->rest);
        name = scan_since(scanner, start + 2);
    }
    negate ^= take_caret(&name);
    struct property property = property_find(set, name);
    if (!property.known)
        return scan_fail(scanner, start, "'%.*s' names no Unicode category or script that Go knows",
                         STR_ARG(scan_since(scanner, start)));
    if (property.quirk != QUIRK_COUNT)
        scan_quirk(scanner, property.quirk, scan_since(scanner, start));
    fold_then_negate(set, fold && property.folds, negate);
    return 0;
}

bool regexp_at_class_escape(const struct scanner *scanner)
{
    int letter = scan_peek(scanner, 1);
    return scan_peek(scanner, 0) == '\\' && letter > 0 && strchr("dDsSwWpP", letter);
}

int regexp_class_escape(struct symbol_set *set, struct scanner *scanner, bool fold)
{
    size_t start = scan_off(scanner);
    int letter = scan_peek(scanner, 1);
    char lower = (char)(letter | 0x20);
    scan_skip(scanner, 2);
    if (lower == 'p')
        return parse_property(set, scanner, start, fold, letter != lower);
    add_ascii_class(set, perl_classes, COUNT_OF(perl_classes), (struct str){&lower, 1});
    fold_then_negate(set, fold, letter != lower);
    return 0;
}

/* As in Go, "[:" opens a named class if ":]" follows anywhere, even after the class has ended. */
static bool at_posix_class(const struct scanner *scanner)
{
    return str_starts(scanner->rest, STR("[:")) &&
           str_contains(str_from(scanner->rest, 2), STR(":]"));
}

static int parse_posix_class(struct symbol_set *set, struct scanner *scanner, bool fold)
{
    size_t start = scan_off(scanner);
    scan_skip(scanner, 2);
    struct str name = str_slice(scanner->rest, 0, str_find(scanner->rest, STR(":]")));
    scan_skip(scanner, name.len + 2);
    bool negate = take_caret(&name);
    if (!add_ascii_class(set, posix_classes, COUNT_OF(posix_classes), name))
        return scan_fail(scanner, start, "'%.*s' is not a POSIX class",
                         STR_ARG(scan_since(scanner, start)));
    fold_then_negate(set, fold, negate);
    return 0;
}

static int parse_member(uint32_t *symbol, struct scanner *scanner)
{
    if (scan_peek(scanner, 0) == '\\')
        return regexp_escape(symbol, scanner);
    *symbol = utf8_next(&scanner->rest);
    return 0;
}

static int parse_range(struct symbol_set *set, struct scanner *scanner, bool fold)
{
    size_t start = scan_off(scanner);
    uint32_t first, last;
    if (parse_member(&first, scanner))
        return -1;
    last = first;
    if (scanner->rest.len >= 2 && scan_peek(scanner, 1) != ']' && scan_take(scanner, "-") &&
        parse_member(&last, scanner))
        return -1;
    if (last < first)
        return scan_fail(scanner, start, "the range '%.*s' runs backwards",
                         STR_ARG(scan_since(scanner, start)));
    symbol_set_add(set, first, last);
    fold_then_negate(set, fold, false);
    return 0;
}

static int parse_item(struct symbol_set *item, struct scanner *scanner, bool fold)
{
    if (at_posix_class(scanner))
        return parse_posix_class(item, scanner, fold);
    if (regexp_at_class_escape(scanner))
        return regexp_class_escape(item, scanner, fold);
    return parse_range(item, scanner, fold);
}

int regexp_bracket_class(struct symbol_set *set, struct scanner *scanner, bool fold)
{
    size_t start = scan_off(scanner), sorted_count = 0;
    scan_skip(scanner, 1);
    bool negate = scan_take(scanner, "^");
    struct symbol_set item = {set->arena};
    do { /* so a ']' that comes first is a member */
        if (!scanner->rest.len)
            return scan_fail(scanner, start, "'[' has no closing ']'");
        item.ranges.count = 0;
        if (parse_item(&item, scanner, fold))
            return -1;
        symbol_set_sort(&item);
        symbol_set_add_all(set, &item);
        if (set->ranges.count > 2 * sorted_count + 64) { /* or [\pL\pL...] would fill memory */
            symbol_set_sort(set);
            sorted_count = set->ranges.count;
        }
    } while (!scan_take(scanner, "]"));
    fold_then_negate(set, false, negate);
    return 0;
}
