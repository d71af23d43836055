#include "sites/dump_time.h"

#include "base/file.h"
#include "base/timestamp.h"
#include "history/history.h"
#include "input/caps.h"
#include "load/baseline.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define NO_TIME INT64_MAX

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* A checkout gives a file a new time, however long ago it was committed. */
static int64_t time_of_checked_out(const char *path)
{
    struct arena scratch = {0};
    struct diags unheard = {&scratch}; /* most dumps are in no repository */
    struct repo *repo;
    struct revision head;
    struct str committed, on_disk;
    int64_t time = NO_TIME;
    if (repo_open(&repo, &scratch, path_parent(&scratch, path), &unheard) == 0 &&
        repo_resolve(&head, repo, "HEAD", &unheard) == 0) {
        const char *inside = path_join(&scratch, repo_prefix(repo), path_name(path));
        if (revision_read(&committed, &scratch, &head, inside, &unheard) == 0 &&
            file_read(&on_disk, &scratch, path, LIMIT_FILE_LEN, &unheard) == 0 &&
            str_eq(committed, on_disk))
            time = history_last_change(&head, inside);
    }
    arena_release(&scratch);
    return time;
}

static int64_t time_of_file(const char *path)
{
    struct stat info;
    bool is_stdin = strcmp(path, "-") == 0;
    if ((is_stdin ? fstat(STDIN_FILENO, &info) : stat(path, &info)) < 0 || !S_ISREG(info.st_mode))
        return NO_TIME;
    return earlier(info.st_mtime, is_stdin ? NO_TIME : time_of_checked_out(path));
}

static int lower_to_commit_time(int64_t *time, const struct gathering *gathering,
                                const char *argument)
{
    struct input_options at = {0};
    struct revision revision;
    struct tree_entry entry;
    if (!gathering->repo || !str_starts(str_of(argument), STR("git:")))
        return 0;
    if (source_split(&at, gathering->arena, argument, gathering->diags) < 0 ||
        repo_resolve(&revision, gathering->repo, at.rev, gathering->diags) < 0 ||
        revision_find_typed(&entry, gathering->arena, &revision, at.path ? at.path : "",
                            gathering->diags) < 0)
        return -1;
    *time = earlier(*time, entry.type == TREE_FILE ? history_last_change(&revision, entry.path)
                                                   : revision.committed_at);
    return 0;
}

int dump_find_time(struct site *site, const argument_vec *arguments,
                   const struct gathering *gathering)
{
    struct intern files = {gathering->arena};
    int64_t now = 0, kept_at = NO_TIME;
    int status = timestamp_now(&now, gathering->diags);
    VEC_EACH (const char *const, argument, arguments) {
        intern_add(&files, str_of(*argument), NULL);
        status |= lower_to_commit_time(&kept_at, gathering, *argument);
    }
    VEC_EACH (const struct source, source, &site->sources)
        if (source->status != SOURCE_UNSELECTED && source->configmap->loc.file)
            intern_add(&files, str_of(source->configmap->loc.file), NULL);
    VEC_EACH (const struct str, file, &files.keys)
        kept_at = earlier(kept_at, time_of_file(str_copy(gathering->arena, *file).ptr));

    site->taken_at = earlier(now, kept_at);
    /* CI may set SOURCE_DATE_EPOCH to the time of an old commit, which must not stop the clock. */
    site->age = (now < kept_at ? time(NULL) : now) - kept_at;
    return status;
}
