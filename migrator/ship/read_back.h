/* Reads a template of a product's chart again, so that the proof is of that text. */
#pragma once

#include "migration/planned_lines.h"

struct emitted_template {
    const char *file;
    struct str text;
    const line_vec *planned;       /* says only what the printed values come to */
    const struct layer *rendering; /* the same ConfigMap, as configmap.yaml has it */
};

/* Gives each line with the tests that it stands under, as switches of the migration. Fails unless
 * the lines that are active make up the rendering. */
int verify_read_template(line_vec *out, struct arena *arena, const struct migration *migration,
                         const struct emitted_template *template, struct diags *diags);
