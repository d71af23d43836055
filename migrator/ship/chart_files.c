#include "ship/chart_files.h"

#include "base/escape.h"
#include "emit/manifests.h"
#include "emit/yaml_text.h"
#include "migration/planned_lines.h"
#include "json/build.h"
/* A template under construction. */
struct template_text {
    struct buf out;
    const struct migration *migration;
    switch_test_vec open; /* the `if`s that have not ended */
};

static void add_literal(struct template_text *text, struct str literal)
{
    buf_add(&text->out, str_replace(text->out.arena, literal, STR("{{"), STR(TEMPLATE_BRACES)));
}

static size_t common_count(switch_test_vec a, switch_test_vec b)
{
    size_t count = 0;
    while (count < a.count && count < b.count &&
           a.items[count].switch_index == b.items[count].switch_index &&
           a.items[count].wanted == b.items[count].wanted)
        count++;
    return count;
}

/* Ends and opens `if`s until just these are open. They nest in the baseline's order, so that no
 * test reaches into a value that an outer one has found missing. */
static void enter(struct template_text *text, switch_test_vec tests)
{
    size_t kept = common_count(text->open, tests);
    for (size_t i = kept; i < text->open.count; i++)
        buf_puts(&text->out, "    {{- end }}\n");
    for (size_t i = kept; i < tests.count; i++) {
        struct str test = text->migration->switches.items[tests.items[i].switch_index].test;
        buf_printf(&text->out,
                   tests.items[i].wanted ? "    {{- if %.*s }}\n" : "    {{- if not (%.*s) }}\n",
                   STR_ARG(test));
    }
    text->open = tests;
}

static void add_data_key(struct template_text *text, const struct planned_configmap *configmap,
                         const line_vec *lines, enum rule_kind kind)
{
    struct buf comments = {text->out.arena};
    emit_key_comments(&comments, text->migration, configmap, kind);
    add_literal(text, buf_str(&comments));
    buf_printf(&text->out, "  %s: |\n", kinds[kind].data_key);
    VEC_EACH (const struct chart_entry, line, lines) {
        if (line->rule.kind != kind)
            continue;
        enter(text, line->tests);
        buf_puts(&text->out, "    ");
        if (line->source.len)
            buf_add(&text->out, line->source);
        else
            add_literal(text, line->rule.text);
        buf_putc(&text->out, '\n');
    }
    enter(text, (switch_test_vec){0});
}

struct file_content emit_chart_template(struct arena *arena, const struct migration *migration,
                                        const struct planned_configmap *configmap)
{
    struct template_text text = {{arena}, migration};
    line_vec lines = planned_lines(arena, migration, configmap);
    bool used[KIND_COUNT] = {[KIND_SYNC_PREFIX] = !lines.count};
    VEC_EACH (const struct chart_entry, line, &lines)
        used[line->rule.kind] = true;

    /* The ConfigMap and its data keys are there in every setting, so that `status` can tell that
     * it was applied, and `refresh` where to add a line. */
    struct buf head = {arena};
    emit_configmap_head(&head, migration, configmap);
    add_literal(&text, buf_str(&head));
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        if (used[kind])
            add_data_key(&text, configmap, &lines, kind);
    return (struct file_content){
        str_printf(arena, "templates/%.*s.yaml", STR_ARG(configmap->name)).ptr, buf_str(&text.out)};
}

/* Maps as blocks; anything else as JSON, which YAML reads alike. */
static void add_values(struct buf *out, json_t *map, int indent)
{
    const char *key;
    json_t *value;
    json_object_foreach (map, key, value) {
        buf_printf(out, "%*s", indent, "");
        yaml_scalar(out, str_of(key));
        buf_puts(out, json_object_size(value) ? ":\n" : ": ");
        if (json_object_size(value)) {
            add_values(out, value, indent + 2);
        } else if (json_is_string(value)) {
            yaml_scalar(out, (struct str){json_string_value(value), json_string_length(value)});
            buf_putc(out, '\n');
        } else {
            buf_add(out, json_finish(out->arena, json_incref(value), JSON_ONE_LINE));
        }
    }
}

struct str emit_chart_values(struct arena *arena, const str_vec *layers)
{
    json_t *values = json_checked(json_object());
    VEC_EACH (const struct str, layer, layers) {
        json_t *more = json_loadb(layer->ptr, layer->len, JSON_ALLOW_NUL, NULL);
        json_object_update_recursive(values, more);
        json_decref(more);
    }
    struct buf out = {arena};
    buf_puts(&out,
             CHART_VALUES_TITLE ". These defaults are that chart's.\n"
                                "# If the two differ on a site, replication changes there.\n");
    if (!json_object_size(values))
        buf_puts(&out, "{}\n");
    add_values(&out, values, 0);
    json_decref(values);
    return buf_str(&out);
}

out_file_vec emit_product_chart(struct arena *arena, const struct migration *migration,
                                const struct product *product)
{
    out_file_vec files = {0};
    if (!has_chart(product))
        return files;
    VEC_PUSH(arena, &files,
             (struct file_content){
                 "Chart.yaml", str_printf(arena,
                                          "apiVersion: v2\n"
                                          "name: %.*s-etcd-sync-rules\n"
                                          "description: The etcd-sync replication rules of %.*s\n"
                                          "version: 0.1.0\n",
                                          STR_ARG(product->name), STR_ARG(product->name))});
    VEC_PUSH(
        arena, &files,
        (struct file_content){"values.yaml", emit_chart_values(arena, &product->chart_values)});
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        VEC_PUSH(arena, &files, emit_chart_template(arena, migration, configmap));
    return files;
}
