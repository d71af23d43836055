/* What will the standby lose? Answers it from the clusters' backups and the rules (docs/audit.md).
 */
#pragma once

#include "audit/evidence.h"
#include "audit/finding.h"
#include "audit/monitor.h"
#include "audit/pair.h"

struct audit_input {
    const struct store *primary, *standby; /* standby may be NULL */
    const struct keyring *standby_keys;    /* may be NULL */
    struct monitor_report monitor;
    struct expected_keys expected;
    struct decider *decider;
    struct str kvs_separator;
    struct audit_progress progress;
};

/* The primary's keys of one resource, or in one namespace. */
struct share {
    struct str name; /* empty for the keys that have none */
    size_t counts[ACTION_COUNT];
    size_t not_examined_count;
};

typedef VEC(struct share) share_vec;

enum breakdown { BY_RESOURCE, BY_NAMESPACE, BREAKDOWN_COUNT };

struct audit {
    struct pair *pair;
    struct share total;
    share_vec shares[BREAKDOWN_COUNT]; /* each sorted by name */
    /* Keys of either cluster whose value hides its owners, or whose verdict is not known. */
    size_t not_examined_count;
    bool copies_ciphertext;
    struct findings findings;
    /* Each key counts once, under its worst finding. Of notes, only the excused ones count. */
    size_t key_counts[WEIGHT_COUNT][FINDING_CODE_COUNT];
    struct evidence evidence;
};

/* *out borrows the input. Fails only if the rules do not compile under some reading. */
int audit_run(struct audit *out, struct arena *arena, const struct audit_input *input,
              struct diags *diags);

size_t audit_key_count(const struct audit *audit, enum weight weight);
