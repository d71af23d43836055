/* The layers and the sites that a migration must live with. */
#pragma once

#include "plan/site_view.h"
#include "sites/dumps.h"

struct other_layers {
    /* Each --cluster, each --with that holds the baseline, and the input if it is a dump. */
    dump_vec sites;
    dump_vec loose; /* the other --with, whose layers are taken to be on every site */

    /* What the plan starts from: the loose layers, those that the chart ships, those that all sites
     * have alike, and those that were adopted. */
    struct ruleset set;
    struct intern adopted; /* the ids of the ConfigMaps that the plan writes */
};

enum exit_status other_layers_read(struct other_layers *out, struct arena *arena,
                                   const struct input_options *given, const argument_vec *with,
                                   const struct dump_request *request, const struct chart *chart,
                                   struct diags *diags);

/* Says that the plan writes the ConfigMaps of these ids, so it must carry on what any site has in
 * them, under whatever name. */
void other_layers_adopt(struct other_layers *others, struct arena *arena, const str_vec *ids);

/* The dump's source that applying an adopted ConfigMap would replace, or NULL. */
const struct source *other_layers_predecessor(const struct other_layers *others,
                                              struct arena *arena, const struct dump *dump,
                                              struct str id);
