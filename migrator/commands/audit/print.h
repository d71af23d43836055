/* An audit, for a terminal or as JSON. */
#pragma once

#include "commands/audit/report.h"

void print_audit_text(struct arena *arena, const struct audit_report *report,
                      struct audit_view view);
void print_audit_json(struct arena *arena, const struct audit_report *report);
