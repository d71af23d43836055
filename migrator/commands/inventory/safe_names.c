#include "commands/inventory/safe_names.h"

#include "plan/plan.h"

static bool is_asked_after(struct arena *arena, const struct migration *migration, struct str stem)
{
    return str_compare(str_printf(arena, "%.*s-rules", STR_ARG(stem)), migration->baseline_name) >
           0;
}

/* "sync-auth", which makes sync-auth-rules. Empty if the product has no use for one. */
static struct str safe_stem(struct arena *arena, const struct migration *migration,
                            const struct product *product)
{
    if (product->stem.len || !str_eq(product->ns, migration->baseline_ns) ||
        migration->baseline_weight > 0 || is_asked_after(arena, migration, product->name))
        return STR("");
    struct str stem = str_printf(arena, "sync-%.*s", STR_ARG(product->name));
    if (!is_asked_after(arena, migration, stem))
        stem = str_printf(arena, "%.*s-%.*s", STR_ARG(migration->baseline_name),
                          STR_ARG(product->name));
    VEC_EACH (const struct product, other, &migration->products)
        if (str_eq(other->ns, product->ns) && str_eq(product_stem(other), stem))
            return STR("");
    return is_object_name(str_printf(arena, "%s-override", stem.ptr)) ? stem : STR("");
}

/* Under whatever name a site deploys it, and whether or not it is accepted there. */
static bool is_deployed(struct arena *arena, const struct other_layers *others, struct str ns,
                        struct str stem)
{
    const dump_vec *lists[] = {&others->sites, &others->loose};
    struct str rules = str_printf(arena, "%.*s/%.*s-rules", STR_ARG(ns), STR_ARG(stem));
    struct str override = str_printf(arena, "%.*s/%.*s-override", STR_ARG(ns), STR_ARG(stem));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (const struct dump, dump, lists[i])
            if (other_layers_predecessor(others, arena, dump, rules) ||
                other_layers_predecessor(others, arena, dump, override))
                return true;
    return ruleset_find(&others->set, rules) || ruleset_find(&others->set, override);
}

void safe_names_recall(struct migration *migration, struct arena *arena,
                       const struct other_layers *others, const struct migration *earlier)
{
    VEC_EACH (struct product, product, &migration->products) {
        struct str safe = safe_stem(arena, migration, product);
        if (!safe.len)
            continue;
        for (size_t i = 0; earlier && i < earlier->products.count; i++) {
            const struct product *before = &earlier->products.items[i];
            if (str_eq(before->name, product->name) && str_eq(before->ns, product->ns) &&
                before->configmaps.count)
                product->stem = product_stem(before);
        }
        if (is_deployed(arena, others, product->ns, safe))
            product->stem = safe;
        else if (is_deployed(arena, others, product->ns, product->name))
            product->stem = product->name;
    }
}

static size_t count_moved(const struct plan_trial *trial, const struct product *product)
{
    size_t count = 0;
    VEC_EACH (const size_t, entry, &product->entries)
        count += trial->entries[*entry].moved;
    return count;
}

void safe_names_choose(struct migration *migration, struct arena *arena,
                       const struct plan_options *options)
{
    struct migration renamed = *migration;
    bool has_choice = false;
    renamed.products.items = arena_copy(arena, renamed.products.items, renamed.products.count,
                                        sizeof *renamed.products.items);
    VEC_EACH (struct product, product, &renamed.products) {
        struct str safe = safe_stem(arena, migration, product);
        has_choice |= safe.len > 0;
        product->stem = safe.len ? safe : product->stem;
    }
    if (!has_choice)
        return;
    struct plan_trial before = plan_try(arena, migration, options, options->max_guards);
    struct plan_trial after = plan_try(arena, &renamed, options, options->max_guards);
    for (size_t i = 0; i < migration->products.count; i++) {
        struct product *product = &migration->products.items[i];
        if (count_moved(&after, product) > count_moved(&before, product))
            product->stem = renamed.products.items[i].stem;
    }
}
