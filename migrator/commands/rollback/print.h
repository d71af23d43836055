/* A rollback, as a shell script or as JSON. */
#pragma once

#include "commands/rollback/rollback.h"

/* Only what is safe now is a command; the rest is comments. */
void print_rollback_script(struct arena *arena, const struct rollback_report *report);

void print_rollback_json(struct arena *arena, const struct rollback_report *report);
