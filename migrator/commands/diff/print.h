/* A diff, as text, JSON or Markdown. */
#pragma once

#include "commands/diff/diff.h"

void print_diff_text(struct arena *arena, const struct diff_report *report);
void print_diff_json(struct arena *arena, const struct diff_report *report);
void print_diff_markdown(struct arena *arena, const struct diff_report *report);
