#include "commands/status/print.h"

#include "base/timestamp.h"
#include "cli/json_report.h"
#include "cli/table.h"
#include "rollout/observed.h"

#include <assert.h>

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
    if (source->configmap->terminating && observed->status != OBSERVED_REJECTED)
        return "terminating";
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

static struct str product_name(const struct status_report *report, const struct progress *progress)
{
    assert(report->plan);
    return report->plan->products.items[progress->product].name;
}

/* Empty where nobody is about to apply the product. */
static const char *apply_verdict(const struct progress *progress)
{
    if (progress->state != PROGRESS_NOT_APPLIED && progress->state != PROGRESS_DRIFTED)
        return "";
    return progress->apply.result == PROOF_SAME        ? "proved safe to apply"
           : progress->apply.result == PROOF_DIFFERENT ? "UNSAFE to apply"
                                                       : "applying is UNPROVED";
}

static enum colour colour_of(const struct progress *progress)
{
    static const enum colour colours[] = {
        [PROGRESS_NOT_APPLIED] = COLOUR_DIM, [PROGRESS_APPLIED] = COLOUR_YELLOW,
        [PROGRESS_ACCEPTED] = COLOUR_GREEN,  [PROGRESS_CLEANED_UP] = COLOUR_GREEN,
        [PROGRESS_RETIRED] = COLOUR_YELLOW,  [PROGRESS_DRIFTED] = COLOUR_RED,
    };
    return *apply_verdict(progress) && progress->apply.result != PROOF_SAME
               ? COLOUR_RED
               : colours[progress->state];
}

static void print_products(struct arena *arena, const struct status_report *report)
{
    struct table table = {arena}, details = {arena};
    table_cell(&table, COLOUR_BOLD, "PRODUCT");
    VEC_EACH (const struct site_status, site, &report->sites)
        table_cell(&table, COLOUR_BOLD, "%s", site->name);
    table_end_row(&table);
    for (size_t i = 0; i < report->sites.items[0].products.count; i++) {
        if (report->named.count &&
            !index_vec_has(&report->named, report->sites.items[0].products.items[i].product))
            continue;
        struct str name = product_name(report, &report->sites.items[0].products.items[i]);
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(name));
        VEC_EACH (const struct site_status, site, &report->sites) {
            const struct progress *progress = &site->products.items[i];
            const char *verdict = apply_verdict(progress);
            table_cell(&table, colour_of(progress), "%s%s%s", progress_name(progress->state),
                       *verdict ? ", " : "", verdict);
            if (!progress->detail.len || progress->state == PROGRESS_NOT_APPLIED ||
                progress->state == PROGRESS_ACCEPTED)
                continue;
            table_cell(&details, COLOUR_DIM, "on %s:", site->name);
            table_cell(&details, COLOUR_NONE, "%.*s: %.*s", STR_ARG(name),
                       STR_ARG(progress->detail));
            table_end_row(&details);
        }
        table_end_row(&table);
    }
    table_print(stdout, &table, 0);
    if (details.cells.count) {
        putchar('\n');
        table_print(stdout, &details, 0);
    }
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

static void print_sources(struct arena *arena, const struct site_status *site)
{
    source_list sources = in_layer_order(arena, &site->loaded);
    struct table table = {arena};
    table_headings(&table, ">ORDER|SOURCE|>WEIGHT|>RULES|STATE|PROCESSED");
    for (size_t i = 0; i < sources.count; i++)
        add_source_row(&table, i + 1, sources.items[i]);
    table_print(stdout, &table, 0);
}

static void print_verdict(struct arena *arena, const struct status_report *report,
                          enum exit_status status)
{
    str_vec names = {0};
    VEC_EACH (const struct site_status, site, &report->sites)
        if (site->status == status)
            VEC_PUSH(arena, &names, str_of(site->name));
    print_line(stdout, status == STATUS_OK ? COLOUR_GREEN : COLOUR_RED, "%s%s%s.",
               status == STATUS_UNDECIDED ? "Not proved"
               : status != STATUS_OK      ? "Something is wrong"
               : report->named.count      ? "Safe to apply"
                                          : "No error was found",
               names.count ? " on " : "", str_join(arena, &names, ", ").ptr);
}

/* With a plan the question is how far it has come, and without one which layers there are. */
void print_status_text(struct arena *arena, const struct status_report *report,
                       enum exit_status status)
{
    print_verdict(arena, report, status);
    if (report->plan)
        print_products(arena, report);
    VEC_EACH (const struct site_status, site, &report->sites) {
        if (report->sites.count > 1 && (!report->plan || site->diagnoses.count)) {
            putchar('\n');
            print_line(stdout, COLOUR_BOLD, "Site %s", site->name);
        }
        if (!report->plan)
            print_sources(arena, site);
        VEC_EACH (const struct diagnosis, diagnosis, &site->diagnoses)
            if (!report->named.count || symptom_severity(diagnosis->symptom) > SEVERITY_NOTE)
                print_diagnosis(diagnosis);
        if (!report->plan)
            print_line(stdout, COLOUR_DIM,
                       "To see which layer decides a key: syncrules explain KEY %.*s",
                       STR_ARG(site->rules_arguments));
    }
}

static json_t *source_json(struct arena *arena, size_t position, const struct source *source)
{
    struct observed observed = observed_read(arena, source);
    const struct layer *layer = source->layer;
    json_t *json = JSON_PACK("{so so}", "namespace", json_text(source->configmap->ns), "name",
                             json_text(source->configmap->name));
    json_put(json, "order", layer ? json_count(position) : json_null());
    json_put(json, "weight", layer ? json_integer(layer->weight) : json_null());
    json_put(json, "rules", layer ? json_count(layer_rule_count(layer)) : json_null());
    json_put(json, "baseline", json_boolean(layer && layer->is_baseline));
    json_put(json, "state", json_string(state_of(source, &observed)));
    json_put(json, "status", json_string(source_status_name(source->status)));
    json_put(json, "message", json_text(source->message));
    json_put(json, "hash", json_text(source->hash));
    json_put(json, "observed",
             JSON_PACK("{ss sb so so}", "status", observed_status_name(observed.status), "stale",
                       observed.staleness.len > 0, "message", json_text_or_null(observed.message),
                       "processedAt",
                       observed.processed_at
                           ? json_text(timestamp_text(arena, observed.processed_at))
                           : json_null()));
    return json;
}

static json_t *diagnosis_json(const struct diagnosis *diagnosis)
{
    return JSON_PACK("{ss ss so so so so}", "code", symptom_name(diagnosis->symptom), "severity",
                     severity_name(symptom_severity(diagnosis->symptom)), "source",
                     json_text_or_null(diagnosis->source), "cause", json_text(diagnosis->cause),
                     "action", json_text(diagnosis->action), "command",
                     json_text(diagnosis->command));
}

static json_t *progress_json(const struct status_report *report, const struct progress *progress)
{
    const struct rollout_proof *apply = &progress->apply;
    return JSON_PACK(
        "{so ss so s{ss so}}", "name", json_text(product_name(report, progress)), "progress",
        progress_name(progress->state), "detail", json_text_or_null(progress->detail), "apply",
        "result", proof_result_name(apply->result), "failure", json_text_or_null(apply->failure));
}

static json_t *site_json(struct arena *arena, const struct status_report *report,
                         const struct site_status *site)
{
    source_list order = in_layer_order(arena, &site->loaded);
    json_t *sources = JSON_PACK("[]"), *diagnoses = JSON_PACK("[]");
    json_t *products = report->plan ? JSON_PACK("[]") : NULL;
    for (size_t i = 0; i < order.count; i++)
        json_add(sources, source_json(arena, i + 1, order.items[i]));
    VEC_EACH (const struct diagnosis, diagnosis, &site->diagnoses)
        json_add(diagnoses, diagnosis_json(diagnosis));
    VEC_EACH (const struct progress, progress, &site->products)
        json_add(products, progress_json(report, progress));
    return JSON_PACK("{so so so so*}", "site", json_text(str_of(site->name)), "sources", sources,
                     "diagnoses", diagnoses, "products", products);
}

void print_status_json(struct arena *arena, const struct status_report *report)
{
    if (report->sites.count == 1) {
        print_json(arena, site_json(arena, report, report->sites.items));
        return;
    }
    json_t *sites = JSON_PACK("[]");
    VEC_EACH (const struct site_status, site, &report->sites)
        json_add(sites, site_json(arena, report, site));
    print_json(arena, JSON_PACK("{so}", "sites", sites));
}
