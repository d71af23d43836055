/* Where charts lie: in a revision of a repository, or on disk. */
#pragma once

#include "folders/tree.h"
#include "input/node.h"

/* The path in the result has no links, and on disk it is absolute. A path that cannot be read
 * counts as absent. */
struct tree_entry place_find(const struct file_tree *place, const char *path);

/* What one entry of "dependencies" says. */
struct dependency {
    struct str name, alias, version;
    struct str folder;  /* of a "file://" repository */
    str_vec conditions; /* the paths of values that can switch it off, its tags among them */
    bool imports_values;
};

struct chart_metadata {
    struct str name, version, kube_version;
    bool is_library;
    VEC(struct dependency) dependencies;
};

/* From a Chart.yaml and, for an old chart, its requirements.yaml. Helm reports what is wrong. */
struct chart_metadata chart_metadata_parse(struct arena *arena, struct str chart_yaml,
                                           struct str requirements_yaml);

/* The folders of the outermost charts that hold the one in root: in their "charts", through a link
 * there, or as a "file://" dependency. Just root if none does. Whatever may hide one from the
 * search is an error in unread. */
str_vec place_umbrellas(const struct file_tree *place, const char *root, struct diags *unread);
