#include "emit/manifests.h"

#include "base/escape.h"
#include "base/intern.h"
#include "base/utf8.h"
#include "emit/guard_list.h"
#include "emit/yaml_text.h"
#include "migration/planned_lines.h"
#include "rules/marks.h"

#include <inttypes.h>

/* Room for the names, the labels and the status annotations. */
enum { METADATA_ALLOWANCE_LEN = 8192 };

/* Fills lines[kind].keys. */
static void collect_lines(struct intern lines[KIND_COUNT], struct arena *arena,
                          const struct migration *migration,
                          const struct planned_configmap *configmap)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        lines[kind] = (struct intern){arena};
    line_vec planned = planned_lines(arena, migration, configmap);
    VEC_EACH (const struct chart_entry, line, &planned)
        if (line->active)
            intern_add(&lines[line->rule.kind], line->rule.text, NULL);
}

static str_vec known_finding_lines(struct arena *arena, const struct planned_configmap *configmap)
{
    struct intern lines = known_lines(arena, configmap->carried_known);
    VEC_EACH (const struct known_finding, finding, &configmap->known)
        intern_add(&lines,
                   str_trim(str_printf(arena, "%.*s %.*s", STR_ARG(finding->code),
                                       STR_ARG(finding->rule))),
                   NULL);
    return lines.keys;
}

static void add_annotation(struct buf *out, const char *name, str_vec lines)
{
    if (!lines.count)
        return;
    buf_printf(out, "    %s: ", name);
    yaml_lines(out, &lines, 6);
}

void emit_metadata(struct buf *out, const struct layer *layer)
{
    struct str name = layer->migrated_as, ns = {0};
    str_next(&ns, &name, '/');
    buf_puts(out, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n");
    yaml_member(out, "  name", name);
    yaml_member(out, "  namespace", ns);
    buf_printf(out,
               "  labels:\n    " LABEL_ENABLED ": \"true\"\n"
               "  annotations:\n    " ANNOTATION_WEIGHT ": \"%" PRId64 "\"\n",
               layer->weight);
    yaml_member(out, "    " ANNOTATION_MIGRATED, layer->migrated_as);
    yaml_member(out, "    " ANNOTATION_ACCEPTED, risks_text(out->arena, layer->accepted));
    add_annotation(out, ANNOTATION_ASSUMED, known_lines(out->arena, layer->assumed).keys);
}

void emit_configmap_head(struct buf *out, const struct migration *migration,
                         const struct planned_configmap *configmap)
{
    struct arena scratch = {0};
    emit_metadata(
        out, &(struct layer){
                 .migrated_as = layer_id(&scratch, configmap->ns, configmap->name),
                 .weight = configmap->weight,
                 .accepted = migration->accepted | configmap->carried_risks,
                 .assumed = str_printf(&scratch, "%.*s\n%s", STR_ARG(configmap->carried_assumed),
                                       str_join(&scratch, &migration->assumptions, "\n").ptr)});
    if (lines_use_values(planned_lines(&scratch, migration, configmap)))
        buf_puts(out, "    " ANNOTATION_USES_VALUES ": \"true\"\n");
    add_annotation(out, ANNOTATION_KNOWN, known_finding_lines(&scratch, configmap));
    str_vec guards = guard_note_lines(&scratch, migration, configmap);
    if (guards.count)
        buf_puts(out, "    # Guards: copies that make this layer act as the baseline did. "
                      "`syncrules refresh` updates them.\n");
    add_annotation(out, ANNOTATION_GUARDS, guards);
    buf_puts(out, "data:\n");
    arena_release(&scratch);
}

static bool same_lines(const str_vec *a, const str_vec *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = str_eq(a->items[i], b->items[i]);
    return same;
}

/* A value holds nothing but rules, so a comment stands above the data key. A
 * heading goes with the first line under it, and any other line's comment with that line. */
static void add_entry_comments(struct buf *out, const struct entry *entry, bool is_first)
{
    const struct chart_entry *line = &entry->line;
    bool opens_section = is_first || !same_lines(&entry[-1].line.heading, &line->heading) ||
                         entry[-1].line.rule.kind != line->rule.kind;
    if (opens_section && !same_lines(&line->heading, &line->comments))
        VEC_EACH (const struct str, comment, &line->heading)
            yaml_comment(out, "  ", *comment);
    VEC_EACH (const struct str, comment, &line->comments)
        yaml_comment(out, "  ", *comment);
}

static bool is_carried(const struct planned_configmap *configmap, const struct rule *rule)
{
    VEC_EACH (const struct chart_entry, line, &configmap->carried)
        if (line->rule.kind == rule->kind && str_eq(line->rule.text, rule->text))
            return true;
    return false;
}

void emit_key_comments(struct buf *out, const struct migration *migration,
                       const struct planned_configmap *configmap, enum rule_kind kind)
{
    struct arena scratch = {0};
    struct buf carried = {&scratch}, fresh = {&scratch};
    VEC_EACH (const struct rule, comment, &configmap->carried_comments)
        if (comment->kind == kind)
            yaml_comment(&carried, "  ", comment->text);
    buf_add(out, buf_str(&carried));

    /* The ConfigMap lists a repeated rule once, but each of its lines may have a comment. */
    const struct entry *sibling =
        configmap->entries.count ? &migration->entries.items[configmap->entries.items[0]] : NULL;
    index_vec owned =
        sibling ? migration->products.items[sibling->product].entries : (index_vec){0};
    size_t seen = configmap->carried.count, commented = 0, len_unnamed = 0;
    VEC_EACH (const size_t, index, &owned) {
        const struct entry *entry = &migration->entries.items[*index];
        if (!entry->moved || entry->configmap != sibling->configmap ||
            entry->line.rule.kind != kind)
            continue;
        fresh.len = 0;
        add_entry_comments(&fresh, entry, *index == 0);
        seen++;
        if (!fresh.len || (str_contains(buf_str(&carried), buf_str(&fresh)) &&
                           is_carried(configmap, &entry->line.rule)))
            continue;
        buf_add(out, buf_str(&fresh));
        commented++;
        len_unnamed = seen == 1 ? out->len : 0;
        yaml_comment(out, "  #   ", entry->line.rule.text);
    }
    /* Each names its rule, unless it is alone and about the first. */
    if (commented == 1 && len_unnamed)
        out->len = len_unnamed;
    arena_release(&scratch);
}

static void add_starter_data(struct buf *out)
{
    buf_puts(out, "  # One rule a line, as in\n"
                  "  #   sync-prefix-file.txt: |\n"
                  "  #     /registry/example.com/widgets/\n"
                  "  # Before you apply it, run: syncrules check . --strict\n"
                  "  ignore-prefix-file.txt: \"\"\n"
                  "  sync-prefix-file.txt: \"\"\n");
}

static void add_configmap(struct buf *out, const struct migration *migration,
                          const struct planned_configmap *configmap)
{
    struct arena scratch = {0};
    struct intern lines[KIND_COUNT];
    collect_lines(lines, &scratch, migration, configmap);
    emit_configmap_head(out, migration, configmap);
    size_t head_len = out->len;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!lines[kind].keys.count)
            continue;
        emit_key_comments(out, migration, configmap, kind);
        buf_printf(out, "  %s: ", kinds[kind].data_key);
        yaml_lines(out, &lines[kind].keys, 4);
    }
    if (out->len == head_len && planned_lines(&scratch, migration, configmap).count)
        buf_puts(out, "  {} # The values given switch every line off.\n");
    else if (out->len == head_len)
        add_starter_data(out);
    arena_release(&scratch);
}

struct str emit_configmaps(struct arena *arena, const struct migration *migration,
                           const struct product *product)
{
    struct buf out = {arena};
    yaml_comment(&out, MANIFEST_TITLE, product->name);
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        if (configmap != product->configmaps.items)
            buf_puts(&out, "---\n");
        add_configmap(&out, migration, configmap);
    }
    return buf_str(&out);
}

struct str emit_kustomization(struct arena *arena)
{
    return str_copy(arena, STR("apiVersion: kustomize.config.k8s.io/v1beta1\n"
                               "kind: Kustomization\n"
                               "resources:\n"
                               "  - configmap.yaml\n"));
}

struct str emit_tests(struct arena *arena, const struct product *product)
{
    struct buf out = {arena};
    buf_puts(&out, "# Expected verdicts, before the clean-up and after it.\n"
                   "# Run: syncrules test tests.yaml --rules configmap.yaml --rules BASELINE\n");
    buf_puts(&out, product->tests.count ? "tests:\n" : "tests: []\n");
    VEC_EACH (const struct product_test, test, &product->tests) {
        yaml_member(&out, "  - name", test->name);
        yaml_member(&out, "    event", str_of(event_name(test->event.type)));
        yaml_bytes_member(&out, "    key", test->event.key);
        if (test->event.type == EVENT_PUT)
            yaml_bytes_member(&out, "    value", test->event.value);
        yaml_member(&out, "    action", str_of(action_name(test->action)));
        if (test->source.len)
            yaml_member(&out, "    source", test->source);
    }
    return buf_str(&out);
}

/* An upper bound on a line's length in Go's JSON, which spells <, >, & and others as \uNNNN. */
static size_t json_line_len(struct str line)
{
    size_t len = line.len + strlen("\\n");
    while (line.len) {
        uint32_t symbol = utf8_next(&line);
        if (symbol == '<' || symbol == '>' || symbol == '&' || is_unprintable(symbol))
            len += strlen("u0000");
        else if (symbol == '"' || symbol == '\\')
            len++;
    }
    return len;
}

bool needs_server_side_apply(const struct migration *migration, const struct product *product)
{
    bool too_large = false;
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        struct arena scratch = {0};
        struct intern lines[KIND_COUNT];
        collect_lines(lines, &scratch, migration, configmap);
        size_t len = METADATA_ALLOWANCE_LEN;
        for (size_t kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct str, line, &lines[kind].keys)
                len += json_line_len(*line);
        /* The notes count twice: as an annotation, and inside the copy. */
        const str_vec notes[] = {guard_note_lines(&scratch, migration, configmap),
                                 known_finding_lines(&scratch, configmap)};
        for (size_t i = 0; i < COUNT_OF(notes); i++)
            VEC_EACH (const struct str, line, &notes[i])
                len += 2 * json_line_len(*line);
        too_large |= len > CONFIGMAP_MAX_ANNOTATIONS_LEN;
        arena_release(&scratch);
    }
    return too_large;
}
