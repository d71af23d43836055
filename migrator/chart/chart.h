/* The baseline as its authors wrote it: every rule line of the chart file, with the conditions
 * that it stands under. A plain manifest or a cluster dump is a chart without conditions. */
#pragma once

#include "git/git.h"
#include "render/options.h"
#include "render/switch.h"
#include "rules/configmap.h"
#include "rules/layer.h"

#define CHART_FILE_NAME "sync-key-cm.yaml"

/* Why a line cannot leave the chart, whoever owns it. */
enum entry_pin {
    PIN_NONE,
    PIN_CONDITION,  /* under a switch that is not assumed */
    PIN_DISABLED,   /* under an assumed switch, in the branch that is off */
    PIN_VALUES,     /* its text comes from .Values */
    PIN_RENDERED,   /* some other action prints it, or it is known only from --rendered */
    PIN_UNCUTTABLE, /* written in a way that cannot be edited safely, such as an alias */
};

struct chart_entry {
    struct rule rule;      /* the rendered text, at the template's line */
    switch_test_vec tests; /* it is rendered when all hold, asked in this order; assumed ones too */
    bool active;           /* all hold under the values given */
    enum entry_pin pin;
    /* Another chart can print it alike: it can be cut, and its tests and its text take only .Values
     * and pure functions. True of every PIN_NONE entry. */
    bool portable;
    struct str source; /* of a portable line that prints values: "/a/{{ .Values.ns }}/" */
    /* Comment lines, with their '#': those directly above it, and those that it stands under. */
    str_vec comments, heading;
};

/* A place where the values decide how many rules there are, such as a range. It may print none. */
struct chart_list {
    struct str name; /* "extraIgnorePrefixes", or the text of the action */
    enum rule_kind kind;
    struct location loc;
    struct str head;                 /* literal text with which each of its lines starts */
    size_t first_entry, entry_count; /* what it prints for the values given */
};

struct chart {
    struct str ns, name; /* of the baseline ConfigMap */
    int64_t weight;
    const char *file; /* as diagnostics name it */
    const char *root; /* the folder of its Chart.yaml, in the repository or on disk; or NULL */
    struct str path;  /* of the file inside its repository; empty for a plain file */
    bool is_packed;   /* it lies in an archive or a submodule, which no patch can reach */
    struct str bytes; /* the whole file, as it is stored */
    VEC(struct chart_switch) switches;
    VEC(struct chart_entry) entries; /* in file order, inactive branches too */
    VEC(struct chart_list) lists;
    bool rendered;                     /* some setting may print other rules than we know */
    struct chart_context *context;     /* the values and Helm's answers, for chart_reread() */
    const struct chart_layout *layout; /* where the lines stand in the file (layout.h) */
};

/* What the readers give, instead of -1, for a baseline that etcd-sync would reject. */
#define CHART_REJECTED (-2)

/* Reads a manifest, a cluster dump or a template ("-" is stdin), or finds the file in a chart's
 * folder or .tgz. A template is read as part of the outermost chart that ships it: by the helm on
 * PATH, or without one only where nothing unread could change the result. */
int chart_read_file(struct chart *out, struct arena *arena, const char *path,
                    const struct chart_options *options, struct diags *diags);

/* The same from git. path names the file, or a folder that holds one CHART_FILE_NAME at any depth;
 * NULL stands for the folder that was opened, or else the whole repository. */
int chart_read_revision(struct chart *out, struct arena *arena, const struct revision *revision,
                        const char *path, const struct chart_options *options, struct diags *diags);

/* The same baseline as one ConfigMap, not yet judged: what Helm prints for the values given, with
 * the template's locations. */
int chart_render_revision(struct configmap *out, struct arena *arena,
                          const struct revision *revision, const char *path,
                          const struct chart_options *options, struct diags *diags);

/* A template of its package that seems to hold a labelled ConfigMap besides the baseline; or NULL.
 */
const char *chart_other_source(const struct chart *chart);

/* The options that it was read with, less the values that it does not use, which may be secret. */
struct chart_options chart_used_options(struct arena *arena, const struct chart *chart);

/* As JSON, the values that some template text uses: those given, or else the defaults that the
 * chart file sees, its umbrella's among them. The latter may take a run of Helm. */
int chart_values_used(struct str *out, struct arena *arena, const struct chart *chart,
                      struct str template_text, bool given, struct diags *diags);

/* The file without each entry i that has remove[i], and without the headings that this leaves
 * empty. Every other byte is kept. Only PIN_NONE and portable entries can be removed. */
int chart_cut(struct str *bytes, struct arena *arena, const struct chart *chart, const bool *remove,
              struct diags *diags);

/* Reads another version of the file, such as chart_cut() gives, with the same values and options;
 * its switches start with those of chart. Helm runs again only for an action that is new. */
int chart_reread(struct chart *out, struct arena *arena, const struct chart *chart,
                 struct str bytes, struct diags *diags);

struct written_rule {
    enum rule_kind kind;
    struct str text; /* may hold an action whose result is not known, and need not be UTF-8 */
};

typedef VEC(struct written_rule) written_rule_vec;

/* The rule lines in all branches of an old version of the file, as far as they can be made out. The
 * result borrows the bytes. */
written_rule_vec chart_written_rules(struct arena *arena, const struct chart *chart,
                                     struct str bytes);

/* The active entries, as the baseline layer. */
const struct layer *chart_layer(struct arena *arena, const struct chart *chart);

/* "none", "condition", "disabled", "values", "rendered" or "uncuttable". */
const char *pin_name(enum entry_pin pin);
