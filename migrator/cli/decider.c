#include "cli/decider.h"

#include "cli/gather.h"
#include "cli/load.h"
#include "cli/table.h"
#include "snapshot/compile.h"
#include "snapshot/json.h"
#include "snapshot/open.h"

#include <sys/stat.h>

const struct option decider_options[] = {
    {"rules", "SOURCE", "the rules to decide by", .repeatable = true},
    {"snapshot", "FILE", "a snapshot.bin or snapshot.json to decide by, instead"},
    {0},
};

const struct option coverage_options[] = {
    {"coverage", NULL, "also list the rules that decided no key"},
    {0},
};

static void number_rules(struct decider *decider, struct arena *arena)
{
    size_t count = ruleset_rule_count(&decider->set), number = 0;
    decider->rules = ARENA_ARRAY(arena, const struct rule *, count);
    decider->decided = ARENA_ARRAY(arena, bool, count);
    for (size_t i = 0; i < decider->set.layers.count; i++)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &decider->set.layers.items[i]->rules[kind])
                decider->rules[number++] = rule;
}

static int compile(struct decider *decider, struct invocation *run, struct str kvs_separator)
{
    struct str bytes;
    if (snapshot_compile(&bytes, run->arena, &decider->set, decider->reading, kvs_separator,
                         run->diags) < 0)
        return -1;
    return snapshot_open_bytes(&decider->snapshot, run->arena, bytes, NULL, run->diags);
}

static int recover_layer(struct decider *decider, struct invocation *run, const sr_layer *stored,
                         struct str kvs_separator)
{
    struct str name = str_of_text(stored->source), ns = {0};
    str_next(&ns, &name, '/');
    struct layer *layer = layer_create(run->arena, ns, name, stored->weight);
    layer->is_baseline = stored->is_baseline;
    VEC_PUSH(run->arena, &decider->set.layers, layer);
    sr_rule rule;
    for (uint32_t i = 0; i < stored->rule_count; i++) {
        if (!sr_rule_get(decider->snapshot, stored->first_rule + i, &rule))
            return -1;
        enum rule_kind kind = kind_of_data_key(str_of(rule.data_key));
        if (kind == KIND_COUNT ||
            layer_add_rule(layer, run->arena, kind, str_copy(run->arena, str_of_text(rule.text)),
                           NO_LOCATION, kvs_separator, run->diags) < 0)
            return -1;
    }
    return 0;
}

static int recover_rules(struct decider *decider, struct invocation *run, const char *path)
{
    sr_info info = sr_snapshot_info(decider->snapshot);
    sr_layer layer;
    int status = 0;
    for (uint32_t i = 0; status == 0 && sr_layer_get(decider->snapshot, i, &layer); i++)
        status = recover_layer(decider, run, &layer, str_of_text(info.kvs_separator));
    if (status == 0 && ruleset_rule_count(&decider->set) == info.rule_count)
        return 0;
    diag_error(run->diags, (struct location){path}, "damaged-snapshot",
               "the snapshot's rules are damaged");
    return diag_fix(run->diags, "restore the snapshot, or compile it again");
}

static int open_binary(struct decider *decider, struct invocation *run, const char *path,
                       bool with_rules)
{
    if (snapshot_open(&decider->snapshot, run->arena, path, run->diags) < 0)
        return -1;
    sr_info info = sr_snapshot_info(decider->snapshot);
    struct str separator = str_of_text(info.kvs_separator);
    const char *wanted = option_value(run, "kvs-separator");
    if (wanted && !str_is(separator, wanted))
        return refuse_separator(run->diags, path);
    decider->reading = info.reading;
    if (load_reading(&decider->reading, run) < 0)
        return -1;
    bool reading_differs = decider->reading != info.reading;
    if ((with_rules || reading_differs) && recover_rules(decider, run, path) < 0)
        return -1;
    return reading_differs ? compile(decider, run, separator) : 0;
}

/* Looking into a pipe would use it up, so a pipe is taken for a snapshot.bin. */
static bool is_json(const char *path)
{
    struct arena scratch = {0};
    struct diags ignored = {&scratch};
    struct stream *stream;
    struct stat info;
    bool json = stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
                stream_open(&stream, &scratch, path, STREAM_NO_LIMIT, &ignored) == 0 &&
                snapshot_json_recognise(stream);
    arena_release(&scratch);
    return json;
}

/* From the snapshot at path, or without one from --rules. */
static enum exit_status open_rules(struct decider *decider, struct invocation *run,
                                   const char *path, bool with_rules)
{
    *decider = (struct decider){0};
    if (path && !is_json(path))
        return open_binary(decider, run, path, with_rules) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
    argument_vec sources = option_values(run, "rules");
    struct loaded loaded;
    enum exit_status status =
        path ? load_snapshot_json(&loaded, run, path) : load_sources(&loaded, run, &sources);
    if (status != STATUS_OK)
        return status;
    decider->set = loaded.set;
    decider->reading = loaded.reading;
    return compile(decider, run, loaded.kvs_separator) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}

static enum exit_status open_decider(struct decider *decider, struct invocation *run,
                                     bool with_rules)
{
    const char *path = option_value(run, "snapshot");
    if (!path == !option_given(run, "rules")) {
        diag_error(run->diags, NO_LOCATION, "usage", "%s needs either --rules or --snapshot",
                   run->command->name);
        diag_set_fix(run->diags, "see 'syncrules %s --help'", run->command->name);
        return STATUS_BAD_INPUT;
    }
    return open_rules(decider, run, path, with_rules);
}

enum exit_status decider_open(struct decider *decider, struct invocation *run)
{
    enum exit_status status = open_decider(decider, run, true);
    if (status == STATUS_OK)
        number_rules(decider, run->arena);
    return status;
}

enum exit_status decider_open_snapshot_only(struct decider *decider, struct invocation *run)
{
    return open_decider(decider, run, false);
}

enum exit_status decider_open_file(struct decider *decider, struct invocation *run,
                                   const char *path)
{
    return open_rules(decider, run, path, false);
}

int decider_compile(struct decider *decider, struct invocation *run, const struct ruleset *set,
                    unsigned reading, struct str kvs_separator)
{
    *decider = (struct decider){.reading = reading, .set = *set};
    number_rules(decider, run->arena);
    return compile(decider, run, kvs_separator);
}

sr_event decider_event(const struct event *event)
{
    sr_event_type put = event->value_unknown ? SR_PUT_KEY_ONLY : SR_PUT;
    return (sr_event){event->type == EVENT_DELETE ? SR_DELETE : put, event->key.ptr, event->key.len,
                      event->value.ptr, event->value.len};
}

enum action decider_action(sr_action action)
{
    static const enum action actions[] = {
        [SR_ACTION_UNKNOWN] = ACTION_UNKNOWN,
        [SR_ACTION_IGNORE] = ACTION_IGNORE,
        [SR_ACTION_SYNC] = ACTION_SYNC,
        [SR_ACTION_DELETE] = ACTION_DELETE,
    };
    return actions[action];
}

struct verdict decider_verdict(struct decider *decider, sr_verdict answer)
{
    struct verdict verdict = {decider_action(answer.action)};
    if (answer.rule == SR_NONE)
        return verdict;
    decider->decided[answer.rule] = true;
    verdict.layer = decider->set.layers.items[answer.layer];
    verdict.rule = decider->rules[answer.rule];
    return verdict;
}

struct verdict decider_decide(struct decider *decider, const struct event *event)
{
    sr_event question = decider_event(event);
    return decider_verdict(decider, sr_decide(decider->snapshot, &question));
}

struct coverage decider_coverage(struct arena *arena, const struct decider *decider)
{
    struct coverage coverage = {0};
    size_t number = 0;
    for (size_t i = 0; i < decider->set.layers.count; i++) {
        const struct layer *layer = decider->set.layers.items[i];
        for (size_t end = number + layer_rule_count(layer); number < end; number++) {
            const struct rule *rule = decider->rules[number];
            if (kinds[rule->kind].role == ROLE_SCOPE)
                continue;
            coverage.rule_count++;
            if (!decider->decided[number])
                VEC_PUSH(arena, &coverage.unused, (struct verdict){.layer = layer, .rule = rule});
        }
    }
    return coverage;
}

void coverage_print(FILE *stream, struct arena *arena, const struct coverage *coverage)
{
    size_t unused_count = coverage->unused.count;
    print_line(stream, COLOUR_BOLD, "Coverage: %zu of %zu %s decided a key%s",
               coverage->rule_count - unused_count, coverage->rule_count,
               plural(coverage->rule_count, "rule", "rules"),
               unused_count ? ". These decided none:" : ".");
    struct table table = {arena};
    VEC_EACH (const struct verdict, unused, &coverage->unused) {
        const struct rule *rule = unused->rule;
        if (rule->loc.file)
            table_cell(&table, COLOUR_DIM, "%s", location_text(arena, rule->loc).ptr);
        table_cell(&table, COLOUR_NONE, "%s", unused->layer->id.ptr);
        table_cell(&table, COLOUR_NONE, "%s", kinds[rule->kind].data_key);
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(rule->text));
        table_end_row(&table);
    }
    table_print(stream, &table, 2);
}
