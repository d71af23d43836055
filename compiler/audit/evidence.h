/* An object that both clusters hold under one UID was copied, so a reading of the contract under
 * which the rules ignore it is not how etcd-sync works, unless other rules were in force then. */
#pragma once

#include "audit/finding.h"
#include "audit/pair.h"

/* What the objects that were copied say about the real etcd-sync. */
struct evidence {
    size_t copied_count;
    uint32_t ruled_out; /* bit n stands for reading n */
};

/* Holds the rules to the objects that did reach the standby. */
int check_evidence(struct evidence *out, struct findings *findings, struct pair *pair,
                   struct str kvs_separator, struct diags *diags);
