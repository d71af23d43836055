/* The checks that follow the collector's. Private to this folder. */
#pragma once

#include "audit/finding.h"
#include "audit/monitor.h"
#include "audit/pair.h"

/* What each copy does to the standby, or lacks there. */
void check_copies(struct findings *findings, struct pair *pair);

/* Can the standby's API server decrypt the copies? */
void check_encryption(struct findings *findings, struct pair *pair);

void check_kvs_on_ciphertext(struct findings *findings, struct pair *pair);

/* Missed and surplus keys: those of the two backups, and those that the monitor names. */
void check_drift(struct findings *findings, struct pair *pair, const struct monitor_report *monitor,
                 const struct expected_keys *expected);

struct pre_sync_place {
    size_t rank; /* SIZE_MAX for a key that waits for the full sync */
    struct verdict line;
};

struct pre_sync_place pre_sync_place(const struct ruleset *set, struct str key);
