/* A product's chart has one default for each value. Where etcd-sync's has no single one, the lines
 * that use the value cannot move to it. */
#pragma once

#include "chart/read/reader.h"

/* Keeps those lines, and limits the proof to one setting if the file uses such a value. */
void unsure_defaults_check(struct chart *chart, const struct reader *reader);
