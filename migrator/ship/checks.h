/* What `ship: helm` adds to a migration: the charts' values, and the checks of their text. */
#pragma once

#include "migration/migration.h"
#include "plan/rollout_proof.h"

/* Gives each planned product that ships as a chart the defaults that its lines use, over those
 * that it has from an earlier round. */
int product_charts_add_values(struct migration *migration, struct arena *arena,
                              const struct chart *baseline, struct diags *diags);

/* Reads the emitted templates into rollout->charts. The rollout has every product of the migration,
 * with the ConfigMaps of its configmap.yaml. */
int product_charts_read_back(struct rollout *rollout, struct arena *arena,
                             const struct migration *migration, struct diags *diags);

/* Has Helm, if it is installed, render all the charts for the values given, and fails unless that
 * gives those ConfigMaps. */
int product_charts_ask_helm(const struct rollout *rollout, struct arena *arena,
                            const struct migration *migration, struct diags *diags);

/* Adds what the proof assumes of the charts to migration->assumed. */
void product_charts_describe(struct migration *migration, struct arena *arena);
