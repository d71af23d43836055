#include "rules/kind.h"

const struct kind_info kinds[KIND_COUNT] = {
    [KIND_IGNORE_EQUAL] = {"ignore-equal.txt", MATCH_EQUAL, ROLE_IGNORE, {true, true}},
    [KIND_SYNC_EQUAL] = {"sync-equal-file.txt", MATCH_EQUAL, ROLE_CANDIDATE, {true, true}},
    [KIND_IGNORE_PREFIX] = {"ignore-prefix-file.txt", MATCH_PREFIX, ROLE_IGNORE, {true, true}},
    [KIND_SYNC_PREFIX] = {"sync-prefix-file.txt", MATCH_PREFIX, ROLE_CANDIDATE, {true, true}},
    [KIND_SYNC_GLOB] = {"sync-glob-file.txt", MATCH_GLOB, ROLE_CANDIDATE, {true, false}},
    [KIND_SYNC_REGEXP] = {"sync-regexp-file.txt", MATCH_REGEXP, ROLE_CANDIDATE, {true, false}},
    [KIND_SYNC_KVS] = {"sync-kvs-file.txt", MATCH_KVS, ROLE_CANDIDATE, {true, false}},
    [KIND_IGNORE_KVS] = {"ignore-kvs-file.txt", MATCH_KVS, ROLE_FILTER, {true, false}},
    [KIND_DELETE_PREFIX] = {"sync-delete-prefix-file.txt",
                            MATCH_PREFIX,
                            ROLE_CANDIDATE,
                            {false, true}},
    [KIND_DELETE_IGNORE] = {"sync-delete-ignore.txt", MATCH_PREFIX, ROLE_FILTER, {false, true}},
    [KIND_PRE_SYNC] = {"pre-sync-prefix-file.txt", MATCH_PREFIX, ROLE_SCOPE, {false, false}},
};

enum rule_kind kind_of_data_key(struct str data_key)
{
    enum rule_kind kind = 0;
    while (kind < KIND_COUNT && !str_is(data_key, kinds[kind].data_key))
        kind++;
    return kind;
}

const char *event_name(enum event_type event)
{
    return event == EVENT_PUT ? "put" : "delete";
}
