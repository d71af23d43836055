/* syncrules explain: one key's way through the layers. */
#include "base/escape.h"
#include "base/file.h"
#include "cli/baseline.h"
#include "cli/decider.h"
#include "cli/json_output.h"
#include "cli/load.h"
#include "cli/table.h"
#include "cli/verdict_json.h"
#include "input/caps.h"
#include "reference/trace.h"

#include <inttypes.h>

struct explanation {
    struct str key;
    struct verdict verdicts[EVENT_COUNT];
    trace_step_vec steps[EVENT_COUNT];
    struct verdict pre_sync; /* the first pre-sync line that holds the key, if any */
};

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

static struct verdict find_pre_sync(const struct ruleset *set, struct str key)
{
    VEC_EACH (const struct layer *const, layer, &set->layers)
        VEC_EACH (const struct rule, rule, &(*layer)->rules[KIND_PRE_SYNC])
            if (str_starts(key, rule->key))
                return (struct verdict){.layer = *layer, .rule = rule};
    return (struct verdict){0};
}

static int explain(struct explanation *out, struct invocation *run, struct decider *decider)
{
    const char *value = option_value(run, "value"), *value_file = option_value(run, "value-file");
    struct event events[EVENT_COUNT] = {
        {EVENT_PUT, out->key, str_of(value), .value_unknown = !value && !value_file},
        {EVENT_DELETE, out->key},
    };
    if (value_file &&
        file_read(&events[EVENT_PUT].value, run->arena, value_file, LIMIT_FILE_LEN, run->diags))
        return -1;
    struct reference *reference = reference_create(run->arena, run->diags);
    for (enum event_type type = 0; type < EVENT_COUNT; type++) {
        out->verdicts[type] = decider_decide(decider, &events[type]);
        if (reference_trace(&out->steps[type], run->arena, reference, &decider->set, &events[type],
                            decider->reading))
            return -1;
    }
    out->pre_sync = find_pre_sync(&decider->set, out->key);
    return 0;
}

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
    print_text(stdout, COLOUR_BOLD, "%s: %s", type == EVENT_PUT ? "PUT" : "DELETE",
               action_name(verdict->action));
    if (verdict->action == ACTION_UNKNOWN)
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

static void print_as_text(struct arena *arena, const struct explanation *explanation)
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

static void put_step(struct buf *out, const struct trace_step *step)
{
    json_put(out, "{");
    json_put_text(out, "source", step->layer->id);
    json_put(out, "\"weight\":%" PRId64 ",\"asked\":%s,\"matches\":[", step->layer->weight,
             step->asked ? "true" : "false");
    VEC_EACH (const struct trace_match, match, &step->matches) {
        json_put(out, "{\"effect\":\"%s\",\"dataKey\":\"%s\"", effects[match->effect].name,
                 kinds[match->rule->kind].data_key);
        json_put_text(out, "rule", match->rule->text);
        json_put_location(out, match->rule->loc);
        buf_putc(out, '}');
    }
    buf_puts(out, "]}");
}

static void print_as_json(struct arena *arena, const struct explanation *explanation)
{
    struct buf out = {arena};
    json_put(&out, "{");
    json_add_bytes(&out, "key", explanation->key);
    for (enum event_type type = 0; type < EVENT_COUNT; type++) {
        json_put(&out, "\"%s\":{", event_name(type));
        json_add_verdict(&out, &explanation->verdicts[type]);
        json_put(&out, "\"layers\":[");
        VEC_EACH (const struct trace_step, step, &explanation->steps[type])
            put_step(&out, step);
        buf_puts(&out, "]}");
    }
    const struct rule *rule = explanation->pre_sync.rule;
    json_put(&out, "\"preSync\":{\"inScope\":%s,", rule ? "true" : "false");
    json_add_rule(&out, &explanation->pre_sync);
    json_put_location(&out, rule ? rule->loc : NO_LOCATION);
    printf("%s}}\n", buf_str(&out).ptr);
}

static enum exit_status run_explain(struct invocation *run)
{
    if (option_given(run, "value") && option_given(run, "value-file")) {
        diag_error(run->diags, NO_LOCATION, "usage", "--value and --value-file are both given");
        diag_fix(run->diags, "keep one of them");
        return STATUS_BAD_INPUT;
    }
    struct decider decider;
    enum exit_status status = decider_open(&decider, run);
    if (status != STATUS_OK)
        return status;
    struct explanation explanation = {str_of(run->operands.items[0])};
    if (explain(&explanation, run, &decider))
        return STATUS_BAD_INPUT;
    (option_is(run, "format", "json") ? print_as_json : print_as_text)(run->arena, &explanation);
    return STATUS_OK;
}

static const struct option options[] = {
    {"value", "TEXT", "the value of the PUT, for kvs rules (default: not known)"},
    {"value-file", "FILE", "the same, as the bytes of a file"},
    {"format", "text|json", "the form of the answer (default: text)"},
    {0},
};

const struct command cmd_explain = {
    .name = "explain",
    .operands = "KEY",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "show one key's way through the layers",
    .description =
        "For a PUT and for a DELETE of KEY, lists each layer that is asked, every rule that "
        "matches, which one decides and which are shadowed. Then it says whether the key "
        "is in the pre-sync scope. The value is never printed.",
    .examples =
        "# Why is this Secret not on the standby?\n"
        "syncrules explain /registry/secrets/argocd/repo --rules baseline.yaml --rules rules\n"
        "# The same for a value that a kvs rule may match\n"
        "syncrules explain /registry/secrets/ci/token --rules rules --value helm.sh/release.v1\n",
    .options = {decider_options, options, source_options, reading_options, chart_options},
    .run = run_explain,
};
