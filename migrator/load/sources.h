/* From SOURCE arguments to a rule set: the one way in for every job that reads rules. */
#pragma once

#include "folders/deployed.h"
#include "load/gather.h"
#include "rules/source.h"

struct loaded {
    source_vec sources;                /* every ConfigMap that was read, by id */
    struct ruleset set;                /* the versions in force */
    str_vec unloaded;                  /* ids that are in --previous, but are no longer sources */
    str_vec charts, conditional_rules; /* as in struct gathering */
    const char *baseline_chart;        /* likewise */
    struct str kvs_separator;
    unsigned reading; /* from --reading, or a snapshot.json */
};

static inline bool input_is_opaque(const struct input_options *input)
{
    return kvs_is_opaque(str_of(input->kvs_separator));
}

/* Reads files, folders, "-", snapshot.json, git:REV:PATH, chart:REV:PATH and site:NAME. Gives
 * STATUS_FINDING when a source is rejected and neither --previous nor --skip-rejected excuses it;
 * STATUS_BAD_INPUT when something cannot be read, or there is no source at all. Either way, *out
 * holds all that could be read. */
enum exit_status load_sources(struct loaded *out, struct arena *arena,
                              const struct input_options *input, const argument_vec *arguments,
                              struct diags *diags);

/* The same, but there need be no source, and a path that a git revision lacks is only a warning:
 * one side of a diff may have no rules yet. */
enum exit_status load_sources_or_none(struct loaded *out, struct arena *arena,
                                      const struct input_options *input,
                                      const argument_vec *arguments, struct diags *diags);

/* The same for one file that must be a snapshot.json. */
enum exit_status load_snapshot_json(struct loaded *out, struct arena *arena,
                                    const struct input_options *input, const char *path,
                                    struct diags *diags);

/* The steps of load_sources(), for a job that arranges the ConfigMaps in between. gathered is
 * negative if gather_argument() failed. The last makes it an error that there is no source. */
int start_gathering(struct gathering *gathering, struct arena *arena,
                    const struct input_options *input, struct diags *diags);
int gather_argument(struct gathering *gathering, const char *argument);
enum exit_status load_gathered(struct loaded *out, struct gathering *gathering, int gathered);
enum exit_status require_sources(const struct loaded *loaded, const argument_vec *arguments,
                                 enum exit_status status, struct diags *diags);

/* For a job whose result rests on the layer order. If it is accepted, they are in "default". */
int require_namespaces(const source_vec *sources, struct diags *diags);

/* The same for ConfigMaps that have been read already. */
enum exit_status load_configmaps(struct loaded *out, struct arena *arena,
                                 const struct input_options *input, const configmap_vec *configmaps,
                                 struct diags *diags);

/* Reads --reading, leaving *reading alone when the option is absent. */
int load_reading(unsigned *reading, const struct input_options *input, struct diags *diags);

/* Of --baseline, which may be empty. */
struct str baseline_id_or_default(struct str id);
