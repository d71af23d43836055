/* Runs the real Helm, without a shell, on a copy of the chart as it is at the revision. */
#include "base/file.h"
#include "chart/reader.h"
#include "input/caps.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define RELEASE_NAME "etcd-sync"

struct helm_run {
    struct arena *arena;
    struct diags *diags;
    struct chart_context *context;
    const struct chart_home *home;
    const char *folder; /* temporary */
    VEC(const char *) arguments;
};

static const char *find_helm(struct arena *arena)
{
    for (struct str rest = str_of(getenv("PATH")), folder; str_next(&folder, &rest, ':');) {
        const char *path = str_printf(arena, "%.*s/helm", STR_ARG(folder)).ptr;
        if (folder.len && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

bool helm_is_installed(struct arena *arena)
{
    return find_helm(arena) != NULL;
}

static int export_file(struct helm_run *run, const char *chart, struct str path)
{
    struct tree_entry entry;
    struct str bytes;
    const char *inside = path.ptr + strlen(run->home->root) + (*run->home->root != 0);
    if (revision_find(&entry, run->arena, run->home->revision, path.ptr, run->diags) < 0)
        return -1;
    /* A crafted tree can hold "..", which would lead out of our folder. */
    if (entry.type != TREE_FILE ||
        str_contains(str_printf(run->arena, "/%s/", inside), STR("/../")))
        return 0;
    const char *target = path_join(run->arena, chart, inside);
    if (revision_read(&bytes, run->arena, run->home->revision, path.ptr, run->diags) < 0 ||
        folder_create(path_parent(run->arena, target), run->diags) < 0)
        return -1;
    return file_create(target, bytes, run->diags);
}

static int export_chart(const char **chart, struct helm_run *run)
{
    struct tree_listing listing = {0};
    *chart = run->home->revision ? path_join(run->arena, run->folder, "chart") : run->home->root;
    if (run->home->revision &&
        revision_list(&listing, run->arena, run->home->revision, run->home->root, run->diags) < 0)
        return -1;
    VEC_EACH (const struct str, path, &listing.files)
        if (export_file(run, *chart, *path) < 0)
            return -1;
    return 0;
}

/* They may use values that the chart file does not mention. */
static int read_helpers(struct helm_run *run, const char *chart)
{
    struct buf pattern = {run->arena};
    for (; *chart; chart++)
        buf_printf(&pattern, "%s%c", *chart == '/' ? "" : "\\", *chart);
    buf_puts(&pattern, "/templates/_*");
    glob_t found = {0};
    int status = 0;
    glob(buf_str(&pattern).ptr, GLOB_MARK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && status == 0; i++) {
        struct str text = {0};
        if (!str_ends(str_of(found.gl_pathv[i]), STR("/")))
            status = file_read(&text, run->arena, found.gl_pathv[i], LIMIT_FILE_LEN, run->diags);
        VEC_PUSH(run->arena, &run->context->helpers, text);
    }
    globfree(&found);
    return status;
}

static void add_option(struct helm_run *run, const char *name, struct str value)
{
    VEC_PUSH(run->arena, &run->arguments,
             str_printf(run->arena, "--%s=%.*s", name, STR_ARG(value)).ptr);
}

static int list_arguments(struct helm_run *run, const char *chart)
{
    const struct chart_options *options = &run->context->options;
    const char *words[] = {find_helm(run->arena), "template", RELEASE_NAME, chart};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VEC_PUSH(run->arena, &run->arguments, words[i]);
    add_option(run, "namespace", options->release_ns);
    add_option(run, "show-only", str_of(run->home->inside));
    const char *values = path_join(run->arena, run->folder, "values.json");
    if (options->values.len)
        add_option(run, "values", str_of(values));
    VEC_EACH (const struct str, setting, &options->sets)
        add_option(run, "set", *setting);
    VEC_EACH (const struct chart_switch, assumed, &run->context->assumed)
        if (assumed->value != value_is_true(values_find(run->context->values, assumed->name)))
            add_option(run, "set",
                       str_printf(run->arena, "%.*s=%s", STR_ARG(assumed->name),
                                  assumed->value ? "true" : "false"));
    VEC_PUSH(run->arena, &run->arguments, NULL);
    return options->values.len ? file_create(values, options->values, run->diags) : 0;
}

/* Gives 0 with the status of waitpid(), or an errno. */
static int spawn_and_wait(int *status, const struct helm_run *run, const char *out, const char *err)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    if (posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0) != 0 ||
        posix_spawn_file_actions_addopen(&actions, 1, out, O_WRONLY | O_CREAT, 0600) != 0 ||
        posix_spawn_file_actions_addopen(&actions, 2, err, O_WRONLY | O_CREAT, 0600) != 0)
        out_of_memory();
    int error = posix_spawn(&child, run->arguments.items[0], &actions, NULL,
                            (char *const *)run->arguments.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, status, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    return error;
}

/* Helm's complaint on one line, without its warnings and its advice to use --debug. */
static struct str complaint_of(struct arena *arena, struct str errors)
{
    size_t start = str_find(errors, STR("Error: "));
    str_vec lines = {0};
    errors = str_from(errors, start == STR_NOT_FOUND ? 0 : start + strlen("Error: "));
    for (struct str line; str_next(&line, &errors, '\n') && str_trim(line).len;)
        VEC_PUSH(arena, &lines, str_trim(line));
    return lines.count ? str_join(arena, &lines, " ") : STR("it gave no reason");
}

static int render(struct str *out, struct helm_run *run)
{
    const char *chart, *output = path_join(run->arena, run->folder, "out");
    const char *errors = path_join(run->arena, run->folder, "err");
    if (export_chart(&chart, run) < 0 || read_helpers(run, chart) < 0 ||
        list_arguments(run, chart) < 0)
        return -1;
    int status = 0, error = spawn_and_wait(&status, run, output, errors);
    if (!error && status == 0)
        return file_read(out, run->arena, output, LIMIT_FILE_LEN, run->diags);
    struct str complaint = str_of(strerror(error));
    if (!error && file_read(&complaint, run->arena, errors, LIMIT_FILE_LEN, run->diags) < 0)
        return -1;
    diag_error(run->diags, (struct location){run->home->inside}, "helm-failed",
               "helm template failed: %s", complaint_of(run->arena, complaint).ptr);
    return diag_fix(run->diags,
                    "mend the chart or its values, or render it yourself and use --rendered FILE");
}

static int remove_path(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

int helm_render(struct str *out, struct arena *arena, const struct chart_home *home,
                struct chart_context *context, struct diags *diags)
{
    enum { MAX_OPEN_FOLDERS = 16 };
    const char *temporary = getenv("TMPDIR");
    char *folder =
        (char *)path_join(arena, temporary && *temporary ? temporary : "/tmp", "syncrules-XXXXXX");
    if (!mkdtemp(folder)) {
        diag_error(diags, (struct location){folder}, "write-failed",
                   "cannot make a folder for Helm: %s", strerror(errno));
        return diag_fix(diags, "set TMPDIR to a folder that you can write to");
    }
    int status = render(out, &(struct helm_run){arena, diags, context, home, folder});
    nftw(folder, remove_path, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return status;
}
