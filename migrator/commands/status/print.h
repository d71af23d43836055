/* What status found, for people and for programs. */
#pragma once

#include "commands/status/status.h"

void print_status_text(struct arena *arena, const struct status_report *report,
                       enum exit_status status);
void print_status_json(struct arena *arena, const struct status_report *report);
