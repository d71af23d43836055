#include "pattern/property.h"

struct category_alias {
    const char *alias, *name;
};

/* A run is (first code point << 8 | index of its value), and lasts until the next run. */
#include "pattern/unicode/categories.inc"
#include "pattern/unicode/scripts.inc"

#define VALUE_LIMIT 256

static void add_runs(struct symbol_set *set, const uint32_t *runs, size_t count,
                     const bool wanted[VALUE_LIMIT])
{
    for (size_t i = 0; i < count; i++)
        if (wanted[runs[i] % VALUE_LIMIT])
            symbol_set_add(set, runs[i] / VALUE_LIMIT,
                           i + 1 < count ? runs[i + 1] / VALUE_LIMIT - 1 : UTF8_MAX);
    symbol_set_sort(set);
}

/* The next letter in lower case, or -1 at the end. */
static int next_letter(struct str *name)
{
    while (name->len) {
        unsigned char byte = name->ptr[0];
        *name = str_from(*name, 1);
        if (byte != '_' && byte != '-' && byte != ' ')
            return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
    }
    return -1;
}

/* Case, spaces, hyphens and underscores do not count. */
static bool same_name(struct str typed, const char *known)
{
    for (struct str rest = str_of(known);;) {
        int letter = next_letter(&typed);
        if (letter != next_letter(&rest))
            return false;
        if (letter < 0)
            return true;
    }
}

static bool category_is_in(const char *category, struct str group)
{
    if (same_name(group, "LC"))
        return category[0] == 'L' && strchr("ltu", category[1]);
    return same_name(group, category) || same_name(group, (char[]){category[0], '\0'});
}

static struct property find_category(struct symbol_set *set, struct str typed)
{
    struct str name = typed;
    for (size_t i = 0; i < COUNT_OF(category_aliases); i++)
        if (same_name(typed, category_aliases[i].alias))
            name = str_of(category_aliases[i].name);

    /* Go has no folding table for LC. */
    struct property property = {.folds = !same_name(name, "LC"), .quirk = QUIRK_NEW_CLASS_NAME};
    bool wanted[VALUE_LIMIT] = {false};
    for (size_t i = 0; i < COUNT_OF(category_names); i++) {
        wanted[i] = category_is_in(category_names[i], name);
        property.known |= wanted[i];
        if (str_starts(str_of(category_names[i]), typed) && !str_is(typed, "Cn"))
            property.quirk = str_is(typed, "C") ? QUIRK_WIDENED_CLASS : QUIRK_COUNT;
    }
    if (property.known)
        add_runs(set, category_runs, COUNT_OF(category_runs), wanted);
    return property;
}

static struct property find_script(struct symbol_set *set, struct str typed)
{
    /* Value 0 stands for "no script". */
    for (size_t i = 1; i < COUNT_OF(script_names); i++) {
        const char *name = script_names[i];
        /* Older Gos take these only as written, and Go 1.26.3 not at all. */
        bool lost = strchr(name, '_') || strcmp(name, "SignWriting") == 0;
        if (lost ? !str_is(typed, name) : !same_name(typed, name))
            continue;
        bool wanted[VALUE_LIMIT] = {false};
        wanted[i] = true;
        add_runs(set, script_runs, COUNT_OF(script_runs), wanted);
        if (lost)
            return (struct property){.known = true, .folds = true, .quirk = QUIRK_LOST_SCRIPT_NAME};
        return (struct property){.known = true,
                                 .folds = true,
                                 .quirk = str_is(typed, name) ? QUIRK_COUNT : QUIRK_NEW_CLASS_NAME};
    }
    return (struct property){.known = false};
}

struct property property_find(struct symbol_set *set, struct str name)
{
    struct property extra = {.known = true,
                             .folds = true,
                             .quirk = str_is(name, "Any") ? QUIRK_COUNT : QUIRK_NEW_CLASS_NAME};
    if (same_name(name, "Any")) {
        symbol_set_add(set, 0, UTF8_MAX);
    } else if (same_name(name, "ASCII")) {
        symbol_set_add(set, 0, 0x7F);
    } else if (same_name(name, "Assigned")) {
        find_category(set, STR("Cn"));
        symbol_set_negate(set);
    } else {
        struct property category = find_category(set, name);
        return category.known ? category : find_script(set, name);
    }
    return extra;
}
