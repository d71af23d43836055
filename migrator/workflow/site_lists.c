#include "workflow/site_lists.h"

#include "plan/list_proof.h"

/* A `name:` that puts the product's NAME-rules on that side of the baseline, in its namespace. */
static struct str name_on_side(struct arena *arena, const struct migration *migration,
                               struct str product, bool after)
{
    const char *const starts[] = {"rules", "zz", "aa", "0"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct str name = str_printf(arena, "%s-%.*s", starts[i], STR_ARG(product));
        struct str configmap = str_printf(arena, "%s-rules", name.ptr);
        if ((str_compare(configmap, migration->baseline_name) > 0) == after)
            return name;
    }
    return STR("");
}

/* Empty if no name helps: weights come before names, and a filter works only in its own layer. */
static struct str curing_name(struct arena *arena, const struct migration *migration,
                              const struct chart_list *list, const struct list_escape *escape)
{
    struct str product = migration->products.items[escape->product].name;
    enum kind_role role = kinds[list->kind].role;
    if (migration->baseline_weight > 0 || role == ROLE_FILTER || role == ROLE_SCOPE)
        return STR("");
    if (escape->layer && !escape->layer->weight &&
        (role == ROLE_IGNORE || list->kind == KIND_SYNC_EQUAL))
        return name_on_side(arena, migration, product, true);
    return !escape->layer && role == ROLE_CANDIDATE ? name_on_side(arena, migration, product, false)
                                                    : STR("");
}

static void warn(struct arena *arena, const struct migration *migration,
                 const struct chart_list *list, const struct list_proof *proof, size_t only,
                 struct diags *diags)
{
    str_vec names = {0}, renamings = {0}, incurable = {0}, fixes = {0};
    struct str key = {0};
    VEC_EACH (const struct list_escape, escape, &proof->escapes) {
        if (only != NO_INDEX && escape->product != only)
            continue;
        struct str product = migration->products.items[escape->product].name;
        struct str cure = curing_name(arena, migration, list, escape);
        key = names.count ? key : escape->key;
        VEC_PUSH(arena, &names, product);
        if (cure.len)
            VEC_PUSH(arena, &renamings,
                     str_printf(arena, "'name: %s' for %.*s", cure.ptr, STR_ARG(product)));
        else
            VEC_PUSH(arena, &incurable, product);
    }
    if (!names.count)
        return;
    diag_add(diags, SEVERITY_WARNING, list->loc, "list-bypassed",
             "a line that operators add to %.*s would no longer act as it does today on the keys "
             "of %s",
             STR_ARG(list->name), str_join(arena, &names, ", ").ptr)
        ->witness = str_copy(diags->arena, key);
    if (renamings.count)
        VEC_PUSH(arena, &fixes,
                 str_printf(arena, "in products.yaml, set 'namespace: %.*s' and %s",
                            STR_ARG(migration->baseline_ns),
                            str_join(arena, &renamings, ", ").ptr));
    if (incurable.count)
        VEC_PUSH(arena, &fixes,
                 str_printf(arena,
                            "no name helps %s: claim the lines on those keys for the platform, or "
                            "have operators put such lines in a ConfigMap of a higher weight",
                            str_join(arena, &incurable, ", ").ptr));
    diag_set_fix(diags, "%s", str_join(arena, &fixes, "; ").ptr);
}

static int compare_escapes(const void *a, const void *b)
{
    return COMPARE(((const struct list_escape *)a)->product,
                   ((const struct list_escape *)b)->product);
}

void site_lists_prove(struct migration *migration, struct arena *arena,
                      const struct rollout *rollout, size_t only, uint64_t budget,
                      struct diags *diags)
{
    const struct chart_list *failed = NULL;
    VEC_EACH (const struct chart_list, list, &rollout->chart->lists) {
        if (failed && failed->loc.line == list->loc.line && str_eq(failed->name, list->name))
            continue; /* it feeds several data keys, and one warning will do */
        struct list_proof proof = list_prove(arena, rollout, list, budget, diags);
        failed = proof.result == PROOF_SAME ? NULL : list;
        VEC_SORT(&proof.escapes, compare_escapes);
        str_vec names = {0};
        VEC_EACH (const struct list_escape, escape, &proof.escapes)
            VEC_PUSH(arena, &names, migration->products.items[escape->product].name);
        const char *code = proof.result == PROOF_SAME        ? "covers-list"
                           : proof.result == PROOF_DIFFERENT ? "assumes-list-bypassed"
                                                             : "assumes-list";
        VEC_PUSH(arena, proof.result == PROOF_SAME ? &migration->covered : &migration->assumed,
                 PHRASE(arena, code, TEXT_ARGUMENT("list", list->name),
                        TEXT_ARGUMENT("dataKey", str_of(kinds[list->kind].data_key)),
                        TEXT_ARGUMENT("products", str_join(arena, &names, ", "))));
        warn(arena, migration, list, &proof, only, diags);
        if (proof.result != PROOF_UNDECIDED)
            continue;
        diag_warning(diags, list->loc, "list-undecided",
                     "the plan is proved only for the lines that %.*s has now: the budget ran out",
                     STR_ARG(list->name));
        diag_set_fix(diags, "raise --budget");
    }
}
