#include "fuzz.h"

#include "prove/matcher.h"
#include "reference/reference.h"
#include "snapshot/compile.h"
#include "snapshot/open.h"

static void compare_engines(struct arena *arena, const struct layer *layer, const struct rule *rule,
                            struct str keys, unsigned reading)
{
    struct diags diags = {arena};
    struct ruleset set = {0};
    struct str bytes;
    const sr_snapshot *snapshot;
    ruleset_put(&set, arena, layer);
    expect(snapshot_compile(&bytes, arena, &set, reading, STR(""), &diags) == 0);
    expect(snapshot_open_bytes(&snapshot, arena, bytes, "fuzz", &diags) == 0);
    struct reference *reference = reference_create(arena, &diags);
    struct budget budget = {0};
    struct matcher *matcher = matcher_create(arena, rule_pattern(rule, reading), &budget);

    for (struct str key; str_next(&key, &keys, '\n');) {
        int matches =
            reference_rule_matches(reference, rule, &(struct event){EVENT_PUT, key}, reading);
        expect(matches == sr_should_sync_put(snapshot, key.ptr, key.len, "", 0));
        expect(matches == matcher_accepts(
                              matcher, matcher_run(matcher, matcher_start(matcher, STR("")), key)));
    }
}

void check_pattern(enum rule_kind kind, struct str input)
{
    struct arena arena = {0};
    struct diags diags = {&arena};
    struct layer *layer = layer_create(&arena, STR("a"), STR("b"), 0);
    unsigned reading = input.len % 2 ? READING_GLOB_CROSSES_SLASH : 0;
    struct str text;
    if (str_next(&text, &input, '\n') && rule_line_trim(&text) &&
        layer_add_rule(layer, &arena, kind, text, (struct location){"fuzz", 1, 1}, STR(""),
                       &diags) == 0)
        compare_engines(&arena, layer, layer->rules[kind].items, input, reading);
    arena_release(&arena);
}
