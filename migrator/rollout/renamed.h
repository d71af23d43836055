/* Finds our ConfigMaps on a site, also after a kustomization has given them another name. */
#pragma once

#include "base/intern.h"
#include "rollout/site.h"

struct sought {
    struct str ns, name;
    const struct intern *planned_ids; /* a source of such an id is nothing else renamed */
    const struct layer *planned;      /* its rules; NULL while they are not known */
};

/* The source of that id; or else the only one that syncrules marked with that id; or else an
 * unmarked one, from an earlier release, whose name is built around ours. NULL if there is none. */
const struct source *site_find_ours(struct arena *arena, const struct site *site,
                                    const struct sought *sought);
