#include "history/history.h"

#include "base/utf8.h"
#include "history/difference.h"
#include "history/file_log.h"
#include "input/document.h"

/* One version of the file. In a straight history, a commit's parent is the next one's own. */
struct version {
    git_oid id;
    struct arena arena;
    rule_vec rules;
    bool is_read;
};

struct reader {
    struct history *history;
    struct arena *arena;
    git_repository *repo;
    const struct chart *chart;
    struct version newer, older;
};

static void release_blob(void *blob)
{
    git_blob_free(blob);
}

/* The bytes live as long as the arena. */
static bool read_blob(struct str *out, struct arena *arena, struct reader *reader,
                      const git_oid *id)
{
    git_blob *blob;
    if (git_blob_lookup(&blob, reader->repo, id) != 0) {
        reader->history->cut = true;
        return false;
    }
    arena_defer(arena, release_blob, blob);
    *out = (struct str){git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob)};
    return true;
}

static bool read_version(struct version *version, struct reader *reader, const git_oid *id)
{
    struct str bytes;
    if (version->is_read && git_oid_equal(&version->id, id))
        return true;
    arena_release(&version->arena);
    version->id = *id;
    version->is_read = read_blob(&bytes, &version->arena, reader, id);
    if (version->is_read)
        version->rules = chart_written_rules(&version->arena, reader->chart, bytes);
    return version->is_read;
}

static struct history_commit *add_commit(history_commit_vec *list, struct arena *arena,
                                         const git_commit *commit)
{
    const git_signature *author = git_commit_author(commit);
    VEC_PUSH(arena, list,
             (struct history_commit){
                 .id = str_copy(arena, str_of(git_oid_tostr_s(git_commit_id(commit)))),
                 .author = str_copy(arena, str_of(author->name)),
                 .time = author->when.time,
                 .commit_time = git_commit_time(commit),
                 .sequence = list->count,
             });
    return VEC_LAST(list);
}

static rule_vec keep_rules(struct reader *reader, rule_vec rules)
{
    rule_vec kept = {0};
    VEC_EACH (const struct rule, rule, &rules)
        VEC_PUSH(reader->arena, &kept,
                 (struct rule){rule->kind,
                               str_copy(reader->arena,
                                        str_slice(rule->text, 0, utf8_valid_len(rule->text)))});
    return kept;
}

/* A merge's own changes are those that it has against every parent. False if they are unknown. */
static bool find_changed(rule_vec *out, struct reader *reader, const git_oid *file,
                         const git_oid *before, size_t before_count)
{
    struct version previous = reader->newer;
    reader->newer = reader->older;
    reader->older = previous;
    if (!read_version(&reader->newer, reader, file))
        return false;
    if (!before_count)
        *out = keep_rules(reader, reader->newer.rules);
    for (size_t i = 0; i < before_count; i++) {
        if (!read_version(&reader->older, reader, &before[i]))
            return false;
        struct arena scratch = {0};
        rule_vec changed =
            keep_rules(reader, rules_differing(&scratch, reader->newer.rules, reader->older.rules));
        *out = i ? rules_in_both(reader->arena, *out, changed) : changed;
        arena_release(&scratch);
    }
    return true;
}

static void note_change(void *context, const git_commit *commit, const git_oid *file,
                        const git_oid *before, size_t before_count)
{
    struct reader *reader = context;
    rule_vec changed = {0};
    bool is_known = find_changed(&changed, reader, file, before, before_count);
    if (before_count > 1 && (!is_known || !changed.count))
        return;
    struct history_commit *change = add_commit(&reader->history->changes, reader->arena, commit);
    if (is_known)
        change->rules = changed;
}

/* Chart.yaml's version; empty if it has none, or cannot be read. */
static struct str read_chart_version(struct arena *arena, struct reader *reader, const git_oid *id)
{
    struct diags unheard = {arena};
    struct str bytes;
    const struct node *root;
    if (!read_blob(&bytes, arena, reader, id) ||
        document_parse(&root, arena, bytes, "", &unheard) < 0)
        return STR("");
    const struct node *version = node_get(root, "version");
    return version ? version->text : STR("");
}

static void note_release(void *context, const git_commit *commit, const git_oid *file,
                         const git_oid *before, size_t before_count)
{
    struct reader *reader = context;
    struct arena scratch = {0};
    struct str version = read_chart_version(&scratch, reader, file);
    bool is_new = version.len > 0;
    for (size_t i = 0; i < before_count && is_new; i++) {
        struct str earlier = read_chart_version(&scratch, reader, &before[i]);
        is_new = earlier.len && !str_eq(version, earlier);
    }
    if (is_new)
        add_commit(&reader->history->releases, reader->arena, commit);
    arena_release(&scratch);
}

struct tag_search {
    struct reader *reader;
    const struct intern *read_commits;
    struct intern tagged;
    history_commit_vec found;
};

static int note_tag(const char *name, git_oid *id, void *context)
{
    (void)name;
    struct tag_search *search = context;
    git_object *tag = NULL, *commit = NULL;
    bool added = false;
    if (git_object_lookup(&tag, search->reader->repo, id, GIT_OBJECT_ANY) == 0 &&
        git_object_peel(&commit, tag, GIT_OBJECT_COMMIT) == 0) {
        struct str key = INTERN_KEY(git_object_id(commit), 1);
        size_t sequence = intern_find(search->read_commits, key);
        if (sequence != INTERN_ABSENT)
            intern_add(&search->tagged, key, &added);
        if (added)
            add_commit(&search->found, search->reader->arena, (git_commit *)commit)->sequence =
                sequence;
    }
    git_object_free(commit);
    git_object_free(tag);
    return 0;
}

/* Where a pipeline writes the version as it packages the chart, only tags record the releases. */
static void prefer_tags(struct reader *reader, const struct file_log *walk)
{
    struct tag_search search = {
        .reader = reader, .read_commits = &walk->seen, .tagged = {walk->seen.arena}};
    git_tag_foreach(reader->repo, note_tag, &search);
    if (search.found.count <= reader->history->releases.count)
        return;
    reader->history->releases = search.found;
    reader->history->releases_are_tags = true;
}

static int compare_newest_first(const void *left, const void *right)
{
    const struct history_commit *a = left, *b = right;
    return a->commit_time != b->commit_time ? COMPARE(b->commit_time, a->commit_time)
                                            : COMPARE(a->sequence, b->sequence);
}

static void note_time(void *context, const git_commit *commit, const git_oid *file,
                      const git_oid *before, size_t before_count)
{
    (void)file, (void)before, (void)before_count;
    int64_t *latest = context;
    *latest = git_commit_time(commit) > *latest ? git_commit_time(commit) : *latest;
}

int64_t history_last_change(const struct revision *revision, const char *path)
{
    struct arena scratch = {0};
    int64_t latest = 0;
    struct file_log log = {.repo = repo_handle(revision->repo),
                           .seen = {&scratch},
                           .on_change = note_time,
                           .context = &latest};
    git_oid start;
    git_oid_fromstr(&start, revision->commit);
    file_log_run(&log, &start, path);
    arena_release(&scratch);
    return latest ? latest : revision->committed_at;
}

void history_read(struct history *out, struct arena *arena, const struct revision *revision,
                  const struct chart *chart)
{
    struct arena scratch = {0};
    struct reader reader = {
        .history = out, .arena = arena, .repo = repo_handle(revision->repo), .chart = chart};
    struct file_log changes = {
        .repo = reader.repo, .seen = {&scratch}, .on_change = note_change, .context = &reader};
    struct file_log releases = {
        .repo = reader.repo, .seen = {&scratch}, .on_change = note_release, .context = &reader};
    const char *root = chart->root;
    git_oid start;
    git_oid_fromstr(&start, revision->commit);
    *out = (struct history){0};

    file_log_run(&changes, &start, chart->path.ptr);
    if (root)
        file_log_run(&releases, &start,
                     str_printf(&scratch, "%s%sChart.yaml", root, *root ? "/" : "").ptr);
    if (out->releases.count <= 1)
        prefer_tags(&reader, releases.seen.keys.count ? &releases : &changes);
    out->cut |= changes.cut || releases.cut;
    out->since = changes.seen.keys.count ? changes.since : 0;
    VEC_SORT(&out->changes, compare_newest_first);
    VEC_SORT(&out->releases, compare_newest_first);

    arena_release(&reader.newer.arena);
    arena_release(&reader.older.arena);
    arena_release(&scratch);
}
