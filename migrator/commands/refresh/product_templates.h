/* The layers of a product that ships as a chart, one for each template, read as Helm reads them. */
#pragma once

#include "commands/refresh/file_layer.h"
#include "load/request.h"

struct template_reader {
    struct arena *arena;
    const struct input_options *input;
    const struct chart *baseline; /* whose assumed switches hold here too; may be NULL */
    struct diags *diags;
    bool follows_values; /* as in struct layer, where products.yaml says so */
};

/* Appends the layers of the templates that `migrate` wrote. Each replaces the one that was read
 * from the chart's rendering. */
int product_chart_read(file_layer_vec *layers, const struct template_reader *reader,
                       const char *folder);

/* What a layer's template and values.yaml give with this new content. */
int product_template_reread(struct file_layer **out, const struct template_reader *reader,
                            const struct file_layer *file_layer, struct str template,
                            struct str values);

/* The folder of a template's chart. */
const char *template_chart_folder(struct arena *arena, const char *template);
