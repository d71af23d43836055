#include "commands/explain/print.h"

#include "base/escape.h"
#include "cli/json_report.h"
#include "cli/table.h"

#include <inttypes.h>

static const struct {
    const char *name, *text;
    enum colour colour;
} effects[] = {
    [EFFECT_DECIDES] = {"decides", "decides", COLOUR_GREEN},
    [EFFECT_FILTERED] = {"filtered", "filtered", COLOUR_YELLOW},
    [EFFECT_SHADOWED] = {"shadowed", "shadowed", COLOUR_DIM},
    [EFFECT_IDLE] = {"idle", "filters nothing", COLOUR_DIM},
    [EFFECT_DEPENDS] = {"depends", "if the value fits", COLOUR_YELLOW},
};

/* *open says that a kvs rule could still take the verdict away. */
static void print_step(struct arena *arena, const struct trace_step *step, bool *open)
{
    const char *remark = !step->asked ? ": not asked" : step->matches.count ? "" : ": no match";
    print_line(stdout, COLOUR_NONE, "  %s (weight %" PRId64 ")%s", step->layer->id.ptr,
               step->layer->weight, remark);
    VEC_EACH (const struct trace_match, match, &step->matches)
        *open |= match->effect == EFFECT_DEPENDS;
    struct table table = {arena};
    VEC_EACH (const struct trace_match, match, &step->matches) {
        table_cell(&table, effects[match->effect].colour, "%s%s", effects[match->effect].text,
                   *open && match->effect == EFFECT_DECIDES ? " otherwise" : "");
        table_cell(&table, COLOUR_NONE, "%s", kinds[match->rule->kind].data_key);
        table_cell(&table, COLOUR_NONE, "%s", escaped(arena, escape_terminal, match->rule->text));
        table_cell(&table, COLOUR_DIM, "%.*s", STR_ARG(location_text(arena, match->rule->loc)));
        table_end_row(&table);
    }
    table_print(stdout, &table, 4);
}

static void print_event(struct arena *arena, const struct explanation *explanation,
                        enum event_type type)
{
    const struct verdict *verdict = &explanation->verdicts[type];
    print_text(stdout, COLOUR_BOLD, "%s: %s", event_title(type), action_name(verdict->action));
    if (verdict->action == ACTION_UNKNOWN && explanation->opaque)
        print_line(stdout, COLOUR_NONE, ", since it depends on what an opaque kvs line matches");
    else if (verdict->action == ACTION_UNKNOWN)
        print_line(stdout, COLOUR_NONE, ", since it depends on the value; give one with --value");
    else if (verdict->layer)
        print_line(stdout, COLOUR_NONE, ", decided by %s", verdict->layer->id.ptr);
    else
        print_line(stdout, COLOUR_NONE, ", since no layer concludes");

    bool open = false;
    VEC_EACH (const struct trace_step, step, &explanation->steps[type])
        if (step->asked || step->matches.count)
            print_step(arena, step, &open);
    putchar('\n');
}

void print_explanation_text(struct arena *arena, const struct explanation *explanation)
{
    print_line(stdout, COLOUR_BOLD, "%s", escaped(arena, escape_terminal, explanation->key));
    putchar('\n');
    for (enum event_type type = 0; type < EVENT_COUNT; type++)
        print_event(arena, explanation, type);
    const struct rule *rule = explanation->pre_sync.rule;
    print_text(stdout, COLOUR_BOLD, "Pre-sync: %s", rule ? "in scope" : "not in scope");
    if (rule)
        print_text(stdout, COLOUR_NONE, ", by %.*s in %s", STR_ARG(rule->text),
                   explanation->pre_sync.layer->id.ptr);
    if (rule && rule->loc.file)
        print_text(stdout, COLOUR_NONE, " (%s)", location_text(arena, rule->loc).ptr);
    putchar('\n');
}

static json_t *step_json(const struct trace_step *step)
{
    json_t *matches = JSON_PACK("[]");
    VEC_EACH (const struct trace_match, match, &step->matches) {
        json_t *json =
            JSON_PACK("{ss ss so}", "effect", effects[match->effect].name, "dataKey",
                      kinds[match->rule->kind].data_key, "rule", json_text(match->rule->text));
        json_add(matches, json_put_all(json, json_location(match->rule->loc)));
    }
    return JSON_PACK("{so sI sb so}", "source", json_text(step->layer->id), "weight",
                     (json_int_t)step->layer->weight, "asked", step->asked, "matches", matches);
}

json_t *explanation_json(const struct explanation *explanation)
{
    json_t *json = JSON_PACK("{}");
    json_put_bytes(json, "key", explanation->key);
    for (enum event_type type = 0; type < EVENT_COUNT; type++) {
        json_t *verdict = json_verdict(&explanation->verdicts[type]), *layers = JSON_PACK("[]");
        VEC_EACH (const struct trace_step, step, &explanation->steps[type])
            json_add(layers, step_json(step));
        json_put(verdict, "layers", layers);
        json_put(json, event_name(type), verdict);
    }
    const struct rule *rule = explanation->pre_sync.rule;
    json_t *scope =
        json_put_all(JSON_PACK("{sb}", "inScope", rule != NULL), json_rule(&explanation->pre_sync));
    json_put(json, "preSync", json_put_all(scope, json_location(rule ? rule->loc : NO_LOCATION)));
    return json;
}
