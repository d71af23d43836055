#include "cli/status_report.h"

#include "base/timestamp.h"
#include "cli/json_output.h"
#include "cli/table.h"
#include "rollout/observed.h"

#include <inttypes.h>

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
        table_cell(table, COLOUR_NONE, "%s", "");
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

static void put_optional(struct buf *out, const char *name, struct str text)
{
    json_put_text(out, name, text.len ? text : (struct str){0});
}

static void put_source(struct buf *out, size_t position, const struct source *source)
{
    struct observed observed = observed_read(out->arena, source);
    const struct layer *layer = source->layer;
    json_put(out, "{");
    json_put_text(out, "namespace", source->configmap->ns);
    json_put_text(out, "name", source->configmap->name);
    if (layer)
        json_put(out, "\"order\":%zu,\"weight\":%" PRId64 ",\"rules\":%zu", position, layer->weight,
                 layer_rule_count(layer));
    else
        json_put(out, "\"order\":null,\"weight\":null,\"rules\":null");
    json_put(out, "\"baseline\":%s,\"state\":\"%s\",\"status\":\"%s\"",
             layer && layer->is_baseline ? "true" : "false", state_of(source, &observed),
             source_status_name(source->status));
    json_put_text(out, "message", source->message);
    json_put_text(out, "hash", source->hash);
    json_put(out, "\"observed\":{\"status\":\"%s\",\"stale\":%s",
             observed_status_name(observed.status), observed.staleness.len ? "true" : "false");
    put_optional(out, "message", observed.message);
    put_optional(out, "processedAt",
                 observed.processed_at ? timestamp_text(out->arena, observed.processed_at)
                                       : STR(""));
    buf_puts(out, "}}");
}

static void put_diagnosis(struct buf *out, const struct diagnosis *diagnosis)
{
    json_put(out, "{\"code\":\"%s\",\"severity\":\"%s\"", symptom_name(diagnosis->symptom),
             severity_name(symptom_severity(diagnosis->symptom)));
    put_optional(out, "source", diagnosis->source);
    json_put_text(out, "cause", diagnosis->cause);
    json_put_text(out, "action", diagnosis->action);
    json_put_text(out, "command", diagnosis->command);
    buf_putc(out, '}');
}

static void put_progress(struct buf *out, const struct progress *progress)
{
    json_put(out, "{");
    json_put_text(out, "name", progress->product->name);
    json_put_text(out, "progress", str_of(progress_name(progress->state)));
    put_optional(out, "detail", progress->detail);
    buf_putc(out, '}');
}

void status_print_json(struct arena *arena, const struct status_report *report)
{
    struct buf out = {arena};
    source_list sources = in_layer_order(arena, report->loaded);
    buf_puts(&out, "{\"sources\":[");
    for (size_t i = 0; i < sources.count; i++)
        put_source(&out, i + 1, sources.items[i]);
    buf_puts(&out, "],\"diagnoses\":[");
    VEC_EACH (const struct diagnosis, diagnosis, &report->diagnoses)
        put_diagnosis(&out, diagnosis);
    buf_puts(&out, report->has_plan ? "],\"products\":[" : "");
    VEC_EACH (const struct progress, progress, &report->products)
        put_progress(&out, progress);
    buf_puts(&out, "]}\n");
    fwrite(out.ptr, 1, out.len, stdout);
}
