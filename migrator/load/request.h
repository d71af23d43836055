/* What all jobs have in common. A job takes a request, which is plain data, fills in a result, and
 * records what went wrong. It never prints. */
#pragma once

#include "base/file_set.h"
#include "rules/risks.h"

/* Anything but STATUS_OK comes with a diagnostic, or a result, that says why. */
enum exit_status {
    STATUS_OK = 0,
    STATUS_FINDING = 1,   /* a rejected source, a difference, a failed test, a closed gate */
    STATUS_BAD_INPUT = 2, /* wrong usage, unreadable input, or output that cannot be written */
    STATUS_UNDECIDED = 3,
};

typedef VEC(const char *) argument_vec;

/* How to read sources and charts. Members are named after their options, and hold what the user
 * typed. Zero-initialised, it holds the defaults. */
struct input_options {
    const char *baseline, *kvs_separator, *previous, *reading;
    bool skip_rejected;
    unsigned accepted;               /* risks */
    const struct products *products; /* products.yaml; NULL without one */

    const char *repo, *rev, *path;
    const char *release_ns, *rendering_file; /* --namespace and --rendered */
    file_set values;                         /* read already, since a pipe can be read only once */
    argument_vec sets, set_strings, assumptions;
    bool ns_is_shared;      /* release_ns may be meant for other SOURCEs than etcd-sync's chart */
    bool values_are_helms;  /* etcd-sync's chart gets them just as "helm upgrade" would */
    bool assumes_as_before; /* an earlier run has checked those assumptions against the chart */

    size_t stdin_count; /* how many of the run's inputs are "-" */
};

static inline const char *input_repo(const struct input_options *input)
{
    return input->repo ? input->repo : ".";
}

static inline const char *input_rev(const struct input_options *input)
{
    return input->rev ? input->rev : "HEAD";
}
