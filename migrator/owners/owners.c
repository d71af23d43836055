#include "owners/owners.h"

#include "base/buf.h"
#include "owners/claims.h"

struct assigner {
    struct migration *migration;
    struct arena *arena, *scratch;
    const struct claim_index *index;
    struct diags *diags;
};

static struct str describe(const struct assigner *assigner, const claim_vec *claims)
{
    struct buf text = {assigner->scratch};
    for (size_t i = 0; i < claims->count; i++) {
        const struct claim *claim = claims->items[i];
        if (claims->count > 1)
            buf_printf(&text, "%s%s by ", i ? ", " : "",
                       claim->product == NO_INDEX
                           ? "platform"
                           : assigner->migration->products.items[claim->product].name.ptr);
        buf_printf(&text, "%s %.*s", claim_type_name(claim->type), STR_ARG(claim->text));
    }
    return str_copy(assigner->arena, buf_str(&text));
}

static int assign_entry(struct entry *entry, const struct assigner *assigner)
{
    claim_vec claims;
    if (claims_strongest(&claims, assigner->scratch, assigner->index, &entry->line.rule,
                         assigner->diags) < 0)
        return -1;
    entry->claim = describe(assigner, &claims);
    entry->product = claims.count == 1 ? claims.items[0]->product : NO_INDEX;
    if (claims.count == 1)
        entry->owner = entry->product == NO_INDEX ? OWNER_PLATFORM : OWNER_PRODUCT;
    else
        entry->owner = claims.count ? OWNER_CONTESTED : OWNER_UNOWNED;
    return 0;
}

/* Commits come newest first. */
static void count_commit(struct activity *activity, const struct history_commit *commit)
{
    if (activity->count++)
        return;
    activity->last_at = commit->time;
    activity->last_author = commit->author;
    activity->last_commit = commit->id;
}

/* counted_in[p] is the last commit that product p was given. */
static int count_rules(const struct assigner *assigner, const struct history_commit *commit,
                       const struct history_commit **counted_in)
{
    struct diags unheard = {assigner->scratch};
    VEC_EACH (const struct written_rule, changed, &commit->rules) {
        struct rule rule;
        claim_vec claims;
        /* An old rule may have been invalid, and still had an owner. */
        rule_parse(&rule, assigner->scratch, changed->kind, changed->text, NO_LOCATION,
                   assigner->migration->kvs_separator, &unheard);
        if (claims_strongest(&claims, assigner->scratch, assigner->index, &rule, assigner->diags) <
            0)
            return -1;
        size_t product = claims.count == 1 ? claims.items[0]->product : NO_INDEX;
        if (product == NO_INDEX || counted_in[product] == commit)
            continue;
        counted_in[product] = commit;
        count_commit(&assigner->migration->products.items[product].changes, commit);
    }
    return 0;
}

static int count_history(const struct assigner *assigner, const struct history *history)
{
    struct migration *migration = assigner->migration;
    const struct history_commit **counted_in =
        ARENA_ARRAY(assigner->scratch, const struct history_commit *, migration->products.count);
    migration->history = history->cut ? HISTORY_CUT : HISTORY_WHOLE;
    migration->history_since = history->since;
    migration->releases_are_tags = history->releases_are_tags;
    VEC_EACH (const struct history_commit, release, &history->releases)
        count_commit(&migration->releases, release);
    VEC_EACH (const struct history_commit, commit, &history->changes) {
        count_commit(&migration->file_changes, commit);
        if (count_rules(assigner, commit, counted_in) < 0)
            return -1;
    }
    return 0;
}

int owners_assign(struct migration *migration, struct arena *arena, const struct products *products,
                  const struct history *history, struct diags *diags)
{
    migration->products_inferred = products->inferred;
    VEC_EACH (const struct product, product, &products->list)
        VEC_PUSH(arena, &migration->products, *product);
    VEC_EACH (const struct claim, claim, &products->claims)
        if (claim->type != CLAIM_MATCH && claim->product != NO_INDEX)
            VEC_PUSH(arena, &migration->products.items[claim->product].key_claims,
                     (struct key_claim){claim->type, claim->text});

    struct arena scratch = {0};
    struct claim_index *index;
    int status = claims_index(&index, &scratch, products, diags);
    struct assigner assigner = {.migration = migration,
                                .arena = arena,
                                .scratch = &scratch,
                                .index = index,
                                .diags = diags};
    for (size_t i = 0; i < migration->entries.count && status == 0; i++)
        status = assign_entry(&migration->entries.items[i], &assigner);
    if (status == 0 && history)
        status = count_history(&assigner, history);
    arena_release(&scratch);
    return status;
}
