/* Turns groups of lines into products: a name, a namespace, and claims that take just those lines.
 */
#include "base/buf.h"
#include "owners/grouping.h"
#include "owners/owners.h"

#include <ctype.h>

struct guess {
    index_vec lines;
    struct str name, ns;
};

struct guesser {
    struct arena *arena, *scratch;
    const struct migration *migration;
    struct clues clues;
    VEC(struct guess) guesses;
    size_t *owners; /* by entry: a product, or NO_INDEX */
};

/* The text that most of these are. Of equals, the first. */
static struct str commonest(struct arena *arena, const str_vec *texts)
{
    struct intern distinct = {arena};
    size_t *counts = ARENA_ARRAY(arena, size_t, texts->count + 1), best = 0;
    VEC_EACH (const struct str, text, texts) {
        size_t number = intern_add(&distinct, *text, NULL);
        if (++counts[number] > counts[best])
            best = number;
    }
    return distinct.keys.count ? distinct.keys.items[best] : STR("");
}

static struct str commonest_clue(const struct guesser *guesser, const struct guess *guess,
                                 enum clue_type type)
{
    str_vec texts = {0};
    VEC_EACH (const size_t, line, &guess->lines) {
        size_t clue = guesser->clues.lines[*line].clues[type];
        if (clue != NO_INDEX && (type != CLUE_HEADING || guesser->clues.heading_recurs[clue]))
            VEC_PUSH(guesser->scratch, &texts, guesser->clues.tables[type].keys.items[clue]);
    }
    return commonest(guesser->scratch, &texts);
}

/* "cluster-api" for "集群管理 cluster api". */
static struct str slug(struct arena *arena, struct str text)
{
    struct buf out = {arena};
    for (size_t i = 0; i < text.len; i++) {
        if (isalnum((unsigned char)text.ptr[i]))
            buf_putc(&out, (char)tolower((unsigned char)text.ptr[i]));
        else if (out.len && out.ptr[out.len - 1] != '-')
            buf_putc(&out, '-');
    }
    out.len -= out.len && out.ptr[out.len - 1] == '-';
    return buf_str(&out);
}

/* A name from the keys with which its heading ends; or else a short heading; or else any of them.
 */
static struct str guess_name(const struct guesser *guesser, const struct guess *guess)
{
    enum { MAX_HEADING_LEN = 20 };
    struct arena *arena = guesser->scratch;
    struct str heading = slug(arena, commonest_clue(guesser, guess, CLUE_HEADING));
    struct str ns = commonest_clue(guesser, guess, CLUE_NAMESPACE);
    if (str_ends(ns, STR("-system")))
        ns.len -= strlen("-system");
    const struct str names[] = {
        first_label(commonest_clue(guesser, guess, CLUE_FAMILY)), ns,
        commonest_clue(guesser, guess, CLUE_STEM),
        slug(arena, first_label(commonest_clue(guesser, guess, CLUE_SWITCH)))};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_product_name(names[i]) &&
            str_ends(name_as_word(arena, heading), name_as_word(arena, names[i])))
            return names[i];
    if (heading.len <= MAX_HEADING_LEN && is_product_name(heading))
        return heading;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_product_name(names[i]))
            return names[i];
    return STR("product");
}

/* Never one that the chart does not know: the product's own, or one of its name, or the baseline's.
 */
static struct str guess_namespace(const struct guesser *guesser, const struct guess *guess,
                                  const struct intern *named_namespaces, const str_vec *namespaces)
{
    size_t number = intern_find(named_namespaces, name_as_word(guesser->scratch, guess->name));
    if (number < namespaces->count)
        return namespaces->items[number];
    struct str own = commonest_clue(guesser, guess, CLUE_NAMESPACE);
    if (own.len && !str_ends(own, STR("-")))
        return own;
    return guesser->migration->baseline_ns.len ? guesser->migration->baseline_ns
                                               : STR(BASELINE_NAMESPACE);
}

/* Where two would share a name, each takes its family's in full, or else a number. */
static void name_products(struct guesser *guesser)
{
    struct arena *scratch = guesser->scratch;
    struct intern wanted = {scratch}, taken = {scratch}, named_namespaces = {scratch};
    size_t *uses = ARENA_ARRAY(scratch, size_t, guesser->guesses.count);
    str_vec namespaces = {0};
    VEC_EACH (const struct str, ns, &guesser->clues.tables[CLUE_NAMESPACE].keys)
        if (intern_add(&named_namespaces, name_as_word(scratch, *ns), NULL) == namespaces.count)
            VEC_PUSH(scratch, &namespaces, *ns);
    VEC_EACH (struct guess, guess, &guesser->guesses) {
        guess->name = guess_name(guesser, guess);
        guess->ns = guess_namespace(guesser, guess, &named_namespaces, &namespaces);
        uses[intern_add(&wanted, guess->name, NULL)]++;
    }
    VEC_EACH (struct guess, guess, &guesser->guesses) {
        enum { MAX_STEM_LEN = 50 };
        struct str family = commonest_clue(guesser, guess, CLUE_FAMILY), stem = guess->name;
        if (uses[intern_find(&wanted, stem)] > 1 && family.len)
            guess->name = family;
        stem = slug(scratch, str_slice(stem, 0, stem.len < MAX_STEM_LEN ? stem.len : MAX_STEM_LEN));
        for (size_t number = 2; intern_find(&taken, guess->name) != INTERN_ABSENT; number++)
            guess->name = str_printf(scratch, "%s-%zu", stem.ptr, number);
        intern_add(&taken, guess->name, NULL);
    }
}

static int compare_guesses(const void *a, const void *b)
{
    return str_compare(((const struct guess *)a)->name, ((const struct guess *)b)->name);
}

static void add_claim(struct products *products, struct arena *arena, enum claim_type type,
                      struct str text, size_t product)
{
    VEC_PUSH(arena, &products->claims,
             (struct claim){.type = type, .text = str_copy(arena, text), .product = product});
}

/* A product claims a family or a namespace if it has most of its lines. */
static void add_wide_claims(struct products *products, const struct guesser *guesser,
                            enum clue_type type, enum claim_type claim_type)
{
    const str_vec *texts = &guesser->clues.tables[type].keys;
    index_vec *owners = ARENA_ARRAY(guesser->scratch, index_vec, texts->count);
    for (size_t i = 0; i < guesser->clues.line_count; i++)
        if (guesser->clues.lines[i].clues[type] != NO_INDEX)
            VEC_PUSH(guesser->scratch, &owners[guesser->clues.lines[i].clues[type]],
                     guesser->owners[i]);
    for (size_t clue = 0; clue < texts->count; clue++) {
        VEC_SORT(&owners[clue], compare_indexes);
        size_t middle = owners[clue].items[owners[clue].count / 2], count = 0;
        VEC_EACH (const size_t, owner, &owners[clue])
            count += *owner == middle;
        if (middle != NO_INDEX && 2 * count > owners[clue].count)
            add_claim(products, guesser->arena, claim_type, texts->items[clue], middle);
    }
}

static struct str exact_match(struct arena *arena, struct str text)
{
    struct buf out = {arena};
    buf_putc(&out, '^');
    for (size_t i = 0; i < text.len; i++) {
        if (str_find_byte(STR("\\^$.|?*+()[]{}"), text.ptr[i]) != STR_NOT_FOUND)
            buf_putc(&out, '\\');
        buf_putc(&out, text.ptr[i]);
    }
    buf_putc(&out, '$');
    return buf_str(&out);
}

/* Claims each line that the claims so far give to another owner than it should have. A prefix may
 * take other lines too, which the next pass then mends; a match takes only its own. */
static void add_narrow_claims(struct products *products, const struct guesser *guesser,
                              struct intern *claimed, bool by_prefix)
{
    struct arena scratch = {0};
    struct migration so_far = {.entries = guesser->migration->entries};
    VEC_UNSHARE(&scratch, &so_far.entries);
    VEC_EACH (const struct product, product, &products->list)
        VEC_PUSH(&scratch, &so_far.products, *product);
    /* owners_assign() asks again, and reports a failure. */
    int status = owners_pick(&so_far, &scratch, products, &(struct diags){&scratch});
    for (size_t i = 0; i < so_far.entries.count && status == 0; i++) {
        const struct entry *entry = &so_far.entries.items[i];
        const struct rule *rule = &entry->line.rule;
        bool is_literal = !rule->pattern && kinds[rule->kind].match != MATCH_KVS, added;
        if ((by_prefix && !is_literal) ||
            (entry->owner != OWNER_CONTESTED && entry->product == guesser->owners[i]))
            continue;
        struct str text = by_prefix ? rule->key : exact_match(&scratch, rule->text);
        intern_add(claimed, text, &added);
        if (added)
            add_claim(products, guesser->arena, by_prefix ? CLAIM_PREFIX : CLAIM_MATCH, text,
                      guesser->owners[i]);
    }
    arena_release(&scratch);
}

void products_infer(struct products *out, struct arena *arena, const struct migration *migration,
                    const struct history *history)
{
    struct arena scratch = {0};
    struct guesser guesser = {.arena = arena,
                              .scratch = &scratch,
                              .migration = migration,
                              .clues = clues_gather(&scratch, migration, history),
                              .owners = ARENA_ARRAY(&scratch, size_t, migration->entries.count)};
    struct grouping grouping = group_lines(&scratch, &guesser.clues);
    index_vec *members = ARENA_ARRAY(&scratch, index_vec, grouping.count);
    for (size_t i = 0; i < migration->entries.count; i++) {
        guesser.owners[i] = NO_INDEX;
        if (grouping.groups[i] != GROUP_NONE && grouping.groups[i] != GROUP_PLATFORM)
            VEC_PUSH(&scratch, &members[grouping.groups[i]], i);
    }
    for (size_t group = 0; group < grouping.count; group++)
        if (members[group].count)
            VEC_PUSH(&scratch, &guesser.guesses, (struct guess){.lines = members[group]});
    name_products(&guesser);
    VEC_SORT(&guesser.guesses, compare_guesses);

    *out = (struct products){.inferred = true};
    VEC_EACH (const struct guess, guess, &guesser.guesses) {
        VEC_EACH (const size_t, line, &guess->lines)
            guesser.owners[*line] = out->list.count;
        VEC_PUSH(arena, &out->list,
                 (struct product){.name = str_copy(arena, guess->name),
                                  .ns = str_copy(arena, guess->ns),
                                  .name_guessed = true,
                                  .ns_guessed = true});
    }
    add_wide_claims(out, &guesser, CLUE_FAMILY, CLAIM_GROUP);
    add_wide_claims(out, &guesser, CLUE_NAMESPACE, CLAIM_NAMESPACE);
    struct intern claimed = {&scratch};
    add_narrow_claims(out, &guesser, &claimed, true);
    add_narrow_claims(out, &guesser, &claimed, true);
    add_narrow_claims(out, &guesser, &claimed, false);
    arena_release(&scratch);
}
