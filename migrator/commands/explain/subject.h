/* What a backup says of the object that is being explained. */
#pragma once

#include "commands/explain/explain.h"
#include "json/build.h"

/* Prints nothing if the key is in no backup. */
void print_subject_text(struct arena *arena, const struct explain_report *report);

/* The members to add to the explanation's. */
json_t *subject_json(const struct explain_report *report);
