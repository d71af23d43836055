#include "chart/line_merge.h"

#include "base/buf.h"
#include "input/text.h"

#include <assert.h>
#include <git2.h>

str_vec lines_split(struct arena *arena, struct str text)
{
    str_vec lines = {0};
    for (struct str line, rest = text; text_next_line(&line, &rest); text = rest)
        VEC_PUSH(arena, &lines, str_slice(text, 0, text.len - rest.len));
    return lines;
}

static struct str without_break(struct str line)
{
    struct str content = {0};
    text_next_line(&content, &line);
    return content;
}

struct str lines_break(struct str text)
{
    struct str rest = str_from(text, without_break(text).len);
    return rest.len ? str_slice(rest, 0, text_break_len(rest)) : STR("\n");
}

static struct str trimmed_lines(struct arena *arena, const str_vec *lines)
{
    struct buf text = {arena};
    VEC_EACH (const struct str, line, lines)
        buf_printf(&text, "%.*s\n", STR_ARG(str_trim(without_break(*line))));
    return buf_str(&text);
}

static int note_kept_line(const git_diff_delta *delta, const git_diff_hunk *hunk,
                          const git_diff_line *line, void *partners)
{
    (void)delta;
    (void)hunk;
    if (line->old_lineno > 0)
        ((size_t *)partners)[line->old_lineno - 1] =
            line->new_lineno > 0 ? (size_t)line->new_lineno - 1 : NO_LINE;
    return 0;
}

size_t *lines_align(struct arena *arena, const str_vec *a, const str_vec *b)
{
    struct arena scratch = {0};
    size_t *partners = ARENA_ARRAY(arena, size_t, a->count);
    for (size_t i = 0; i < a->count; i++) /* equal texts have no diff at all */
        partners[i] = i;
    struct str old = trimmed_lines(&scratch, a), new = trimmed_lines(&scratch, b);
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_MINIMAL,
                                .context_lines = (uint32_t)a->count};
    /* Between two buffers, nothing else can fail. */
    if (git_libgit2_init() < 0 ||
        git_diff_buffers(old.ptr, old.len, NULL, new.ptr, new.len, NULL, &options, NULL, NULL, NULL,
                         note_kept_line, partners) < 0)
        out_of_memory();
    git_libgit2_shutdown();
    arena_release(&scratch);
    return partners;
}

struct merge {
    str_vec base, target, now;
    const size_t *in_now; /* by line of base */
    struct str line_break;
    struct buf out;
    size_t copied_count; /* of now's lines */
    bool lacks_break;    /* the last line written does */
};

static void write_line(struct merge *merge, struct str line, bool convert_break)
{
    struct str content = without_break(line);
    if (merge->lacks_break)
        buf_add(&merge->out, merge->line_break);
    buf_add(&merge->out, content);
    merge->lacks_break = content.len == line.len;
    if (!merge->lacks_break)
        buf_add(&merge->out, convert_break ? merge->line_break : str_from(line, content.len));
}

static void copy_until(struct merge *merge, size_t end)
{
    assert(end <= merge->now.count && (merge->now.items || !end));
    while (merge->copied_count < end)
        write_line(merge, merge->now.items[merge->copied_count++], false);
}

/* The place in now of the gap before a line of base. */
static size_t find_gap(const struct merge *merge, size_t line, enum merge_side side)
{
    if (side == MERGE_BEFORE_NEXT) {
        while (line < merge->base.count && merge->in_now[line] == NO_LINE)
            line++;
        return line < merge->base.count ? merge->in_now[line] : merge->now.count;
    }
    while (line && merge->in_now[line - 1] == NO_LINE)
        line--;
    return line ? merge->in_now[line - 1] + 1 : 0;
}

/* Drops base's lines start to end from now. */
static bool drop_lines(struct merge *merge, size_t start, size_t end)
{
    for (size_t line = start; line < end; line++) {
        if (merge->in_now[line] == NO_LINE)
            return false;
        copy_until(merge, merge->in_now[line]);
        merge->copied_count++;
    }
    return true;
}

bool lines_merge(struct str *out, struct arena *arena, struct str base, struct str target,
                 struct str now, enum merge_side side)
{
    struct merge merge = {lines_split(arena, base), lines_split(arena, target),
                          lines_split(arena, now), .line_break = lines_break(now), .out = {arena}};
    merge.in_now = lines_align(arena, &merge.base, &merge.now);
    const size_t *in_target = lines_align(arena, &merge.base, &merge.target);

    for (size_t start = 0, added = 0; start <= merge.base.count; start++, added++) {
        size_t end = start;
        while (end < merge.base.count && in_target[end] == NO_LINE)
            end++;
        size_t added_end = end < merge.base.count ? in_target[end] : merge.target.count;
        if (!drop_lines(&merge, start, end))
            return false;
        if (start == end && added < added_end)
            copy_until(&merge, find_gap(&merge, start, side));
        for (; added < added_end; added++)
            write_line(&merge, merge.target.items[added], true);
        start = end;
    }
    copy_until(&merge, merge.now.count);
    *out = buf_str(&merge.out);
    return true;
}
