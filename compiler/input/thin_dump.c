#include "input/thin_dump.h"

#include "input/caps.h"
#include "input/manifest.h"

#include <sys/stat.h>

/* No chart file is this long: a ConfigMap holds 1 MiB. */
enum { LARGE_LEN = 8 << 20 };

struct thinner {
    struct stream *stream;
    struct location at;
    struct buf kept;
};

static bool is_before(struct location a, struct location b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

/* How much of the text comes before the goal, and no further than the end of a line. */
static size_t step_towards(struct location *at, struct str text, struct location goal)
{
    size_t len = 0, end = str_find_byte(text, '\n');
    if (end != STR_NOT_FOUND && at->line < goal.line) {
        *at = (struct location){.line = at->line + 1, .column = 1};
        return end + 1;
    }
    for (; len < text.len; len++) {
        bool starts_character = (text.ptr[len] & 0xC0) != 0x80;
        if (starts_character && !is_before(*at, goal))
            break;
        at->column += starts_character;
    }
    return len;
}

static void go_to(struct thinner *thinner, struct location goal, bool keep)
{
    struct stream *stream = thinner->stream;
    uint32_t first_line = thinner->at.line;
    while (is_before(thinner->at, goal) && stream_want(stream, 1)) {
        size_t len = step_towards(&thinner->at, stream->ready, goal);
        if (keep)
            buf_add(&thinner->kept, str_slice(stream->ready, 0, len));
        stream_consume(stream, len);
    }
    size_t line_count = thinner->at.line - first_line;
    if (keep || !line_count)
        return;
    buf_repeat(&thinner->kept, '\n', line_count);
    buf_repeat(&thinner->kept, ' ', thinner->at.column - 1);
}

/* The first and the last carry the head and the tail of their List. */
static bool is_kept(const configmap_vec *all, size_t index, const struct source_options *selection)
{
    const struct configmap *configmap = &all->items[index];
    return index == 0 || index + 1 == all->count || source_is_selected(configmap, selection) ||
           str_is(configmap->name, BASELINE_NAME);
}

static bool is_same(const struct configmap *a, const struct configmap *b)
{
    bool same = str_eq(a->ns, b->ns) && str_eq(a->name, b->name) && a->loc.line == b->loc.line;
    for (size_t i = 0; same && i < a->data.count; i++)
        same = !a->data.items[i].value.len ||
               (i < b->data.count && str_eq(a->data.items[i].value, b->data.items[i].value));
    return same;
}

/* Cutting by position knows nothing of YAML, so the result is read again. */
static bool reads_as_before(struct arena *scratch, struct str text, const configmap_vec *all,
                            const struct source_options *selection)
{
    configmap_vec left = {0};
    if (manifest_read(&left, scratch, stream_of_bytes(scratch, text, ""), selection,
                      &(struct diags){scratch}) < 0)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (is_kept(all, i, selection) &&
            (count == left.count || !is_same(&all->items[i], &left.items[count++])))
            return false;
    return count == left.count;
}

static bool thin(struct str *out, struct arena *scratch, const char *path,
                 const struct source_options *selection)
{
    struct diags unheard = {scratch};
    struct thinner thinner = {.at = {.line = 1, .column = 1}, .kept = {scratch}};
    configmap_vec all = {0};
    if (stream_open(&thinner.stream, scratch, path, LIMIT_FILE_LEN, &unheard) < 0 ||
        manifest_read(&all, scratch, thinner.stream, selection, &unheard) < 0 ||
        stream_open(&thinner.stream, scratch, path, LIMIT_FILE_LEN, &unheard) < 0)
        return false;
    /* From the start of one ConfigMap to the start of a later one, every bracket is closed. */
    for (size_t i = 1; i < all.count; i++)
        if (is_kept(&all, i, selection) != is_kept(&all, i - 1, selection))
            go_to(&thinner, all.items[i].loc, is_kept(&all, i - 1, selection));
    go_to(&thinner, (struct location){.line = UINT32_MAX}, true);
    *out = buf_str(&thinner.kept);
    return all.count && stream_check(thinner.stream, NO_LOCATION, &unheard) == 0 &&
           reads_as_before(scratch, *out, &all, selection);
}

bool thin_dump_read(struct str *out, struct arena *arena, const char *path,
                    const struct source_options *selection)
{
    struct stat info;
    if (strcmp(path, "-") == 0 || stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        info.st_size < LARGE_LEN)
        return false;
    struct arena scratch = {0};
    struct str text;
    bool thinned = thin(&text, &scratch, path, selection);
    if (thinned)
        *out = str_copy(arena, text);
    arena_release(&scratch);
    return thinned;
}
