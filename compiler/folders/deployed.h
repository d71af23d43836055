/* What a folder deploys. Where there is a chart or a kustomization it has the say; elsewhere every
 * manifest counts. */
#pragma once

#include "folders/tree.h"
#include "rules/source.h"

struct deployed {
    str_vec charts;      /* their folders, for the caller to render */
    str_vec files;       /* paths of manifests that are deployed just as they are */
    configmap_vec built; /* by kustomize, with the locations of the files that people edit */
    str_vec outputs;     /* all that kustomize printed */
};

/* After a failure it goes on where it can. selection is as for manifest_read(). */
int folder_deployed(struct deployed *out, const struct file_tree *tree, const char *folder,
                    const struct source_options *selection, struct diags *diags);

/* For a file that is named by itself. Fails if it is a kustomization that changes its resources,
 * since the other named files would be read without that change. */
int refuse_lone_kustomization(const struct file_tree *tree, const char *path, struct diags *diags);
