/* From SOURCE arguments to a rule set: the one way in for every command that reads rules. */
#pragma once

#include "cli/command.h"
#include "rules/source.h"

/* --baseline, --kvs-separator, --previous and --skip-rejected. */
extern const struct option source_options[];

/* --reading, for a command that works under one reading. */
extern const struct option reading_options[];

struct loaded {
    source_vec sources; /* every ConfigMap that was read, by id */
    struct ruleset set; /* the versions in force */
    struct str kvs_separator;
    unsigned reading; /* from --reading; 0 for "all", which only diff takes */
};

/* Reads files, folders, "-", snapshot.json, git:REV:PATH and chart:REV:PATH. Gives STATUS_FINDING,
 * with *out complete, when a source is rejected and neither --previous nor --skip-rejected
 * excuses it; STATUS_BAD_INPUT when something cannot be read, or there is no source at all. */
enum exit_status load_sources(struct loaded *out, struct invocation *run,
                              const argument_vec *arguments);
