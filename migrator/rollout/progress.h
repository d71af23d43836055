/* How far each product of a plan has come on one site, and whether it can be applied there now. */
#pragma once

#include "rollout/site_proof.h"

enum progress_state {
    PROGRESS_NOT_APPLIED, /* one of its ConfigMaps, at least, is not there yet */
    PROGRESS_APPLIED,     /* all are as planned, but not all are accepted */
    PROGRESS_ACCEPTED,
    PROGRESS_CLEANED_UP, /* its rules have left the live baseline, and are now its team's to edit */
    PROGRESS_RETIRED,    /* and then its ConfigMaps went too */
    PROGRESS_DRIFTED,    /* the cluster is in no state that the plan's proof covers */
};

struct progress {
    size_t product;
    enum progress_state state;
    struct str detail;            /* one line: what is missing, or what differs */
    struct rollout_proof applied; /* as prove_applied() gives it */
    struct rollout_proof apply;   /* of applying the plan's ConfigMaps now */
};

typedef VEC(struct progress) progress_vec;

/* For each product that has ConfigMaps, in the plan's order. The prover must be on a site. */
progress_vec progress_of_products(const struct prover *prover);

/* "not applied", and so on. */
const char *progress_name(enum progress_state state);

/* A product that is cleaned up, and lacks a ConfigMap, is a risk. */
void report_retired(const struct prover *prover);
