/* What each form of SOURCE argument stands for: ConfigMaps, not yet judged. */
#pragma once

#include "folders/deployed.h"
#include "load/request.h"

struct gathering {
    struct arena *arena;
    const struct input_options *input;
    struct diags *diags;
    bool may_be_new;       /* a SOURCE may be empty, or missing from its revision */
    bool ns_is_shared;     /* as in the input, or because this has several SOURCEs */
    struct str release;    /* for a chart; empty for its own name */
    struct str chart_yaml; /* unless empty, a chart is rendered with this one */

    configmap_vec configmaps;
    str_vec charts;  /* the folders on disk of those that were rendered, other than etcd-sync's */
    str_vec outputs; /* all that Helm and kustomize printed for those and for kustomizations */
    /* From the command line. A chart names the baseline too, and a snapshot fills what is open. */
    struct source_options options;
    bool separator_fixed;
    const char *baseline_chart; /* etcd-sync's, as a folder or as chart:REV:PATH; or NULL */
    str_vec conditional_rules;  /* the other charts' templates of rules that have conditions */
    unsigned reading;           /* of the last snapshot */
    struct repo *repo;
};

/* Reads one argument. After a failure it goes on where it can, to report every mistake. */
int gather_source(struct gathering *gathering, const char *argument);

/* The same for a folder, whatever it holds. */
int gather_folder(struct gathering *gathering, const struct file_tree *tree, const char *folder);

/* The same for etcd-sync's chart. path is as for chart_render(). */
int gather_baseline(struct gathering *gathering, const struct file_tree *tree, const char *path);

/* Reads a file that must be a snapshot.json. */
int gather_snapshot(struct gathering *gathering, const char *path);

/* Records that a snapshot's kvs separator is not the one in use, and gives -1. */
int refuse_separator(struct diags *diags, const char *snapshot);
