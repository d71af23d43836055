/* A layer as its file has it: every line, with the conditions that it stands under, and
 * with what the file's annotations say of it. Layers of several charts can be compared, because
 * their switches go by name. */
#pragma once

#include "chart/chart.h"
#include "rules/guard_notes.h"

struct input_options;

struct line_test {
    struct str name; /* the pipeline that asks it; or, where there is none, the switch's name */
    bool wanted;
};

typedef VEC(struct line_test) line_test_vec;

struct line {
    struct rule rule;
    struct file_layer *home;
    line_test_vec tests;         /* it is there when all of them hold */
    line_test_vec written_tests; /* with those that are assumed, which a copy must keep too */
    bool printed;                /* its text can differ between sites */
    bool portable;               /* another chart can print it alike */
    bool inactive;               /* it is not there for the values given */
    struct str source;           /* as in struct chart_entry */
    struct guard_note note;      /* home is empty unless it is a guard */
};

typedef VEC(const struct line *) file_line_vec;

struct file_layer {
    const struct layer *layer; /* gives the name and the weight */
    file_line_vec lines;
    bool migrated;
    const char *file; /* that can be patched, or NULL */
    bool is_new;      /* an override that the file does not have yet */

    const struct chart *chart; /* that it was read from, or NULL */
    bool is_template;          /* of a product's chart */
    bool follows_values;       /* that chart gets etcd-sync's, so it can take conditions and printed
                                  values */
    const struct input_options *read_with; /* for a template */
    const struct file_layer *rendering;    /* of that, in configmap.yaml; or NULL */
};

typedef VEC(struct file_layer *) file_layer_vec;

struct file_layer *file_layer_of_layer(struct arena *arena, const struct layer *layer);
/* The layer says what the chart's lines do not. A switch is fixed if `assuming`, which may be NULL,
 * assumes it. */
struct file_layer *file_layer_of_chart(struct arena *arena, const struct chart *chart,
                                       const struct layer *layer, const struct chart *assuming);

/* What a chart's switch goes by. */
static inline struct str switch_key(const struct chart_switch *tested)
{
    return tested->test.len ? tested->test : tested->name;
}

/* A copy whose list of lines can be changed. */
struct file_layer *file_layer_copy(struct arena *arena, const struct file_layer *file_layer);

/* By "namespace/name", now or as `migrate` wrote it. NULL when there is none. */
struct file_layer *file_layer_find(const file_layer_vec *layers, struct str id);
struct file_layer *file_layer_baseline(const file_layer_vec *layers);

/* Its line of the same kind, text and conditions, or NULL. */
const struct line *file_layer_find_line(const struct file_layer *file_layer,
                                        const struct line *line);

guard_note_vec file_layer_guard_notes(struct arena *arena, const struct file_layer *file_layer);

static inline bool line_is_guard(const struct line *line)
{
    return line->note.home.len > 0;
}

/* Bytes that are equal for lines of the same layer, weight, kind, text and conditions. */
struct str file_line_identity(struct arena *arena, const struct line *line);

/* "ignore-kvs-file.txt '/a/ b' (ns/name)", or "no rule" for NULL. */
const char *line_name(struct arena *arena, const struct line *line);
