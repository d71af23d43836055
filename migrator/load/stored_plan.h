/* The plan that migrate left in OUT, for the jobs that come after it. */
#pragma once

#include "load/request.h"
#include "migration/migration.h"

/* Also makes the plan's baseline and kvs separator the defaults of *input. The sites of
 * products.yaml count in place of the plan's of the same name. */
int stored_plan_read(struct migration *out, struct arena *arena, const char *folder,
                     struct input_options *input, struct diags *diags);

/* The place of a product among the migration's. An unknown name is an error. */
int product_find(size_t *index, const struct migration *migration, const char *name,
                 struct diags *diags);
