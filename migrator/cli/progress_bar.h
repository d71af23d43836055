/* A progress bar on stderr: struct progress_bar bar = {0} draws nothing. */
#pragma once

#include "input/stream.h"

struct progress_bar {
    bool enabled;
    int64_t drawn_at_ms; /* 0 while nothing is on the screen */
};

/* It is enabled when stderr is a terminal, and that terminal is not busy with results or typing. */
struct progress_bar progress_bar_create(const struct stream *stream, bool prints_results);

/* For a job that prints nothing until it is done. */
struct progress_bar progress_bar_for_task(void);

/* Draws at most ten times a second. Without a total there is only the label. */
void progress_bar_show(struct progress_bar *bar, size_t done, size_t total, const char *label);

/* The same for a stream. For a pipe, whose length is not known, it shows a count. */
void progress_bar_draw(struct progress_bar *bar, const struct stream *stream, uint64_t event_count);
void progress_bar_clear(struct progress_bar *bar);
