#include "ship/read_back.h"

#include "plan/verify.h"

#include <assert.h>

/* The template with every branch taken. A line keeps its number, and an `if` leaves a blank one. */
struct flat_template {
    struct buf yaml;
    VEC(switch_test_vec) tests; /* by line, from 0 */
};

/* The text between these two, if the line is nothing else. */
static bool is_between(struct str *inner, struct str line, const char *start, const char *end)
{
    if (line.len < strlen(start) + strlen(end) || !str_starts(line, str_of(start)) ||
        !str_ends(line, str_of(end)))
        return false;
    *inner = str_slice(line, strlen(start), line.len - strlen(end));
    return true;
}

/* The switch that the line tests; NO_INDEX if it is no `if` that we know. */
static struct switch_test read_test(const struct migration *migration, struct str line)
{
    struct str asked = {0}, negated = {0};
    bool is_if = is_between(&asked, line, "{{- if ", " }}");
    is_between(&negated, asked, "not (", ")");
    for (int wanted = 1; is_if && wanted >= 0; wanted--) {
        for (size_t i = 0; i < migration->switches.count; i++) {
            const struct chart_switch *known = &migration->switches.items[i];
            if (known->test.len && str_eq(known->test, wanted ? asked : negated))
                return (struct switch_test){i, wanted};
        }
    }
    return (struct switch_test){NO_INDEX};
}

/* False for a line with an action that is none of ours. */
static bool add_text(struct buf *yaml, struct str line, const line_vec *planned)
{
    struct arena *arena = yaml->arena;
    if (!str_contains(str_replace(arena, line, STR(TEMPLATE_BRACES), STR("")), STR("{{"))) {
        buf_add(yaml, str_replace(arena, line, STR(TEMPLATE_BRACES), STR("{{")));
        return true;
    }
    VEC_EACH (const struct chart_entry, known, planned) {
        if (str_eq(known->source, str_trim(line))) {
            buf_add(yaml, str_replace(arena, line, known->source, known->rule.text));
            return true;
        }
    }
    return false;
}

static bool flatten(struct flat_template *flat, const struct migration *migration,
                    const struct emitted_template *template)
{
    struct arena *arena = flat->yaml.arena;
    switch_test_vec open = {0};
    for (struct str line, rest = template->text; str_next(&line, &rest, '\n');) {
        struct switch_test test = read_test(migration, str_trim(line));
        if (test.switch_index != NO_INDEX) {
            VEC_UNSHARE(arena, &open);
            VEC_PUSH(arena, &open, test);
        } else if (open.count && str_is(str_trim(line), "{{- end }}")) {
            open.count--;
        } else if (!add_text(&flat->yaml, line, template->planned)) {
            return false;
        }
        buf_putc(&flat->yaml, '\n');
        VEC_PUSH(arena, &flat->tests, open);
    }
    return !open.count;
}

static bool holds(const struct migration *migration, switch_test_vec tests)
{
    VEC_EACH (const struct switch_test, test, &tests)
        if (migration->switches.items[test->switch_index].value != test->wanted)
            return false;
    return true;
}

int verify_read_template(line_vec *out, struct arena *arena, const struct migration *migration,
                         const struct emitted_template *template, struct diags *diags)
{
    struct location loc = {template->file};
    struct flat_template flat = {{arena}};
    struct ruleset read;
    if (!flatten(&flat, migration, template))
        return verify_fault(diags, loc, "this template has an action that the plan has not");
    if (verify_read_manifest(&read, arena, buf_str(&flat.yaml), template->file,
                             migration->kvs_separator, diags) < 0)
        return -1;
    assert(read.layers.count == 1);

    const struct layer *all = read.layers.items[0];
    struct layer *active = layer_create(arena, all->ns, all->name, all->weight);
    *out = (line_vec){0};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &all->rules[kind]) {
            assert(rule->loc.line >= 1 && rule->loc.line <= flat.tests.count);
            switch_test_vec tests = flat.tests.items[rule->loc.line - 1];
            struct chart_entry line = {
                .rule = *rule, .tests = tests, .active = holds(migration, tests)};
            VEC_PUSH(arena, out, line);
            if (line.active)
                VEC_PUSH(arena, &active->rules[kind], *rule);
        }
    }
    if (!verify_same_layer(arena, active, template->rendering))
        return verify_fault(diags, loc, "this template does not give configmap.yaml");
    return 0;
}
