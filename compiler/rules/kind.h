/* The eleven data keys, and what a line of each means (docs/contract.md). */
#pragma once

#include "base/str.h"

/* Inside a layer, the kinds that apply to an event are asked in this order. */
enum rule_kind {
    KIND_IGNORE_EQUAL,
    KIND_SYNC_EQUAL,
    KIND_IGNORE_PREFIX,
    KIND_SYNC_PREFIX,
    KIND_SYNC_GLOB,
    KIND_SYNC_REGEXP,
    KIND_SYNC_KVS,
    KIND_IGNORE_KVS,
    KIND_DELETE_PREFIX,
    KIND_DELETE_IGNORE,
    KIND_PRE_SYNC,
    KIND_COUNT
};

enum event_type { EVENT_PUT, EVENT_DELETE, EVENT_COUNT };

enum kind_match { MATCH_EQUAL, MATCH_PREFIX, MATCH_GLOB, MATCH_REGEXP, MATCH_KVS };

enum kind_role {
    ROLE_IGNORE,    /* concludes "ignore" */
    ROLE_CANDIDATE, /* concludes "replicate", unless its layer's filter matches */
    ROLE_FILTER,
    ROLE_SCOPE, /* never a verdict */
};

struct kind_info {
    const char *data_key;
    enum kind_match match;
    enum kind_role role;
    bool applies[EVENT_COUNT];
};

extern const struct kind_info kinds[KIND_COUNT];

/* KIND_COUNT for an unknown data key. */
enum rule_kind kind_of_data_key(struct str data_key);

/* The filter kind of an event. */
static inline enum rule_kind kind_filter(enum event_type event)
{
    return event == EVENT_PUT ? KIND_IGNORE_KVS : KIND_DELETE_IGNORE;
}

/* "put" or "delete". */
const char *event_name(enum event_type event);

/* "PUT" or "DELETE". */
static inline const char *event_title(enum event_type event)
{
    return event == EVENT_PUT ? "PUT" : "DELETE";
}
