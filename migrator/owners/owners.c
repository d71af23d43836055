#include "owners/owners.h"

#include "owners/claims.h"
#include "stage/queries.h"

#include <assert.h>

int owners_pick(struct migration *migration, struct arena *arena, const struct products *products,
                struct diags *diags)
{
    struct arena scratch = {0};
    struct claim_index *index;
    int status = claims_index(&index, &scratch, products, diags);
    VEC_EACH (struct entry, entry, &migration->entries) {
        *entry = (struct entry){.line = entry->line, .product = NO_INDEX};
        if (status == 0)
            status = claims_on(&entry->claims, arena, index, &entry->line.rule, diags);
    }

    struct stage *stage = stage_create(&scratch);
    status = status < 0 ? -1 : stage_put_claims(stage, migration, diags);
    owner_row_vec owners = query_owners(stage);
    VEC_EACH (const struct owner_row, row, &owners) {
        assert(migration->entries.items && row->entry < migration->entries.count);
        struct entry *entry = &migration->entries.items[row->entry];
        entry->owner = row->owner;
        entry->product = row->product;
        entry->claim = str_copy(arena, row->claim);
    }
    status = status < 0 ? -1 : stage_status(stage, diags);
    arena_release(&scratch);
    return status;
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

/* The rules that the commits changed, one commit after the other, as a migration's entries. */
static struct migration changed_rules(struct arena *arena, const struct migration *migration,
                                      const struct history *history)
{
    struct migration changed = {.products = migration->products};
    VEC_EACH (const struct history_commit, commit, &history->changes) {
        VEC_EACH (const struct rule, rule, &commit->rules) {
            struct entry entry = {0};
            /* An old rule may have been invalid, and still had an owner. */
            rule_parse(&entry.line.rule, arena, rule->kind, rule->text, NO_LOCATION,
                       migration->kvs_separator, &(struct diags){arena});
            VEC_PUSH(arena, &changed.entries, entry);
        }
    }
    return changed;
}

static int count_history(struct migration *migration, const struct products *products,
                         const struct history *history, struct diags *diags)
{
    struct arena scratch = {0};
    struct migration changed = changed_rules(&scratch, migration, history);
    int status = owners_pick(&changed, &scratch, products, diags);
    const struct history_commit **last_counted =
        ARENA_ARRAY(&scratch, const struct history_commit *, migration->products.count);
    size_t next = 0;
    migration->history = history->cut ? HISTORY_CUT : HISTORY_WHOLE;
    migration->history_since = history->since;
    migration->releases_are_tags = history->releases_are_tags;
    VEC_EACH (const struct history_commit, release, &history->releases)
        count_commit(&migration->releases, release);
    VEC_EACH (const struct history_commit, commit, &history->changes) {
        count_commit(&migration->file_changes, commit);
        for (size_t end = next + commit->rules.count; next < end && next < changed.entries.count;
             next++) {
            const struct entry *rule = &changed.entries.items[next];
            if (rule->owner != OWNER_PRODUCT || last_counted[rule->product] == commit)
                continue;
            last_counted[rule->product] = commit;
            count_commit(&migration->products.items[rule->product].changes, commit);
        }
    }
    arena_release(&scratch);
    return status;
}

int owners_assign(struct migration *migration, struct arena *arena, const struct products *products,
                  const struct history *history, struct diags *diags)
{
    migration->products_inferred = products->inferred;
    VEC_EACH (const struct product, product, &products->list)
        VEC_PUSH(arena, &migration->products, *product);
    VEC_EACH (const struct claim, claim, &products->claims)
        if (claim->type != CLAIM_MATCH && claim->product != NO_INDEX)
            VEC_PUSH(arena, &migration->products.items[claim->product].key_claims, *claim);
    if (owners_pick(migration, arena, products, diags) < 0)
        return -1;
    return history ? count_history(migration, products, history, diags) : 0;
}
