/* A rule set beside its snapshot, for holding one to the other. */
#pragma once

#include "reference/reference.h"
#include "runtime/handle.h"
#include "support/testing.h"

struct compiled {
    struct ruleset set;
    unsigned reading;
    struct str bytes;
    sr_snapshot *snapshot;
    struct reference *reference;
};

/* Compiles and opens, or fails the test. The arena closes the snapshot. */
struct compiled compiled_create(struct arena *arena, struct ruleset set, unsigned reading);

/* The same from the text of ruleset_from_text(), in test_arena, under the default reading. */
struct compiled compiled_from_text(const char *text);

sr_event event_for_library(const struct event *event);

/* Fails the test unless every lookup call, with and without vector instructions, gives the
 * reference interpreter's action, layer and rule. Returns the action. */
enum action compiled_check(const struct compiled *compiled, const struct event *event);

/* The same for a PUT with an empty value. */
bool compiled_check_key(const struct compiled *compiled, struct str key);

size_t compiled_group_count(const struct compiled *compiled, enum group_type type);
