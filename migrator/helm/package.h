/* A chart as it ships: its files and those of all its dependencies, with archives unpacked. */
#pragma once

#include "helm/metadata.h"
#include "helm/place.h"
#include "helm/values.h"

struct packed_chart {
    struct str folder;  /* among the files: "" or "charts/etcd-sync/" */
    const char *origin; /* its folder in the place; NULL if it comes from an archive */
    struct chart_metadata metadata;
    const struct packed_chart *parent;
    /* The keys under which the top chart's values reach it, such as "dr.etcd-sync". It has several
     * if it has several aliases. */
    str_vec sections;
    str_vec conditions; /* the paths of values that can switch it off, from the top chart's */
};

struct package {
    struct file_tree place;
    const char *top; /* the folder or the .tgz that was loaded */
    file_set files;
    VEC(const struct packed_chart *) charts; /* parents first */
};

/* Does what "helm dependency build" does for "file://". Where "charts" has a copy of the chart in
 * the folder `wanted`, which may be NULL, the folder replaces it. */
int package_load(struct package *out, const struct file_tree *place, const char *top,
                 const char *wanted, struct diags *diags);

/* The chart that a file belongs to. */
const struct packed_chart *package_chart_of(const struct package *package, struct str path);

/* A path among the top chart's values, as this chart sees it. One outside its sections is kept. */
struct str package_own_path(const struct packed_chart *chart, struct str path);

/* Empty if the chart has no such file. */
struct str package_bytes(const struct package *package, const struct packed_chart *chart,
                         const char *name);

/* Its values.yaml, by itself. */
int package_defaults(json_t **out, const struct package *package, const struct packed_chart *chart,
                     struct diags *diags);

/* How diagnostics name one of its files. */
const char *package_label(const struct package *package, struct str path);

/* Does the file lie below the "templates" of its chart? */
bool package_is_template(const struct package *package, struct str path);
