#include "cli/status_report.h"

#include "base/timestamp.h"
#include "cli/table.h"
#include "rollout/observed.h"

#include <jansson.h>

typedef VEC(const struct source *) source_list;

/* The layers in order, then the rejected sources that have no version in force. */
static source_list in_layer_order(struct arena *arena, const struct loaded *loaded)
{
    source_list list = {0};
    for (size_t i = 0; i < loaded->set.layers.count; i++)
        VEC_PUSH(arena, &list, source_find(&loaded->sources, loaded->set.layers.items[i]->id));
    VEC_EACH (const struct source, source, &loaded->sources)
        if (source->status == SOURCE_REJECTED && !source->layer)
            VEC_PUSH(arena, &list, source);
    return list;
}

static const char *state_of(const struct source *source, const struct observed *observed)
{
    if (source->status == SOURCE_REJECTED)
        return "rejected";
    if (observed->status == OBSERVED_NONE)
        return "no status";
    return observed->staleness.len ? "stale" : observed_status_name(observed->status);
}

static void add_source_row(struct table *table, size_t position, const struct source *source)
{
    struct observed observed = observed_read(table->arena, source);
    const struct layer *layer = source->layer;
    const char *state = state_of(source, &observed);
    if (layer)
        table_number(table, position);
    else
        table_cell(table, COLOUR_DIM, "-");
    table_cell(table, COLOUR_NONE, "%s%s", source->id.ptr,
               layer && layer->is_baseline ? " (baseline)" : "");
    if (layer) {
        table_number(table, (uint64_t)layer->weight);
        table_number(table, layer_rule_count(layer));
    } else {
        table_cell(table, COLOUR_NONE, "%s", "");
        table_cell(table, COLOUR_NONE, "%s", "");
    }
    enum colour trouble = strcmp(state, "rejected") == 0 ? COLOUR_RED : COLOUR_YELLOW;
    table_cell(table, observed_is_accepted(&observed, source) ? COLOUR_GREEN : trouble, "%s%s",
               state, layer && source->status == SOURCE_REJECTED ? ", last version in force" : "");
    table_cell(table, COLOUR_DIM, "%s",
               observed.processed_at ? timestamp_text(table->arena, observed.processed_at).ptr
                                     : "-");
    table_end_row(table);
}

static void print_products(struct arena *arena, const progress_vec *products)
{
    static const enum colour colours[] = {
        [PROGRESS_NOT_APPLIED] = COLOUR_DIM, [PROGRESS_APPLIED] = COLOUR_YELLOW,
        [PROGRESS_ACCEPTED] = COLOUR_GREEN,  [PROGRESS_CLEANED_UP] = COLOUR_GREEN,
        [PROGRESS_DRIFTED] = COLOUR_RED,
    };
    struct table table = {arena};
    table_headings(&table, "PRODUCT|PROGRESS|DETAIL");
    VEC_EACH (const struct progress, progress, products) {
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(progress->product->name));
        table_cell(&table, colours[progress->state], "%s", progress_name(progress->state));
        if (progress->detail.len)
            table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(progress->detail));
        table_end_row(&table);
    }
    putchar('\n');
    table_print(stdout, &table, 0);
}

static void print_diagnosis(const struct diagnosis *diagnosis)
{
    static const enum colour colours[] = {COLOUR_DIM, COLOUR_YELLOW, COLOUR_RED};
    enum severity severity = symptom_severity(diagnosis->symptom);
    putchar('\n');
    print_text(stdout, colours[severity], "%s:", severity_name(severity));
    print_line(stdout, COLOUR_BOLD, " %.*s%s[%s]", STR_ARG(diagnosis->source),
               diagnosis->source.len ? " " : "", symptom_name(diagnosis->symptom));
    print_line(stdout, COLOUR_NONE, "  cause: %.*s", STR_ARG(diagnosis->cause));
    print_line(stdout, COLOUR_NONE, "  do:    %.*s", STR_ARG(diagnosis->action));
    print_line(stdout, COLOUR_NONE, "  next:  %.*s", STR_ARG(diagnosis->command));
}

void status_print_text(struct arena *arena, const struct status_report *report)
{
    source_list sources = in_layer_order(arena, report->loaded);
    struct table table = {arena};
    table_headings(&table, ">ORDER|SOURCE|>WEIGHT|>RULES|STATE|PROCESSED");
    for (size_t i = 0; i < sources.count; i++)
        add_source_row(&table, i + 1, sources.items[i]);
    table_print(stdout, &table, 0);
    if (report->has_plan)
        print_products(arena, &report->products);
    VEC_EACH (const struct diagnosis, diagnosis, &report->diagnoses)
        print_diagnosis(diagnosis);
    putchar('\n');
    print_line(
        stdout, COLOUR_DIM,
        "Accepted, but behaving wrongly? The first layer in this order that concludes wins:");
    print_line(stdout, COLOUR_DIM, "  syncrules explain KEY %.*s",
               STR_ARG(report->rules_arguments));
}

/* A path in a command need not be UTF-8; then, like an empty text, it is null. */
static json_t *text_or_null(struct str text)
{
    return text.len ? json_stringn(text.ptr, text.len) : NULL;
}

static json_t *source_json(struct arena *arena, size_t position, const struct source *source)
{
    struct observed observed = observed_read(arena, source);
    const struct layer *layer = source->layer;
    struct str time =
        observed.processed_at ? timestamp_text(arena, observed.processed_at) : STR("");
    return json_pack(
        "{s:o?, s:o?, s:o?, s:b, s:o?, s:o?, s:s, s:s, s:o?, s:o?, s:{s:s, s:o?, s:o?, s:b}}",
        "order", layer ? json_integer((json_int_t)position) : NULL, "namespace",
        text_or_null(source->configmap->ns), "name", text_or_null(source->configmap->name),
        "baseline", layer && layer->is_baseline, "weight",
        layer ? json_integer(layer->weight) : NULL, "rules",
        layer ? json_integer((json_int_t)layer_rule_count(layer)) : NULL, "state",
        state_of(source, &observed), "status", source_status_name(source->status), "message",
        text_or_null(source->message), "hash", text_or_null(source->hash), "observed", "status",
        observed_status_name(observed.status), "message", text_or_null(observed.message),
        "processedAt", text_or_null(time), "stale", observed.staleness.len > 0);
}

static json_t *diagnosis_json(const struct diagnosis *diagnosis)
{
    return json_pack("{s:s, s:s, s:o?, s:o?, s:o?, s:o?}", "code", symptom_name(diagnosis->symptom),
                     "severity", severity_name(symptom_severity(diagnosis->symptom)), "source",
                     text_or_null(diagnosis->source), "cause", text_or_null(diagnosis->cause),
                     "action", text_or_null(diagnosis->action), "command",
                     text_or_null(diagnosis->command));
}

static json_t *progress_json(const struct progress *progress)
{
    return json_pack("{s:o?, s:s, s:o?}", "name", text_or_null(progress->product->name), "progress",
                     progress_name(progress->state), "detail", text_or_null(progress->detail));
}

static void append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) < 0)
        out_of_memory();
}

void status_print_json(struct arena *arena, const struct status_report *report)
{
    json_t *sources = json_array(), *diagnoses = json_array();
    json_t *products = report->has_plan ? json_array() : NULL;
    source_list list = in_layer_order(arena, report->loaded);
    for (size_t i = 0; i < list.count; i++)
        append(sources, source_json(arena, i + 1, list.items[i]));
    VEC_EACH (const struct diagnosis, diagnosis, &report->diagnoses)
        append(diagnoses, diagnosis_json(diagnosis));
    VEC_EACH (const struct progress, progress, &report->products)
        append(products, progress_json(progress));
    json_t *root = json_pack("{s:o, s:o, s:o*}", "sources", sources, "diagnoses", diagnoses,
                             "products", products);
    if (!root)
        out_of_memory();
    json_dumpf(root, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(root);
}
