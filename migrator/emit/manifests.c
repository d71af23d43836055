/* Written by hand, because libyaml's emitter cannot write comments and gives up literal style for
 * harmless text. The proof parses the result again. */
#include "emit/manifests.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/intern.h"
#include "base/utf8.h"
#include "emit/guard_list.h"
#include "emit/wording.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

/* Room for the names, the labels and the status annotations. */
enum { METADATA_ALLOWANCE_LEN = 8192 };

/* Would every YAML version read this, unquoted, as the same string? */
static bool is_plain_scalar(struct str text)
{
    static const char *const keywords[] = {"y",   "n",    "yes",   "no",  "on",
                                           "off", "true", "false", "null"};
    if (!text.len || !(isalpha((unsigned char)text.ptr[0]) || text.ptr[0] == '/') ||
        str_ends(text, STR(" ")))
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (!isalnum((unsigned char)text.ptr[i]) &&
            str_find_byte(STR("-._/ "), text.ptr[i]) == STR_NOT_FOUND)
            return false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (text.len == strlen(keywords[i]) && strncasecmp(text.ptr, keywords[i], text.len) == 0)
            return false;
    return true;
}

static void add_member(struct buf *out, const char *lead, struct str value)
{
    buf_printf(out, "%s: ", lead);
    if (is_plain_scalar(value))
        buf_add(out, value);
    else
        escape_quoted(out, value);
    buf_putc(out, '\n');
}

static void add_bytes_member(struct buf *out, const char *lead, struct str bytes)
{
    struct text_member member = text_or_base64(out->arena, lead, bytes);
    if (member.name == lead)
        add_member(out, lead, bytes);
    else
        buf_printf(out, "%s: \"%s\"\n", member.name, member.text.ptr);
}

static void add_comment(struct buf *out, const char *lead, struct str text)
{
    buf_printf(out, "# %s", lead);
    escape_terminal(out, text);
    buf_putc(out, '\n');
}

static bool fits_literal_block(const str_vec *lines)
{
    VEC_EACH (const struct str, line, lines) {
        for (struct str rest = *line; rest.len;) {
            uint32_t symbol = utf8_next(&rest);
            if (symbol != '\t' && is_unprintable(symbol))
                return false;
        }
    }
    return true;
}

static void add_lines(struct buf *out, const str_vec *lines, int indent)
{
    bool literal = fits_literal_block(lines);
    buf_puts(out, literal ? "|" : "\"\\");
    VEC_EACH (const struct str, line, lines) {
        buf_printf(out, "\n%*s", indent, "");
        if (literal) {
            buf_add(out, *line);
            continue;
        }
        /* Still one rule a line: a backslash hides the break and the indentation after it. */
        struct str quoted = str_of(escaped(out->arena, escape_quoted, *line));
        buf_add(out, str_slice(quoted, 1, quoted.len - 1));
        buf_puts(out, line == VEC_LAST(lines) ? "\\n\"" : "\\n\\");
    }
    buf_putc(out, '\n');
}

/* Fills lines[kind].keys. */
static void collect_lines(struct intern lines[KIND_COUNT], struct arena *arena,
                          const struct migration *migration,
                          const struct planned_configmap *configmap)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        lines[kind] = (struct intern){arena};
    VEC_EACH (const struct carried_rule, rule, &configmap->carried)
        intern_add(&lines[rule->kind], rule->text, NULL);
    VEC_EACH (const size_t, index, &configmap->entries) {
        const struct rule *rule = &migration->entries.items[*index].line.rule;
        intern_add(&lines[rule->kind], rule->text, NULL);
    }
    VEC_EACH (const struct guard, guard, &configmap->guards)
        intern_add(&lines[guard->kind], guard->text, NULL);
}

static void add_guard_comment(struct buf *out, struct arena *scratch,
                              const struct migration *migration, const struct guard *guard)
{
    buf_printf(out, "#\n# Guard in %s\n", kinds[guard->kind].data_key);
    add_comment(out, "  rule:    ", guard->text);
    add_comment(out, "  source:  ", guard_origin_text(scratch, migration, guard));
    add_comment(out, "  without: ", example_text(scratch, &guard->flips));
}

static void add_configmap(struct buf *out, const struct migration *migration,
                          const struct planned_configmap *configmap)
{
    struct arena scratch = {0};
    guard_note_vec carried = carried_guards(&scratch, migration, configmap);
    if (configmap->guards.count || carried.count)
        buf_puts(out, "# A guard makes this layer conclude as the baseline did. "
                      "Removing one changes what is replicated.\n");
    VEC_EACH (const struct guard_note, note, &carried) {
        buf_printf(out, "#\n# Guard in %s, from an earlier round\n", kinds[note->kind].data_key);
        add_comment(out, "  rule:    ", note->text);
        add_comment(out, "  copies:  ", note->original);
    }
    VEC_EACH (const struct guard, guard, &configmap->guards)
        add_guard_comment(out, &scratch, migration, guard);

    buf_puts(out, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n");
    add_member(out, "  name", configmap->name);
    add_member(out, "  namespace", configmap->ns);
    buf_printf(out,
               "  labels:\n    " LABEL_ENABLED ": \"true\"\n"
               "  annotations:\n    " ANNOTATION_WEIGHT ": \"%" PRId64 "\"\n",
               configmap->weight);
    str_vec notes = guard_note_lines(&scratch, migration, configmap);
    if (notes.count) {
        buf_puts(out, "    " ANNOTATION_GUARDS ": ");
        add_lines(out, &notes, 6);
    }
    buf_puts(out, "data:\n");

    struct intern lines[KIND_COUNT];
    collect_lines(lines, &scratch, migration, configmap);
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        if (!lines[kind].keys.count)
            continue;
        buf_printf(out, "  %s: ", kinds[kind].data_key);
        add_lines(out, &lines[kind].keys, 4);
    }
    arena_release(&scratch);
}

struct str emit_configmaps(struct arena *arena, const struct migration *migration,
                           const struct product *product)
{
    struct buf out = {arena};
    add_comment(&out, "etcd-sync replication rules of ", product->name);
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
    buf_puts(&out,
             "# Expected verdicts once the baseline is cleaned up. Until then another layer "
             "may be the one\n# that decides. Run: syncrules test tests.yaml --rules SOURCE\n");
    buf_puts(&out, product->tests.count ? "tests:\n" : "tests: []\n");
    VEC_EACH (const struct product_test, test, &product->tests) {
        add_member(&out, "  - name", test->name);
        add_member(&out, "    event", str_of(event_name(test->event.type)));
        add_bytes_member(&out, "    key", test->event.key);
        if (test->event.type == EVENT_PUT)
            add_bytes_member(&out, "    value", test->event.value);
        add_member(&out, "    action", str_of(action_name(test->action)));
        if (test->source.len)
            add_member(&out, "    source", test->source);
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
        str_vec notes = guard_note_lines(&scratch, migration, configmap);
        VEC_EACH (const struct str, line, &notes)
            len += 2 * json_line_len(*line);
        too_large |= len > CONFIGMAP_MAX_ANNOTATIONS_LEN;
        arena_release(&scratch);
    }
    return too_large;
}
