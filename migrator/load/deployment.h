/* What a product's team deploys: the chart or kustomization in its repository, for one site. */
#pragma once

#include "load/gather.h"
#include "owners/products.h"

#define SITE_PREFIX "site:"

/* A product's repository, at a revision or as it is checked out. */
struct team_repo {
    struct file_tree tree;
    const char *top; /* which its paths start with: "" at a revision */
};

/* The top of the work tree around a folder; without one, the folder. */
const char *checkout_of(struct arena *arena, const char *folder);

int team_repo_on_disk(struct team_repo *out, struct arena *arena, const struct product *product,
                      const struct input_options *input, struct diags *diags);

/* The path there of a folder such as "overlays/{site}". */
const char *team_repo_path(const struct team_repo *repo, struct str folder,
                           const struct planned_site *site);

/* The folder that gets the product's rules: the chart that its 'path' lies in, or else a folder of
 * manifests, or that of a chart of its own. It may hold {site}. */
struct str deployment_home(const struct team_repo *repo, const struct product *product,
                           const struct planned_site *site);

/* The product's 'deploy', or else its home. */
struct str deployment_folder(const struct team_repo *repo, const struct product *product,
                             const struct planned_site *site);

/* The path of that there. It is NULL if the product has no such folder, and that is accepted. */
int deployment_find(const char **out, const struct team_repo *repo, const struct product *product,
                    const struct planned_site *site, struct diags *diags);

/* Those of products.yaml, or else one without a name or values. */
planned_site_vec deployment_sites(struct arena *arena, const struct input_options *input);

/* The options with which the product's chart is rendered there. */
int deployment_options(struct input_options *input, struct arena *arena,
                       const struct product *product, const struct planned_site *site,
                       struct diags *diags);

/* Adds what the product deploys there. */
int gather_deployment(struct gathering *gathering, const struct team_repo *repo,
                      const struct product *product, const struct planned_site *site);

/* Adds etcd-sync's chart and every product's deployment, as they are checked out. */
int gather_site(struct gathering *gathering, const char *name);
