/* A rule ConfigMap is an etcd key too, and its own rules may replicate it.
 *
 * Asking every rule about every source would be quadratic. Rules are indexed by their literal
 * start, and each source is put only to those that its key starts with. */
#include "lint/checks.h"

#include "base/intern.h"
#include "kube/layout.h"
#include "prove/sketch.h"
#include "reference/reference.h"

#define CONFIGMAPS REGISTRY "configmaps/"

struct placed_rule {
    const struct layer *layer;
    const struct rule *rule;
    struct sketch sketch; /* of text that every matching key holds */
};

struct rule_index {
    VEC(struct placed_rule) rules; /* in the order in which they are asked */
    struct intern starts;
    VEC(index_vec) rules_by_start;
};

static void index_rule(struct rule_index *index, struct arena *arena, struct placed_rule placed)
{
    const struct rule *rule = placed.rule;
    struct str start = rule->pattern ? pattern_literal_start(arena, rule->pattern) : rule->key;
    if (!str_starts(start, STR(CONFIGMAPS)) && !str_starts(STR(CONFIGMAPS), start))
        return;
    str_vec parts =
        rule->pattern ? pattern_literal_parts(arena, rule->crossing_pattern) : (str_vec){0};
    VEC_EACH (const struct str, part, &parts)
        sketch_add(&placed.sketch, *part);
    size_t number = intern_add(&index->starts, start, NULL);
    if (number == index->rules_by_start.count)
        VEC_PUSH(arena, &index->rules_by_start, (index_vec){0});
    VEC_PUSH(arena, &index->rules_by_start.items[number], index->rules.count);
    VEC_PUSH(arena, &index->rules, placed);
}

static struct rule_index index_rules(struct arena *arena, const struct ruleset *set)
{
    struct rule_index index = {.starts = {arena}};
    VEC_EACH (const struct layer *const, layer, &set->layers)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind])
                index_rule(&index, arena, (struct placed_rule){*layer, rule});
    return index;
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

/* The set without the rules that cannot match the key. */
static struct ruleset rules_for(struct arena *arena, const struct rule_index *index, struct str key)
{
    index_vec numbers = {0};
    struct sketch sketch = sketch_of(key);
    for (size_t len = 0; len <= key.len; len++) {
        size_t start = intern_find(&index->starts, str_slice(key, 0, len));
        if (start < index->rules_by_start.count)
            VEC_EACH (const size_t, number, &index->rules_by_start.items[start])
                if (sketch_holds(&sketch, &index->rules.items[*number].sketch))
                    VEC_PUSH(arena, &numbers, *number);
    }
    VEC_SORT(&numbers, compare_numbers);

    struct ruleset set = {0};
    struct layer *copy = NULL;
    VEC_EACH (const size_t, number, &numbers) {
        struct placed_rule placed = index->rules.items[*number];
        if (!copy || !str_eq(copy->id, placed.layer->id)) {
            copy = ARENA_NEW(arena, struct layer);
            copy->id = placed.layer->id;
            VEC_PUSH(arena, &set.layers, copy);
        }
        VEC_PUSH(arena, &copy->rules[placed.rule->kind], *placed.rule);
    }
    return set;
}

/* The strings that its protobuf holds, which is all that a kvs rule can see. */
static struct str stored_strings(struct arena *arena, const struct configmap *configmap)
{
    const member_vec *maps[] = {&configmap->labels, &configmap->annotations, &configmap->data};
    struct buf value = {arena};
    buf_printf(&value, "ConfigMap\n%.*s\n%.*s\n", STR_ARG(configmap->ns), STR_ARG(configmap->name));
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        VEC_EACH (const struct member, member, maps[i])
            buf_printf(&value, "%.*s\n%.*s\n", STR_ARG(member->key), STR_ARG(member->value));
    return buf_str(&value);
}

static void report(struct lint *lint, const struct source *source, struct str key,
                   const struct verdict *verdict)
{
    lint_report(
        lint, LINT_REPLICATED_SOURCE, source->configmap->loc,
        "%.*s is itself replicated, by '%.*s' in %s, and would overwrite the standby's copy",
        STR_ARG(source->id), STR_ARG(verdict->rule->text), verdict->layer->id.ptr)
        ->witness = str_copy(lint->diags->arena, key);
    diag_set_fix(lint->diags, "unless that is meant, add the key to %s in %s or an earlier layer",
                 kinds[KIND_IGNORE_EQUAL].data_key, verdict->layer->id.ptr);
}

static int check_source(struct lint *lint, struct reference *reference,
                        const struct rule_index *index, const struct source *source)
{
    struct arena arena = {0};
    struct event event = {.type = EVENT_PUT,
                          .key = str_printf(&arena, CONFIGMAPS "%.*s", STR_ARG(source->id)),
                          .value = stored_strings(&arena, source->configmap)};
    if (kvs_is_opaque(lint->input->kvs_separator))
        event.value = STR(""); /* an opaque filter cannot be counted on */
    struct ruleset set = rules_for(&arena, index, event.key);
    struct verdict verdict;
    int status = reference_decide(&verdict, reference, &set, &event, lint->input->reading);
    if (verdict.action == ACTION_SYNC)
        report(lint, source, event.key, &verdict);
    arena_release(&arena);
    return status;
}

int lint_replicated_sources(struct lint *lint)
{
    struct rule_index index = index_rules(lint->scratch, lint->input->set);
    struct reference *reference = reference_create(lint->scratch, lint->diags);
    VEC_EACH (const struct source, source, lint->input->sources)
        if (source->status != SOURCE_UNSELECTED && check_source(lint, reference, &index, source))
            return -1;
    return 0;
}
