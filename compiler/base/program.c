#include "base/program.h"

#include "base/file.h"
#include "base/signals.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Files, so that nobody has to empty a pipe while the program runs. */
enum channel { INPUT, OUTPUT, ERRORS, START_ERROR, FILTER_ERROR, CHANNEL_COUNT };

const char *program_find(struct arena *arena, const char *name)
{
    for (struct str rest = str_of(getenv("PATH")), folder; str_next(&folder, &rest, ':');) {
        const char *path = str_printf(arena, "%.*s/%s", STR_ARG(folder), name).ptr;
        struct stat info;
        if (!folder.len || access(path, X_OK) != 0 || stat(path, &info) != 0 ||
            S_ISDIR(info.st_mode))
            continue;
        char *here = *path == '/' ? NULL : getcwd(NULL, 0);
        path = here ? path_join(arena, here, path) : path;
        free(here);
        return path;
    }
    return NULL;
}

static _Noreturn void become(const struct program_call *call, char **arguments, char **variables,
                             const int *channels)
{
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0); /* so that what a wrapper starts is stopped with it */
    if (system_forbid_sockets() < 0 && write(channels[FILTER_ERROR], &errno, sizeof errno) < 0)
        _exit(126);
    if (dup2(channels[INPUT], STDIN_FILENO) >= 0 && dup2(channels[OUTPUT], STDOUT_FILENO) >= 0 &&
        dup2(channels[ERRORS], STDERR_FILENO) >= 0 && (!call->folder || chdir(call->folder) == 0))
        execve(call->path, arguments, variables);
    int error = errno;
    _exit(write(channels[START_ERROR], &error, sizeof error) < 0 ? 126 : 127);
}

static char **list_arguments(struct arena *arena, const struct program_call *call)
{
    char **list = ARENA_ARRAY(arena, char *, call->arguments.count + 2), **next = list;
    *next++ = (char *)call->path;
    VEC_EACH (const struct str, argument, &call->arguments)
        *next++ = (char *)argument->ptr;
    return list;
}

static char **list_variables(struct arena *arena, const struct program_call *call)
{
    static const char *const kept[] = {"PATH", "HOME"};
    /* For a system that cannot forbid sockets: a proxy on a port that there cannot be. */
    static const char *const offline[] = {"HTTP_PROXY=http://localhost:65536",
                                          "HTTPS_PROXY=http://localhost:65536",
                                          "GIT_ALLOW_PROTOCOL=none"};
    char **list =
        ARENA_ARRAY(arena, char *, call->variables.count + COUNT_OF(kept) + COUNT_OF(offline) + 1);
    char **next = list;
    for (size_t i = 0; i < COUNT_OF(offline); i++)
        *next++ = (char *)offline[i];
    VEC_EACH (const struct str, variable, &call->variables)
        *next++ = (char *)variable->ptr;
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        struct str start = str_printf(arena, "%s=", kept[i]);
        const char *value = getenv(kept[i]);
        VEC_EACH (const struct str, variable, &call->variables)
            value = str_starts(*variable, start) ? NULL : value;
        if (value)
            *next++ = (char *)str_printf(arena, "%s%s", start.ptr, value).ptr;
    }
    return list;
}

/* These give 0, or an errno. */

static int collect(struct str *out, struct arena *arena, int channel, size_t max_len)
{
    struct stat info;
    if (fstat(channel, &info) < 0)
        return errno;
    size_t len = (size_t)info.st_size;
    if (len > max_len)
        return EFBIG;
    char *bytes = ARENA_ARRAY(arena, char, len + 1);
    *out = (struct str){bytes, len};
    return pread(channel, bytes, len, 0) == info.st_size ? 0 : EIO;
}

/* The signals in `awaited` must be blocked. One that asks us to stop is left pending. */
static int await(int *status, pid_t child, const sigset_t *awaited, time_t max_seconds)
{
    struct timespec start, now, pause = {.tv_sec = 1};
    int error = 0;
    clock_gettime(CLOCK_MONOTONIC, &start);
    while (!error) {
        pid_t ended = waitpid(child, status, WNOHANG);
        if (ended)
            return ended < 0 ? errno : 0;
        int number = sigtimedwait(awaited, NULL, &pause);
        clock_gettime(CLOCK_MONOTONIC, &now);
        if (number > 0 && number != SIGCHLD && raise(number) == 0)
            error = EINTR;
        else if (now.tv_sec - start.tv_sec > max_seconds)
            error = ETIMEDOUT;
    }
    kill(-child, SIGKILL);
    waitpid(child, status, 0);
    return error;
}

static int run(struct program_result *out, struct arena *arena, const struct program_call *call,
               const int *channels, size_t max_len)
{
    char **arguments = list_arguments(arena, call), **variables = list_variables(arena, call);
    struct str input = call->input;
    if (input.len && pwrite(channels[INPUT], input.ptr, input.len, 0) != (ssize_t)input.len)
        return EIO;

    sigset_t awaited = stop_signals(), before;
    sigaddset(&awaited, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &awaited, &before);
    pid_t child = fork();
    if (child == 0)
        become(call, arguments, variables, channels);
    int status = 0, error = child < 0 ? errno : 0;
    if (!error) {
        setpgid(child, child); /* as the child does, whichever of us comes first */
        error = await(&status, child, &awaited,
                      call->max_seconds ? call->max_seconds : PROGRAM_MAX_SECONDS);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (error || pread(channels[START_ERROR], &error, sizeof error, 0) > 0)
        return error;
    out->succeeded = status == 0;
    error = collect(&out->output, arena, channels[OUTPUT], max_len);
    return error ? error : collect(&out->errors, arena, channels[ERRORS], max_len);
}

/* Once, though a command may run the program many times. */
static void note_open_network(const struct program_call *call, int channel, struct diags *diags)
{
    int error;
    if (pread(channel, &error, sizeof error, 0) <= 0)
        return;
    VEC_EACH (const struct diag, diag, &diags->list)
        if (strcmp(diag->code, "sockets-allowed") == 0)
            return;
    diag_note(diags, (struct location){call->path}, "sockets-allowed",
              "this system cannot refuse it sockets (%s); only its environment keeps it offline",
              strerror(error));
    diag_set_fix(diags, "run syncrules without a network if you do not trust the input");
}

int program_run(struct program_result *out, struct arena *arena, const struct program_call *call,
                size_t max_len, struct diags *diags)
{
    int channels[CHANNEL_COUNT], error = 0;
    *out = (struct program_result){0};
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        if ((channels[i] = system_nameless_file()) < 0)
            error = errno;
    if (!error)
        error = run(out, arena, call, channels, max_len);
    if (!error)
        note_open_network(call, channels[FILTER_ERROR], diags);
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        if (channels[i] >= 0)
            close(channels[i]);
    if (!error)
        return 0;
    diag_error(diags, (struct location){call->path}, "program-failed", "cannot run it: %s",
               error == EFBIG       ? "it prints too much"
               : error == ETIMEDOUT ? "it does not end in time"
                                    : strerror(error));
    return diag_fix(diags, "run it yourself, and give its output instead");
}
