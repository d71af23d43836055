#include "cli/progress_bar.h"

#include "cli/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum { REDRAW_MS = 100 };

struct progress_bar progress_bar_for_task(void)
{
    return (struct progress_bar){isatty(STDERR_FILENO) && !str_is(str_of(getenv("TERM")), "dumb")};
}

struct progress_bar progress_bar_create(const struct stream *stream, bool prints_results)
{
    bool typed = str_is(str_of(stream->file), STDIN_NAME) && isatty(STDIN_FILENO);
    return (struct progress_bar){progress_bar_for_task().enabled && !typed &&
                                 !(prints_results && isatty(STDOUT_FILENO))};
}

void progress_bar_show(struct progress_bar *bar, size_t done, size_t total, const char *label)
{
    static const char full[] = "##############################";
    struct timespec now;
    if (!bar->enabled || clock_gettime(CLOCK_MONOTONIC, &now) < 0)
        return;
    int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (bar->drawn_at_ms && now_ms - bar->drawn_at_ms < REDRAW_MS)
        return;
    bar->drawn_at_ms = now_ms;
    fputs(CLEAR_LINE, stderr);
    if (total && done <= total) {
        int percent = (int)(done * 100 / total), width = (int)strlen(full);
        fprintf(stderr, "[%-*.*s] %3d%%  ", width, percent * width / 100, full, percent);
    }
    print_text(stderr, COLOUR_NONE, "%s", label);
    fflush(stderr);
}

void progress_bar_draw(struct progress_bar *bar, const struct stream *stream, uint64_t event_count)
{
    char label[64];
    snprintf(label, sizeof label, "%" PRIu64 " events, %zu MB", event_count,
             stream->read_len / 1000000);
    progress_bar_show(bar, stream->read_len, stream->total_len, label);
}

void progress_bar_clear(struct progress_bar *bar)
{
    if (!bar->drawn_at_ms)
        return;
    fputs(CLEAR_LINE, stderr);
    fflush(stderr);
    bar->drawn_at_ms = 0;
}
