/* What a folder deploys. Where there is a kustomization it has the say; elsewhere every manifest
 * counts. */
#pragma once

#include "folders/tree.h"
#include "rules/source.h"

/* A product's chart, for which the configmap.yaml beside it was read. */
struct unread_chart {
    struct str place;   /* from the folder that was searched */
    struct str content; /* of its YAML files, only to tell whether it has changed */
};

typedef VEC(struct unread_chart) unread_chart_vec;

struct deployed {
    unread_chart_vec charts;
    str_vec files;       /* paths of manifests that are deployed just as they are */
    configmap_vec built; /* by kustomize, with the locations of the files that people edit */
};

/* After a failure it goes on where it can. selection is as for manifest_read(). */
int folder_deployed(struct deployed *out, const struct file_tree *tree, const char *folder,
                    const struct source_options *selection, struct diags *diags);

/* For a file that is named by itself. Fails if it is a kustomization that changes its resources,
 * since the other named files would be read without that change. */
int refuse_lone_kustomization(const struct file_tree *tree, const char *path, struct diags *diags);
