#include "rules/configmap.h"

#include "rules/layer.h"

#define LOWER_CASE_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

enum { MAX_LABEL_LEN = 63, MAX_NAME_LEN = 253 };

struct str configmap_id(struct arena *arena, const struct configmap *configmap)
{
    return layer_id(arena, configmap->ns, configmap->name);
}

/* Is it made of letters, with any of the joiners between its ends? */
static bool is_word(struct str word, const char *letters, const char *joiners)
{
    for (size_t i = 0; i < word.len; i++) {
        bool inside = i > 0 && i + 1 < word.len;
        if (!word.ptr[i] ||
            !(strchr(letters, word.ptr[i]) || (inside && strchr(joiners, word.ptr[i]))))
            return false;
    }
    return word.len > 0;
}

bool is_namespace_name(struct str name)
{
    return name.len <= MAX_LABEL_LEN && is_word(name, LOWER_CASE_AND_DIGITS, "-");
}

bool is_object_name(struct str name)
{
    for (struct str rest = name, part; str_next(&part, &rest, '.');)
        if (!is_word(part, LOWER_CASE_AND_DIGITS, "-"))
            return false;
    return name.len > 0 && name.len <= MAX_NAME_LEN && !str_ends(name, STR("."));
}

bool is_label_value(struct str value)
{
    return !value.len ||
           (value.len <= MAX_LABEL_LEN &&
            is_word(value, LOWER_CASE_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "-_."));
}
