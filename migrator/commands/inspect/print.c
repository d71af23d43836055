#include "commands/inspect/print.h"

#include "cli/table.h"
#include "rules/reading.h"

#include <inttypes.h>

static void print_header(struct arena *arena, const char *path, const sr_info *info)
{
    print_line(stdout, COLOUR_GREEN, "%s is a valid snapshot of %u %s in %u %s", path,
               info->rule_count, plural(info->rule_count, "rule", "rules"), info->layer_count,
               plural(info->layer_count, "layer", "layers"));
    struct str separator = str_of_text(info->kvs_separator);
    separator =
        separator.len ? str_printf(arena, "'%.*s'", STR_ARG(separator)) : STR("spaces or tabs");
    print_line(stdout, COLOUR_NONE, "  format version  %u", info->format_version);
    print_line(stdout, COLOUR_NONE, "  checksum        %016" PRIx64, info->checksum);
    print_line(stdout, COLOUR_NONE, "  reading         %s", reading_text(arena, info->reading).ptr);
    print_line(stdout, COLOUR_NONE, "  kvs separator   %s", separator.ptr);
}

static void add_size(struct table *table, const char *name, uint64_t len)
{
    table_cell(table, COLOUR_NONE, "%s", name);
    table_number(table, len);
    table_end_row(table);
}

static void print_sections(struct arena *arena, const sr_snapshot *snapshot, uint64_t file_len)
{
    struct table table = {arena};
    table_headings(&table, "SECTION|>BYTES");
    uint64_t rest = file_len;
    sr_section section;
    for (uint32_t i = 0; sr_section_get(snapshot, i, &section); i++) {
        add_size(&table, section.name, section.len);
        rest -= section.len;
    }
    add_size(&table, "header, padding", rest);
    add_size(&table, "total", file_len);
    putchar('\n');
    table_print(stdout, &table, 0);
}

static void print_layers(struct arena *arena, const sr_snapshot *snapshot)
{
    struct table table = {arena};
    table_headings(&table, ">ORDER|>WEIGHT|>RULES|SOURCE");
    sr_layer layer;
    for (uint32_t i = 0; sr_layer_get(snapshot, i, &layer); i++) {
        table_number(&table, i + 1);
        table_number(&table, (uint64_t)layer.weight);
        table_number(&table, layer.rule_count);
        table_cell(&table, COLOUR_NONE, "%.*s%s", STR_ARG(layer.source),
                   layer.is_baseline ? " (baseline)" : "");
        table_end_row(&table);
    }
    putchar('\n');
    table_print(stdout, &table, 0);
}

static void print_rules(const sr_snapshot *snapshot)
{
    sr_layer layer;
    sr_rule rule, previous = {SR_NONE, ""};
    for (uint32_t i = 0; sr_rule_get(snapshot, i, &rule); i++, previous = rule) {
        bool new_layer = rule.layer != previous.layer;
        if (new_layer && sr_layer_get(snapshot, rule.layer, &layer)) {
            putchar('\n');
            print_line(stdout, COLOUR_BOLD, "%.*s", STR_ARG(layer.source));
        }
        if (new_layer || strcmp(rule.data_key, previous.data_key) != 0)
            print_line(stdout, COLOUR_DIM, "  %s", rule.data_key);
        print_line(stdout, COLOUR_NONE, "    %.*s", STR_ARG(rule.text));
    }
}

static void print_pre_sync(const sr_snapshot *snapshot)
{
    sr_text prefix;
    for (uint32_t i = 0; sr_pre_sync_get(snapshot, i, &prefix); i++) {
        if (i == 0) {
            putchar('\n');
            print_line(stdout, COLOUR_BOLD, "Pre-sync order");
        }
        print_line(stdout, COLOUR_NONE, "  %.*s", STR_ARG(prefix));
    }
}

void print_snapshot(struct arena *arena, const char *path, const sr_snapshot *snapshot,
                    bool with_rules)
{
    sr_info info = sr_snapshot_info(snapshot);
    print_header(arena, path, &info);
    print_sections(arena, snapshot, info.len);
    print_layers(arena, snapshot);
    if (with_rules) {
        print_rules(snapshot);
        print_pre_sync(snapshot);
    }
}
