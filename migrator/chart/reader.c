/* A chart file's text, and the baseline in it. */
#include "chart/reader.h"

#include "input/manifest.h"
#include "input/unrendered.h"

int reader_start(struct reader *reader, struct arena *arena, const struct chart_context *context,
                 struct str bytes, const char *file, struct diags *diags)
{
    *reader = (struct reader){arena, diags, context};
    if (text_decode(&reader->text, arena, bytes, file, diags) < 0)
        return -1;
    reader->line_starts = text_line_starts(arena, reader->text.utf8);
    return 0;
}

int reader_obstruct(struct reader *reader, uint32_t line, const char *format, ...)
{
    struct buf what = {reader->arena};
    va_list args;
    va_start(args, format);
    buf_vprintf(&what, format, args);
    va_end(args);
    if (!reader->obstacle.what.len)
        reader->obstacle = (struct obstacle){line, buf_str(&what)};
    return -1;
}

size_t reader_line_count(const struct reader *reader)
{
    return reader->is_template ? reader->lines.count : reader->line_starts.count - 1;
}

struct outline_line reader_line(const struct reader *reader, size_t n)
{
    if (n < 1 || n > reader_line_count(reader))
        return (struct outline_line){.source_line = (uint32_t)reader->line_starts.count - 1};
    if (reader->is_template)
        return reader->lines.items[n - 1];
    struct str text = str_slice(reader->text.utf8, reader->line_starts.items[n - 1],
                                reader->line_starts.items[n]);
    while (text.len && (text.ptr[text.len - 1] == '\n' || text.ptr[text.len - 1] == '\r'))
        text.len--;
    uint32_t indent = 0;
    while (indent < text.len && text.ptr[indent] == ' ')
        indent++;
    return (struct outline_line){str_from(text, indent),     indent,           indent,
                                 .source_line = (uint32_t)n, .own_line = true, .in_data = true};
}

struct location reader_locate(const struct reader *reader, struct location loc)
{
    if (!reader->is_template || !loc.line)
        return loc;
    struct outline_line line = reader_line(reader, loc.line);
    return (struct location){loc.file, line.source_line, line.own_line ? loc.column : 0};
}

static member_vec locate_members(const struct reader *reader, const member_vec *members)
{
    member_vec located = {0};
    VEC_EACH (const struct member, member, members) {
        VEC(struct location) locs = {0};
        for (size_t i = 0; member->line_locs && i <= member->value.len; i++)
            if (i == member->value.len || member->value.ptr[i] == '\n')
                VEC_PUSH(reader->arena, &locs,
                         reader_locate(reader, member->line_locs[locs.count]));
        VEC_PUSH(reader->arena, &located, *member);
        VEC_LAST(&located)->loc = reader_locate(reader, member->loc);
        VEC_LAST(&located)->line_locs = locs.items;
    }
    return located;
}

struct configmap reader_locate_configmap(const struct reader *reader,
                                         const struct configmap *configmap)
{
    struct configmap located = *configmap;
    located.loc = reader_locate(reader, configmap->loc);
    located.labels = locate_members(reader, &configmap->labels);
    located.annotations = locate_members(reader, &configmap->annotations);
    located.data = locate_members(reader, &configmap->data);
    located.binary_data = locate_members(reader, &configmap->binary_data);
    return located;
}

static bool has_rules(const struct configmap *configmap)
{
    VEC_EACH (const struct member, member, &configmap->data)
        if (kind_of_data_key(member->key) != KIND_COUNT)
            return true;
    return false;
}

static int refuse_choice(struct reader *reader, const configmap_vec *all, struct str wanted)
{
    enum { MAX_LISTED = 5 };
    struct location loc = {reader->text.file};
    if (!all->count) {
        diag_error(reader->diags, loc, "no-baseline", "this file holds no ConfigMap");
        return diag_fix(reader->diags, "name the chart's " CHART_FILE_NAME
                                       ", or the output of: kubectl get configmaps -A -o yaml");
    }
    str_vec candidates = {0};
    VEC_EACH (const struct configmap, configmap, all)
        if (has_rules(configmap) && candidates.count < MAX_LISTED)
            VEC_PUSH(reader->arena, &candidates, configmap_id(reader->arena, configmap));
    diag_error(reader->diags, loc, "no-baseline", "none of the %zu ConfigMaps here is %.*s",
               all->count, STR_ARG(wanted));
    if (!candidates.count)
        return diag_fix(reader->diags, "none holds rules; dump them without a label selector");
    return diag_fix(reader->diags, "pick one with --baseline NS/NAME; rules are in %s",
                    str_join(reader->arena, &candidates, ", ").ptr);
}

/* The manifest reader checks the names of only those ConfigMaps that look like sources. */
static int check_identity(struct reader *reader, const struct configmap *baseline)
{
    if (is_namespace_name(baseline->ns) && is_object_name(baseline->name))
        return 0;
    diag_error(reader->diags, reader_locate(reader, baseline->loc), "invalid-name",
               "Kubernetes refuses '%s' as a ConfigMap's namespace and name",
               configmap_id(reader->arena, baseline).ptr);
    return diag_fix(reader->diags, "use lower-case letters, digits and '-' in both");
}

static int pick(size_t *index, struct reader *reader, configmap_vec *all)
{
    const struct chart_options *options = &reader->context->options;
    struct str wanted = options->baseline_id;
    if (!wanted.len)
        wanted = str_printf(reader->arena, "%.*s/" BASELINE_NAME, STR_ARG(options->release_ns));
    *index = all->count;
    for (size_t i = 0; i < all->count; i++) {
        struct configmap *configmap = &all->items[i];
        if (configmap->ns_missing) /* Helm installs it in the release's */
            configmap->ns = options->release_ns;
        configmap->ns_missing = false;
        if (all->count > 1 && !str_eq(configmap_id(reader->arena, configmap), wanted))
            continue;
        if (*index < all->count) {
            diag_error(reader->diags, reader_locate(reader, configmap->loc), "duplicate-configmap",
                       "%.*s is here twice, first at line %u", STR_ARG(wanted),
                       reader_locate(reader, all->items[*index].loc).line);
            return diag_fix(reader->diags, "keep one of them");
        }
        *index = i;
    }
    return *index < all->count ? check_identity(reader, &all->items[*index])
                               : refuse_choice(reader, all, wanted);
}

/* In a file of many, other ConfigMaps may hold templates of their own, such as alerts. */
static bool stands_apart_from_actions(const struct reader *reader, const configmap_vec *all,
                                      size_t index)
{
    const size_t *starts = reader->line_starts.items;
    size_t start = index ? starts[all->items[index].loc.line - 1] : 0;
    size_t end =
        index + 1 < all->count ? starts[all->items[index + 1].loc.line - 1] : reader->text.utf8.len;
    return all->items[index].uid.len || all->items[index].resource_version.len ||
           (start < end && !str_contains(str_slice(reader->text.utf8, start, end), STR("{{")));
}

int reader_pick_baseline(struct configmap *out, struct reader *reader)
{
    configmap_vec all = {0};
    size_t index;
    if (manifest_parse(&all, reader->arena, reader->text.utf8, reader->text.file, reader->diags) <
            0 ||
        pick(&index, reader, &all) < 0)
        return -1;
    *out = all.items[index];
    return 0;
}

/* Braces alone do not make a template of a file that lies in no chart. */
static bool try_as_manifest(struct configmap *out, const struct reader *reader)
{
    struct diags aside = {reader->arena};
    struct reader trial = *reader;
    trial.diags = &aside;
    configmap_vec all = {0};
    size_t index;
    if (manifest_parse(&all, trial.arena, trial.text.utf8, trial.text.file, &aside) < 0 ||
        pick(&index, &trial, &all) < 0 || !stands_apart_from_actions(reader, &all, index))
        return false;
    *out = all.items[index];
    diags_append(reader->diags, &aside);
    return true;
}

int reader_find_baseline(struct configmap *out, struct reader *reader, bool in_chart)
{
    struct str text = reader->text.utf8;
    if (!str_contains(text, STR("{{")) || (!in_chart && template_action_off(text) == STR_NOT_FOUND))
        return reader_pick_baseline(out, reader);
    if (!in_chart && try_as_manifest(out, reader))
        return 0;
    /* A dump with a fault: the manifest reader names it best. */
    if (!in_chart && str_contains(text, STR("resourceVersion")) &&
        !str_contains(text, STR(".Values")))
        return reader_pick_baseline(out, reader);

    struct template_tree tree;
    configmap_vec all = {0};
    size_t index;
    reader->is_template = true;
    if (template_parse(&tree, reader->arena, &reader->text, reader->diags) < 0 ||
        skeleton_read(&all, reader, &tree) < 0 || pick(&index, reader, &all) < 0)
        return -1;
    *out = all.items[index];
    return block_check_quotes(reader, &out->data);
}
