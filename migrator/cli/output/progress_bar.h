/* A progress bar on stderr for reading one stream: struct progress_bar bar = {0} draws nothing. */
#pragma once

#include "input/stream.h"

struct progress_bar {
    bool enabled;
    int64_t drawn_at_ms; /* 0 while nothing is on the screen */
};

/* It is enabled when stderr is a terminal, and that terminal is not busy with results or typing. */
struct progress_bar progress_bar_create(const struct stream *stream, bool prints_results);

/* Draws at most ten times a second. For a pipe, whose length is not known, it shows a count. */
void progress_bar_draw(struct progress_bar *bar, const struct stream *stream, uint64_t event_count);
void progress_bar_clear(struct progress_bar *bar);
