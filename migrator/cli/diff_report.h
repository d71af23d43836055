/* A diff, as text, JSON or Markdown. */
#pragma once

#include "prove/diff.h"

/* How many keys of a dump one change touches. */
struct touched_keys {
    uint64_t certain;
    uint64_t possible; /* it depends on a value that the dump lacks */
};

struct diff_report {
    const struct diff *diff;
    unsigned reading;                   /* or EVERY_READING */
    const struct touched_keys *touched; /* for each change; NULL without --keys */
};

void print_diff_text(struct arena *arena, const struct diff_report *report);
void print_diff_json(struct arena *arena, const struct diff_report *report);
void print_diff_markdown(struct arena *arena, const struct diff_report *report);
