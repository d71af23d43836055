/* One line for each event that eval decides. There may be millions, so this is the one place that
 * writes JSON without jansson. */
#pragma once

#include "base/buf.h"
#include "rules/verdict.h"

void event_line_json(struct buf *out, const struct event *event, const struct verdict *verdict);

/* Fields are parted by tabs, which escape_terminal() never leaves in one. */
void event_line_text(struct buf *out, const struct event *event, const struct verdict *verdict);
