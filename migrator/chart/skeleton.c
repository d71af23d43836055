/* An outline as one YAML text. Inside data it holds the lines of every branch. Outside, where only
 * the name and the weight matter, it holds the lines that are known under the values given. */
#include "base/utf8.h"
#include "chart/reader.h"
#include "input/manifest.h"

#define REPEAT_MARK ".branch-"

enum { MAX_QUOTED_LEN = 60 };

struct skeleton {
    struct reader *reader;
    struct buf yaml;
    bool in_data, saw_data, has_branches;
    bool lacks_lines; /* an action outside data prints lines that we do not know */
    bool metadata_starts;
    bool guessed[2]; /* this metadata's namespace, and its name */
    uint32_t data_indent, metadata_indent;
    uint32_t dropped_indent;       /* lines deeper than this hang from one that was dropped */
    index_vec headers[KIND_COUNT]; /* the lines of this data that name each key */
    const struct scope *data_scope;
    const struct outline_line *first_unknown, *branching_end;
};

/* Does the text start with this key, quoted or not, and a colon? */
static bool has_key(struct str text, const char *key)
{
    size_t quotes = str_starts(text, STR("\"")) || str_starts(text, STR("'"));
    size_t end = strlen(key) + 2 * quotes;
    return end < text.len && str_starts(str_from(text, quotes), str_of(key)) &&
           str_starts(str_trim(str_from(text, end)), STR(":"));
}

static struct str cause_text(const struct reader *reader, const struct outline_line *line)
{
    struct str cause = {0}, rest = line->cause;
    text_next_line(&cause, &rest);
    if (cause.len <= MAX_QUOTED_LEN && !rest.len)
        return cause;
    cause.len = utf8_valid_len(
        str_slice(cause, 0, cause.len < MAX_QUOTED_LEN ? cause.len : MAX_QUOTED_LEN));
    return str_printf(reader->arena, "%.*s...", STR_ARG(cause));
}

static uint32_t line_of(const struct reader *reader, struct str source)
{
    struct outline_input input = {&reader->text, &reader->line_starts};
    return outline_line_of(&input, source.ptr);
}

static int obstruct_by(struct reader *reader, const struct outline_line *line)
{
    if (line->may_join && line->doubt != DOUBT_OPAQUE)
        return reader_obstruct(reader, line->source_line,
                               "this text may join the line before it, depending on a condition");
    return reader_obstruct(reader, line_of(reader, line->cause),
                           "'%.*s' is outside the template subset that syncrules reads",
                           STR_ARG(cause_text(reader, line)));
}

static int refuse_missing(struct reader *reader, const struct outline_line *line)
{
    struct location loc = {reader->text.file, line_of(reader, line->cause)};
    if (!scope_is_active(line->scope)) {
        diag_note(reader->diags, loc, "missing-value",
                  "'%.*s' has no value, so this line, which is switched off, is not covered",
                  STR_ARG(cause_text(reader, line)));
        return 0;
    }
    diag_error(reader->diags, loc, "missing-value",
               "'%.*s' has no value; Helm would print nothing, and so widen the rule",
               STR_ARG(cause_text(reader, line)));
    return diag_fix(reader->diags, "give it one in values.yaml, or with --values or --set");
}

static void write_line(struct skeleton *skeleton, uint32_t indent, struct str text)
{
    memset(buf_extend(&skeleton->yaml, indent), ' ', indent);
    buf_add(&skeleton->yaml, text);
    buf_putc(&skeleton->yaml, '\n');
}

static void drop_line(struct skeleton *skeleton, struct outline_line *line)
{
    line->absent = true;
    write_line(skeleton, 0, STR(""));
}

/* Two branches that exclude each other may both have a data key, but one YAML mapping may not. */
static struct str distinct_key(struct skeleton *skeleton, struct outline_line *line)
{
    enum { MAX_BRANCHES = 100 };
    const struct outline_line *lines = skeleton->reader->lines.items;
    struct str key, rest = line->text;
    enum rule_kind kind = str_next(&key, &rest, ':') ? kind_of_data_key(key) : KIND_COUNT;
    if (kind == KIND_COUNT || skeleton->headers[kind].count > MAX_BRANCHES)
        return line->text;
    index_vec *headers = &skeleton->headers[kind];
    line->key_repeated = headers->count > 0;
    VEC_EACH (const size_t, other, headers)
        line->key_repeated &= lines[*other].indent_min == line->indent_min &&
                              scopes_exclude(lines[*other].scope, line->scope);
    VEC_PUSH(skeleton->reader->arena, headers, (size_t)(line - lines));
    if (!line->key_repeated)
        return line->text;
    return str_printf(skeleton->reader->arena, "%.*s" REPEAT_MARK "%zu:%.*s", STR_ARG(key),
                      headers->count, STR_ARG(rest));
}

/* Neither a comment nor an action that stands alone says where in the YAML we are. */
static bool is_neutral(const struct outline_line *line)
{
    return str_starts(line->text, STR("#")) || str_starts(line->text, STR(UNKNOWN_TEXT));
}

static int add_data_line(struct skeleton *skeleton, struct outline_line *line)
{
    struct reader *reader = skeleton->reader;
    bool ghost = line->scope && line->scope->ghost;
    bool is_certain_mode = reader->mode == READ_CERTAIN_LINES;
    int status = 0;
    skeleton->has_branches |= line->scope != NULL;
    if ((line->doubt == DOUBT_OPAQUE || line->may_join) && !is_certain_mode)
        status = obstruct_by(reader, line);
    else if (line->doubt && !ghost && !is_certain_mode)
        status = refuse_missing(reader, line);
    else if (!is_certain_mode && !is_neutral(line) &&
             !scope_implies(line->scope, skeleton->data_scope))
        status = reader_obstruct(reader, line->source_line,
                                 "whether this line is under 'data:' depends on a condition");

    if (line->doubt || line->may_join || ghost ||
        (is_certain_mode && (line->scope || line->from_values)))
        drop_line(skeleton, line);
    else
        write_line(skeleton, line->indent_min, distinct_key(skeleton, line));
    return status;
}

/* An action that we do not follow gives the name or the namespace: take the expected one. */
static void guess_identity(struct skeleton *skeleton, const struct outline_line *line, bool is_name)
{
    struct reader *reader = skeleton->reader;
    const struct chart_options *options = &reader->context->options;
    struct str name = options->baseline_id, ns = options->release_ns;
    bool is_given = str_next(&ns, &name, '/');
    struct str guess = !is_name ? ns : is_given ? name : STR(BASELINE_NAME);
    const char *key = is_name ? "name" : "namespace";
    skeleton->guessed[is_name] = true;
    write_line(skeleton, line->indent_min,
               str_printf(reader->arena, "%s: \"%.*s\"", key, STR_ARG(guess)));

    bool is_release_ns = !is_name && str_contains(line->cause, STR(".Release.Namespace")) &&
                         !str_contains(line->cause, STR(".Values"));
    if (is_given || is_release_ns || reader->mode == READ_CERTAIN_LINES)
        return;
    diag_warning(reader->diags, (struct location){reader->text.file, line->source_line},
                 "guessed-baseline", "the baseline's %s comes from '%.*s', and is taken to be %.*s",
                 key, STR_ARG(cause_text(reader, line)), STR_ARG(guess));
    diag_set_fix(reader->diags,
                 "say which it is with --baseline NS/NAME: layer order depends on it");
}

/* Follows the direct members of metadata, and says whether this line is one. */
static bool is_in_metadata(struct skeleton *skeleton, const struct outline_line *line)
{
    if (skeleton->metadata_starts) {
        skeleton->metadata_indent = line->indent_min;
        skeleton->guessed[0] = skeleton->guessed[1] = false;
    }
    skeleton->metadata_starts = has_key(line->text, "metadata");
    if (line->indent_min < skeleton->metadata_indent)
        skeleton->metadata_indent = UINT32_MAX;
    return line->indent_min == skeleton->metadata_indent;
}

static int require_constant(struct reader *reader, const struct outline_line *line)
{
    if ((!line->scope && !line->doubt) || reader->mode == READ_CERTAIN_LINES)
        return 0;
    if (line->doubt == DOUBT_OPAQUE)
        return obstruct_by(reader, line);
    return reader_obstruct(reader, line->source_line,
                           "the baseline's place among the layers is not a constant");
}

/* A line outside data that starts with a key of its own. */
static int add_outer_key(struct skeleton *skeleton, struct outline_line *line)
{
    bool is_name = has_key(line->text, "name");
    bool is_identity =
        is_in_metadata(skeleton, line) && (is_name || has_key(line->text, "namespace"));
    bool sets_order =
        str_contains(line->text, STR(ANNOTATION_WEIGHT)) || has_key(line->text, "metadata");
    if (sets_order && require_constant(skeleton->reader, line) < 0)
        return -1;

    bool is_off = line->indent_min > skeleton->dropped_indent || !scope_is_active(line->scope) ||
                  (line->scope && line->scope->ghost);
    if (!is_off)
        skeleton->dropped_indent = line->doubt ? line->indent_min : UINT32_MAX;
    if (!is_off && !line->doubt)
        write_line(skeleton, line->indent_min, line->text);
    else if (!is_off && is_identity && !skeleton->guessed[is_name])
        guess_identity(skeleton, line, is_name);
    else
        drop_line(skeleton, line);
    return 0;
}

static int add_outer_line(struct skeleton *skeleton, struct outline_line *line)
{
    if (line->doubt && !skeleton->first_unknown)
        skeleton->first_unknown = line;
    /* A trimming comment joins a first "---" to the next line, and Helm still splits there. */
    if (line == skeleton->reader->lines.items && str_starts(line->text, STR("---")) &&
        line->text.len > 3 && line->text.ptr[3] != ' ')
        line->text = str_from(line->text, 3);
    if (!is_neutral(line))
        return add_outer_key(skeleton, line);
    skeleton->lacks_lines |= line->doubt != DOUBT_NONE;
    drop_line(skeleton, line);
    return 0;
}

static bool may_follow_data(struct str text)
{
    static const char *const keys[] = {"apiVersion", "binaryData", "data",       "immutable",
                                       "kind",       "metadata",   "stringData", "type"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (has_key(text, keys[i]))
            return true;
    return str_starts(text, STR("-"));
}

/* Data runs from its key to the next text that is indented no deeper. Where that text is in a
 * branch, what follows the branch must end the data too. */
static int follow_data(struct skeleton *skeleton, const struct outline_line *line)
{
    const struct outline_line *end = skeleton->branching_end;
    bool is_deeper = line->indent_max > skeleton->data_indent || line->may_join;
    bool left_branch = end && !scope_is_within(line->scope, end->scope);
    if (left_branch && (is_deeper || str_starts(line->text, STR(UNKNOWN_TEXT))) &&
        !str_starts(line->text, STR("#")))
        return reader_obstruct(skeleton->reader, end->source_line,
                               "where the data ends depends on a condition");
    if (is_neutral(line) ||
        (skeleton->in_data && (is_deeper || (line->scope && !may_follow_data(line->text)))))
        return 0;
    if (skeleton->in_data || left_branch)
        skeleton->branching_end = line->scope ? line : NULL;
    skeleton->in_data = has_key(line->text, "data");
    if (!skeleton->in_data)
        return 0;
    skeleton->saw_data = true;
    skeleton->branching_end = NULL;
    skeleton->data_indent = line->indent_min;
    skeleton->data_scope = line->scope;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        skeleton->headers[kind].count = 0;
    return 0;
}

/* YAML breaks lines at these too, but keeps some of them in the value. */
static bool has_rare_break(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.ptr[i] >= 0xC2 && text_break_len(str_from(text, i)))
            return true;
    return false;
}

/* Text that is not what it seems, wherever it stands. */
static int check_text(struct reader *reader, const struct outline_line *line)
{
    if (has_rare_break(line->text))
        return reader_obstruct(reader, line->source_line,
                               "this line holds U+0085, U+2028 or U+2029, a line break to YAML");
    if (str_contains(line->text, STR("<no value>")))
        return reader_obstruct(reader, line->source_line, "Helm deletes the text '<no value>'");
    return 0;
}

static int add_line(struct skeleton *skeleton, struct outline_line *line)
{
    if (line->text.len &&
        (check_text(skeleton->reader, line) < 0 || follow_data(skeleton, line) < 0))
        return -1;
    line->in_data = skeleton->in_data;
    if (line->text.len)
        return line->in_data ? add_data_line(skeleton, line) : add_outer_line(skeleton, line);
    write_line(skeleton, line->indent_max, STR(""));
    return 0;
}

static void restore_keys(const struct reader *reader, const configmap_vec *configmaps)
{
    VEC_EACH (const struct configmap, configmap, configmaps)
        VEC_EACH (struct member, member, &configmap->data)
            if (reader_line(reader, member->loc.line).key_repeated &&
                str_contains(member->key, STR(REPEAT_MARK)))
                member->key.len = str_find(member->key, STR(REPEAT_MARK));
}

/* Is the YAML broken under the values given, too? Then those errors say best what to mend. */
static bool fails_as_given(const struct reader *reader, const struct template_tree *tree)
{
    struct reader given = *reader;
    configmap_vec configmaps = {0};
    given.mode = READ_ONE_SETTING;
    return skeleton_read(&configmaps, &given, tree) < 0 && !given.obstacle.what.len;
}

static bool is_absence(const struct diag *diag)
{
    return str_starts(str_of(diag->code), STR("missing-")) ||
           strcmp(diag->code, "wrong-api-version") == 0;
}

static int parse(configmap_vec *out, struct skeleton *skeleton, const struct template_tree *tree)
{
    struct reader *reader = skeleton->reader;
    struct diags found = {reader->arena};
    int status =
        manifest_parse(out, reader->arena, buf_str(&skeleton->yaml), reader->text.file, &found);
    if (status == 0 && !out->count && skeleton->lacks_lines)
        return reader_obstruct(
            reader, 0,
            "no object here has 'kind: ConfigMap' and a name, unless an action prints it");
    VEC_EACH (struct diag, diag, &found.list) {
        diag->loc = reader_locate(reader, diag->loc);
        if (diag->severity != SEVERITY_ERROR)
            continue;
        if (skeleton->lacks_lines && is_absence(diag))
            return reader_obstruct(reader, diag->loc.line, "%.*s, unless an action prints it",
                                   STR_ARG(diag->message));
        if (!skeleton->has_branches || reader->mode != READ_EVERY_SETTING)
            continue;
        if (fails_as_given(reader, tree))
            return -1;
        return reader_obstruct(reader, diag->loc.line, "with every branch in place, %.*s",
                               STR_ARG(diag->message));
    }
    diags_append(reader->diags, &found);
    restore_keys(reader, out);
    return status;
}

int skeleton_read(configmap_vec *out, struct reader *reader, const struct template_tree *tree)
{
    const struct chart_context *context = reader->context;
    struct outline_input input = {
        .text = &reader->text,
        .line_starts = &reader->line_starts,
        .values = context->values,
        .release_ns = context->options.release_ns,
        .assumed = context->assumed.items,
        .assumed_count = context->assumed.count,
        .one_setting = reader->mode == READ_ONE_SETTING,
    };
    if (tree->mutation.len && reader->mode != READ_CERTAIN_LINES)
        return reader_obstruct(reader, line_of(reader, tree->mutation),
                               "this action may change the values");
    if (outline_expand(&reader->lines, reader->arena, tree, &input, reader->diags) < 0)
        return -1;

    struct skeleton skeleton = {
        reader, {reader->arena}, .metadata_indent = UINT32_MAX, .dropped_indent = UINT32_MAX};
    int status = 0;
    VEC_EACH (struct outline_line, line, &reader->lines)
        if (add_line(&skeleton, line) < 0)
            status = -1;
    if (!skeleton.saw_data && skeleton.first_unknown)
        return reader_obstruct(reader, line_of(reader, skeleton.first_unknown->cause),
                               "there is no 'data:', unless an action such as '%.*s' prints it",
                               STR_ARG(cause_text(reader, skeleton.first_unknown)));
    return status < 0 ? -1 : parse(out, &skeleton, tree);
}
