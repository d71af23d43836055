/* A chart file's text, and the baseline in it. */
#include "chart/read/reader.h"

#include "input/manifest.h"
#include "input/unrendered.h"

int reader_start(struct reader *reader, struct arena *arena, struct chart_context *context,
                 struct str bytes, const char *file, struct diags *diags)
{
    *reader =
        (struct reader){.arena = arena, .diags = diags, .context = context, .data_end = SIZE_MAX};
    if (text_decode(&reader->text, arena, bytes, file, diags) < 0)
        return -1;
    reader->line_starts = text_line_starts(arena, reader->text.utf8);
    return 0;
}

int reader_expand(struct reader *reader)
{
    const struct chart_context *context = reader->context;
    struct outline_input input = {.tree = &reader->tree,
                                  .answers = reader->is_blind ? NULL : context->answers,
                                  .values = reader->is_blind ? NULL : context->values,
                                  .release_ns = context->options.release_ns,
                                  .assumptions = &context->assumptions};
    if (outline_expand(&reader->outline, reader->arena, &input))
        return 0;
    input.only_taken = true;
    if (outline_expand(&reader->outline, reader->arena, &input))
        return 1;
    diag_error(reader->diags, (struct location){reader->text.file}, "too-large",
               "this template prints too much");
    return diag_fix(reader->diags, "check its ranges, and the lists that they are given");
}

int reader_irregular(struct reader *reader, size_t n, const char *what)
{
    reader->irregular.what = str_of(what);
    reader->irregular.line = reader_line(reader, n).source_line;

    return -1;
}

size_t reader_line_count(const struct reader *reader)
{
    return reader->is_template ? reader->outline.lines.count : reader->line_starts.count - 1;
}

struct outline_line reader_line(const struct reader *reader, size_t n)
{
    if (n < 1 || n > reader_line_count(reader))
        return (struct outline_line){.source_line = (uint32_t)reader->line_starts.count - 1};
    if (reader->is_template)
        return reader->outline.lines.items[n - 1];
    struct str text = str_slice(reader->text.utf8, reader->line_starts.items[n - 1],
                                reader->line_starts.items[n]);
    while (text.len && (text.ptr[text.len - 1] == '\n' || text.ptr[text.len - 1] == '\r'))
        text.len--;
    uint32_t indent = 0;
    while (indent < text.len && text.ptr[indent] == ' ')
        indent++;
    return (struct outline_line){.text = str_from(text, indent),
                                 .indent = indent,
                                 .source_line = (uint32_t)n,
                                 .is_own_line = true};
}

struct location reader_locate(const struct reader *reader, struct location loc)
{
    if (!reader->is_template || !loc.line)
        return loc;
    struct outline_line line = reader_line(reader, loc.line);
    return (struct location){
        .file = loc.file, .line = line.source_line, .column = line.is_own_line ? loc.column : 0};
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

/* The one ConfigMap of a file is the baseline, unless the real one is switched off. */
static bool is_named_where_off(const struct reader *reader, struct str id)
{
    struct str name = str_from(id, str_find_byte(id, '/') + 1);
    VEC_EACH (const struct outline_line, line, &reader->outline.lines)
        if (!path_is_active(line->path) && str_starts(line->text, STR("name:")) &&
            str_contains(line->text, name))
            return true;
    return false;
}

static int refuse_choice(struct reader *reader, const configmap_vec *all, struct str wanted)
{
    enum { MAX_LISTED = 5 };
    struct location loc = {reader->text.file};
    if (reader->is_template && (!all->count || is_named_where_off(reader, wanted))) {
        diag_error(reader->diags, loc, "baseline-not-shipped",
                   "this file gives no baseline under the values given");
        return diag_fix(reader->diags, "give the values that switch it on, with --values or --set");
    }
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
    bool needs_name = all->count > 1 || is_named_where_off(reader, wanted);
    *index = all->count;
    for (size_t i = 0; i < all->count; i++) {
        struct configmap *configmap = &all->items[i];
        if (configmap->ns_missing) /* Helm installs it in the release's */
            configmap->ns = options->release_ns;
        configmap->ns_missing = false;
        if (needs_name && !str_eq(configmap_id(reader->arena, configmap), wanted))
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

/* Lines that are off, or not known, are left blank, so that line numbers stay the outline's. */
static struct str printed_lines(const struct reader *reader)
{
    struct buf yaml = {reader->arena};
    VEC_EACH (const struct outline_line, line, &reader->outline.lines) {
        if (line_is_real(line) && path_is_active(line->path)) {
            buf_repeat(&yaml, ' ', line->indent);
            /* A trim mark often joins the first line to "---", and Helm parts them again. */
            bool is_joined = !line->indent && str_starts(line->text, STR("---")) &&
                             template_name_len(str_from(line->text, 3));
            buf_add(&yaml, str_from(line->text, is_joined ? 3 : 0));
        }
        buf_putc(&yaml, '\n');
    }
    return buf_str(&yaml);
}

int reader_find_baseline(struct configmap *out, struct reader *reader)
{
    struct diags found = {reader->arena};
    configmap_vec all = {0};
    size_t index;
    manifest_parse(&all, reader->arena,
                   reader->is_template ? printed_lines(reader) : reader->text.utf8,
                   reader->text.file, &found);
    VEC_EACH (struct diag, diag, &found.list)
        diag->loc = reader_locate(reader, diag->loc);
    if (diags_append(reader->diags, &found) < 0 || pick(&index, reader, &all) < 0)
        return -1;
    *out = all.items[index];
    return 0;
}

bool reader_try_manifest(int *status, struct configmap *out, struct reader *reader)
{
    struct str text = reader->text.utf8;
    struct diags aside = {reader->arena};
    struct reader trial = *reader;
    configmap_vec all = {0};
    size_t index = 0;
    trial.diags = &aside;
    *status = manifest_parse(&all, trial.arena, text, trial.text.file, &aside) < 0
                  ? -1
                  : pick(&index, &trial, &all);
    /* A dump with a fault is no template either: the manifest reader names it best. */
    bool is_manifest =
        (*status == 0 && stands_apart_from_actions(reader, &all, index)) ||
        template_action_off(text) == STR_NOT_FOUND ||
        (str_contains(text, STR("resourceVersion")) && !str_contains(text, STR(".Values")));
    if (is_manifest)
        diags_append(reader->diags, &aside);
    if (is_manifest && *status == 0)
        *out = all.items[index];
    return is_manifest;
}
