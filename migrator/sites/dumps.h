/* From arguments to sites: the one way in for every job that proves something of a site. */
#pragma once

#include "load/sources.h"
#include "rollout/site.h"

struct dump_request {
    argument_vec clusters;  /* a dump for each site */
    argument_vec previous;  /* a snapshot.json for each site, one for all, or none */
    planned_site_vec sites; /* that a dump may be of */
    bool takes_every_site;  /* by the dump that is named for it, unless it is given another */
};

struct dump {
    argument_vec arguments;
    struct input_options input; /* with this site's --previous */
    struct loaded loaded;
    struct site site;
    bool is_cluster; /* and not from among the SOURCEs */
};

typedef VEC(struct dump) dump_vec;

/* The SOURCEs come first. Together they are one dump, unless several hold the baseline: then each
 * of those is one, and the rest make a last. Each --cluster is one more.
 *
 * Gives STATUS_FINDING for a rejection, as load_sources() does, and *out is whole even so. */
enum exit_status dumps_read(dump_vec *out, struct arena *arena, const struct input_options *input,
                            const argument_vec *sources, const struct dump_request *request,
                            struct diags *diags);

/* The same for ConfigMaps that were read already, from a file of that name. */
enum exit_status dump_of_configmaps(struct dump *out, struct arena *arena,
                                    const struct input_options *input, const char *file,
                                    const configmap_vec *configmaps, struct diags *diags);

/* Manifests have no age. */
void dumps_check_times(const dump_vec *dumps, struct diags *diags);

/* For a job that takes rules as they are written: the ids of the sources of which etcd-sync may be
 * using another version, or none. Each has a warning. */
str_vec warn_of_other_versions(struct arena *arena, const struct loaded *loaded,
                               const struct input_options *input, struct diags *diags);

/* If the site's values are given, renders the chart with them, and the charts of the plan, which
 * may be NULL. */
int site_render(struct site *site, struct arena *arena, const struct chart *chart,
                const struct migration *plan, struct diags *diags);
