/* What is asked of a rule set, and what it answers. */
#pragma once

#include "rules/layer.h"

struct event {
    enum event_type type;
    struct str key, value;
    bool value_unknown; /* a PUT from a list of keys */
    int64_t revision;   /* 0 unless etcdctl's JSON gave it */
};

/* Zero is "unknown", so that a verdict nobody filled in decides nothing. */
enum action { ACTION_UNKNOWN, ACTION_IGNORE, ACTION_SYNC, ACTION_DELETE, ACTION_COUNT };

struct verdict {
    enum action action;
    const struct layer *layer; /* NULL, like rule, when no layer concludes */
    const struct rule *rule;
};

static inline const char *action_name(enum action action)
{
    static const char *const names[] = {"unknown", "ignore", "sync", "delete"};
    return names[action];
}

/* The action of a candidate that passes its filter. */
static inline enum action action_replicating(enum event_type event)
{
    return event == EVENT_PUT ? ACTION_SYNC : ACTION_DELETE;
}
