#include "emit/rule_sources.h"

#include "emit/yaml_text.h"
#include "input/document.h"
#include "input/manifest.h"

static size_t count_objects(const node_vec *documents)
{
    size_t count = 0;
    for (size_t i = 0; i < documents->count; i++) {
        const struct node *items = node_get(documents->items[i], "items");
        count += items ? items->items.count : 1;
    }
    return count;
}

static void add_members(struct buf *out, const char *name, const member_vec *members)
{
    if (members->count)
        buf_printf(out, "  %s:\n", name);
    VEC_EACH (const struct member, member, members) {
        buf_puts(out, "    ");
        yaml_scalar(out, member->key);
        yaml_member(out, "", member->value);
    }
}

static void add_source(struct buf *out, const struct configmap *configmap)
{
    buf_puts(out, "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n");
    yaml_member(out, "  name", configmap->name);
    yaml_member(out, "  namespace", configmap->ns);
    if (configmap->resource_version
            .len) /* so that kubectl refuses to apply it over a later version */
        yaml_member(out, "  resourceVersion", configmap->resource_version);
    add_members(out, "labels", &configmap->labels);
    add_members(out, "annotations", &configmap->annotations);
    buf_puts(out, "data:\n");
    VEC_EACH (const struct member, member, &configmap->data) {
        str_vec lines = {0};
        for (struct str rest = member->value, line; str_next(&line, &rest, '\n');)
            if (str_trim(line).len)
                VEC_PUSH(out->arena, &lines, str_trim(line));
        buf_printf(out, "  %.*s: %s", STR_ARG(member->key), lines.count ? "" : "\"\"\n");
        if (lines.count)
            yaml_lines(out, &lines, 4);
    }
}

struct str emit_rule_sources(struct arena *arena, struct str bytes, struct str baseline_id,
                             struct str release_ns)
{
    struct diags unheard = {arena};
    configmap_vec all = {0};
    node_vec documents = {0};
    struct buf out = {arena};
    size_t count = 0;
    manifest_parse(&all, arena, bytes, "", &unheard);
    VEC_EACH (struct configmap, configmap, &all) {
        configmap->ns = configmap->ns_missing ? release_ns : configmap->ns;
        if (!source_is_selected(configmap, &(struct source_options){baseline_id}))
            continue;
        add_source(&out, configmap);
        count++;
    }
    bool has_others = documents_parse(&documents, arena, bytes, "", &unheard) < 0 ||
                      count_objects(&documents) > count;
    return has_others ? buf_str(&out) : bytes;
}
