/* From SOURCE arguments to a rule set: the one way in for every command that reads rules.
 *
 * Such a command lists source_options and, for chart:REV:PATH, chart_options (cli/baseline.h). */
#pragma once

#include "cli/command.h"
#include "rules/source.h"

/* --baseline, --kvs-separator, --previous, --skip-rejected and --strict. */
extern const struct option source_options[];

/* --reading, for a command that works under one reading. */
extern const struct option reading_options[];

struct loaded {
    source_vec sources; /* every ConfigMap that was read, by id */
    struct ruleset set; /* the versions in force */
    str_vec unloaded;   /* ids that are in --previous, but are no longer sources */
    struct str kvs_separator;
    unsigned reading; /* from --reading, or a snapshot.json; 0 for "all", which only diff takes */
};

/* Reads files, folders, "-", snapshot.json, git:REV:PATH and chart:REV:PATH. Gives STATUS_FINDING
 * when a source is rejected and neither --previous nor --skip-rejected excuses it;
 * STATUS_BAD_INPUT when something cannot be read, or there is no source at all. Either way, *out
 * holds all that could be read. */
enum exit_status load_sources(struct loaded *out, struct invocation *run,
                              const argument_vec *arguments);

/* The same, but there need be no source, and a path that a git revision lacks is only a warning:
 * one side of a diff may have no rules yet. */
enum exit_status load_sources_or_none(struct loaded *out, struct invocation *run,
                                      const argument_vec *arguments);

/* The same for one file that must be a snapshot.json. */
enum exit_status load_snapshot_json(struct loaded *out, struct invocation *run, const char *path);

/* Reads --reading, leaving *reading alone when the option is absent. */
int load_reading(unsigned *reading, struct invocation *run);

/* Makes a plan's settings the defaults of --baseline and --kvs-separator. */
void load_assume(struct invocation *run, const struct source_options *defaults);
