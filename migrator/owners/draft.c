/* Products as the text of a products.yaml. */
#include "base/escape.h"
#include "input/node.h"
#include "owners/products.h"

#include <ctype.h>

/* Plain where that is safe in a flow list too: a name may read as a number, or as "on" does. */
static const char *yaml_text(struct arena *arena, struct str text)
{
    bool truth, plain = scalar_type(text, &truth) == NODE_STRING && !str_starts(text, STR("-"));
    for (size_t i = 0; i < text.len; i++)
        plain &= isalnum((unsigned char)text.ptr[i]) ||
                 str_find_byte(STR("-./_"), text.ptr[i]) != STR_NOT_FOUND;
    return plain ? str_copy(arena, text).ptr : escaped(arena, escape_quoted, text);
}

/* Short claims share a line, and long ones get one each. */
static void add_claims(struct buf *out, const str_vec texts[CLAIM_TYPE_COUNT], int indent)
{
    static const struct {
        enum claim_type type;
        const char *member;
    } members[] = {{CLAIM_GROUP, "groups"},
                   {CLAIM_NAMESPACE, "namespaces"},
                   {CLAIM_PREFIX, "prefixes"},
                   {CLAIM_MATCH, "match"}};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const str_vec *list = &texts[members[i].type];
        if (!list->count)
            continue;
        buf_printf(out, "%*s%s:", indent, "", members[i].member);
        if (members[i].type == CLAIM_GROUP || members[i].type == CLAIM_NAMESPACE)
            buf_printf(out, " [%s]", str_join(out->arena, list, ", ").ptr);
        else
            VEC_EACH (const struct str, text, list)
                buf_printf(out, "\n%*s- %s", indent + 2, "", text->ptr);
        buf_putc(out, '\n');
    }
}

struct str products_draft(struct arena *arena, const struct products *products)
{
    size_t platform = products->list.count, platform_claims = 0;
    str_vec *texts = ARENA_ARRAY(arena, str_vec, (platform + 1) * CLAIM_TYPE_COUNT);
    VEC_EACH (const struct claim, claim, &products->claims) {
        size_t owner = claim->product == NO_INDEX ? platform : claim->product;
        platform_claims += owner == platform;
        VEC_PUSH(arena, &texts[owner * CLAIM_TYPE_COUNT + claim->type],
                 str_of(yaml_text(arena, claim->text)));
    }
    struct buf out = {arena};
    buf_printf(&out,
               "# Who owns which rule of the baseline. What nobody claims stays in it.\n"
               "# All of this was guessed, from headings, keys, conditions and commits: check it.\n"
               "# The strongest claim wins: match, then prefixes, then groups, then namespaces.\n"
               "version: %d\nproducts:%s\n",
               PRODUCTS_VERSION, products->list.count ? "" : " {}");
    for (size_t i = 0; i < products->list.count; i++) {
        const struct product *product = &products->list.items[i];
        buf_printf(&out, "  %s:\n    namespace: %s\n", yaml_text(arena, product->name),
                   yaml_text(arena, product->ns));
        add_claims(&out, &texts[i * CLAIM_TYPE_COUNT], 4);
    }
    buf_printf(
        &out,
        "# What must stay in the baseline, although a product's claim covers it.\nplatform:\n%s",
        platform_claims ? "" : "  prefixes: []\n");
    add_claims(&out, &texts[platform * CLAIM_TYPE_COUNT], 2);
    return buf_str(&out);
}
