/* snapshot.json: the layers in force, as text (docs/snapshot-format.md). */
#pragma once

#include "input/stream.h"
#include "rules/configmap.h"
#include "rules/layer.h"

#define SNAPSHOT_JSON_FORMAT "syncrules-snapshot"
#define SNAPSHOT_JSON_VERSION 1

/* Like snapshot.bin, its bytes depend only on the layers, the reading and the separator. */
struct str snapshot_json_write(struct arena *arena, const struct ruleset *set, unsigned reading,
                               struct str kvs_separator);

/* Does the stream say that it is a snapshot.json, of any version? Nothing is consumed. */
bool snapshot_json_recognise(struct stream *stream);

struct snapshot_json {
    /* For each layer, a labelled ConfigMap that source_judge() turns into that layer again. */
    configmap_vec configmaps;
    struct str baseline_id; /* empty when the baseline is not among them */
    unsigned reading;
    struct str kvs_separator;
};

/* Refuses any other file, and a newer version by name. */
int snapshot_json_read(struct snapshot_json *out, struct arena *arena, struct stream *stream,
                       struct diags *diags);
