/* The way back for one product, and what is proved of each step:
 *
 *   1. the lines that were cleaned up return to the chart,
 *   2. every site gets that chart,
 *   3. the ConfigMaps are taken back, in one of the guide's three ways. */
#pragma once

#include "rollout/site_proof.h"
#include "rollout/undo_command.h"

struct rollback_way {
    struct rollout_proof proof; /* given steps 1 and 2 */
    str_vec commands;           /* for a shell, one line each */
    str_vec changes; /* in place of commands, for what a deployer owns: what to do, in sentences */
};

struct rollback {
    rule_vec missing;             /* the product's rules that the chart lacks */
    struct str restored_bytes;    /* the chart file with them; only if there are some */
    struct rollout_proof restore; /* of steps 1 and 2 */
    str_vec sites_behind;         /* whose live baseline lacks some of the rules */
    str_vec obstacles;            /* why step 3 must wait, in sentences; none if it need not */
    bool in_doubt;                /* the layers in force are not known on some site */
    bool values_differ;      /* some site gives the product's chart other values than etcd-sync's */
    str_vec edits_to_revert; /* a sentence for each ConfigMap that was edited since the plan */
    bool rules_out_replace;  /* one is in a chart, or has a deployer or another name somewhere */
    struct rollback_way ways[WAY_COUNT];
};

/* chart is NULL if today's is not known: the plan's then stands in. Without sites, one is supposed
 * that has followed the plan as far as the chart has. Fails if the lines cannot be put back. */
int rollback_plan(struct rollback *out, const struct prover *prover, size_t product,
                  const struct chart *chart, const site_vec *sites);

/* "delete", "unlabel" or "restore". */
const char *way_name(enum way way);
