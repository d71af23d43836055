/* One key's way through the layers, and with a backup, what it says of the object there. */
#pragma once

#include "audit/subject.h"
#include "evaluate/explanation.h"
#include "load/decide.h"

struct explain_request {
    struct decider_request decider;          /* may name no rules if there is a backup */
    const char *key, *object;                /* one of them */
    const char *value, *value_file, *backup; /* at most one; with none, the value is not known */
};

struct explain_report {
    struct explanation explanation;
    const char *backup; /* NULL unless the key was found in one */
    struct subject subject;
};

enum exit_status explain_key(struct explain_report *out, struct arena *arena,
                             const struct explain_request *request, struct diags *diags);
