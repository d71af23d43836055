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
    PIN_GENERATED,  /* some other action prints it, or it is known only from --rendered */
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

typedef VEC(struct chart_entry) line_vec;

/* Is its text anything but literal? Then it only shows what the values given print. */
static inline bool entry_is_generated(const struct chart_entry *entry)
{
    return entry->pin == PIN_VALUES || entry->pin == PIN_GENERATED;
}

/* A place where an action, a range or a variable makes the text. It may be any lines of its data
 * key that have its literal start:
 *
 *     /registry/secrets/{{ .Values.ns }}/      any lines that start with /registry/secrets/
 *     {{- include "more" . | nindent 4 }}      any lines at all */
struct generated_text {
    /* Its rule is the stand-in for those lines, and its source is what the template has. */
    struct chart_entry line;
    size_t entries_before;
    struct str origin; /* all the template text that has a part in it; a plan does not keep this */
};
typedef VEC(struct generated_text) generated_vec;

struct chart {
    struct str ns, name; /* of the baseline ConfigMap */
    int64_t weight;
    const char *file; /* as diagnostics name it */
    const char *root; /* the folder of its Chart.yaml, in the repository or on disk; or NULL */
    struct str path;  /* of the file inside its repository; empty for a plain file */
    bool is_packed;   /* it lies in an archive or a submodule, which no patch can reach */
    struct str bytes; /* the whole file, as it is stored */
    VEC(struct chart_switch) switches;
    line_vec entries;        /* in file order, inactive branches too */
    generated_vec generated; /* in file order; covers every generated entry */
    bool as_rendered;        /* a proof takes those entries, and not all that might be printed */
    struct ruleset shipped;  /* the other layers that its chart renders */
    /* Why the above may not cover all that it can print; NULL if it does. */
    const struct diag *doubt;
    bool has_one_rendering; /* its conditions are not known, so their lines count as generated */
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
 * the template's locations. The chart's other sources follow it. Without a revision, path is on
 * disk. */
int chart_render(configmap_vec *out, struct arena *arena, const struct revision *revision,
                 const char *path, const struct chart_options *options, struct diags *diags);

/* The same chart as one site renders it: with these values files too, and nothing assumed. */
int chart_read_for_site(struct chart *out, struct arena *arena, const struct chart *chart,
                        const str_vec *value_files, struct diags *diags);

/* The first --assume of the chart that does not hold in the other, which was read without any; or
 * nothing. */
int chart_broken_assumption(struct str *out, const struct chart *chart, const struct chart *plain,
                            struct diags *diags);

/* Does that argument of --assume hold for the values given, without anything being assumed? */
int chart_defaults_keep(bool *out, struct arena *arena, const struct chart *chart,
                        struct str assumption, struct diags *diags);

/* Fails unless a proof can cover all that the chart may print, or as-rendered is accepted. */
int chart_require_no_doubt(const struct chart *chart, struct diags *diags);

/* What a plan may keep of the options that it was read with. Values may be secret, so that is the
 * names of their files, and of --set only what is a truth or shows in a rule. */
struct chart_options chart_kept_options(struct arena *arena, const struct chart *chart);

/* What a template of a product's chart prints, with these defaults under the values that this chart
 * was given. */
int chart_print(struct str *out, const struct chart *chart, struct str template_text,
                struct str defaults, struct diags *diags);

/* The path of a value that the template text names, and whose default in this chart is not the one
 * in that values file; or nothing. One that was deleted counts only while this chart still uses it.
 */
int chart_changed_default(struct str *path, struct arena *arena, const struct chart *chart,
                          struct str template_text, const struct set_file *values_file,
                          struct diags *diags);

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

/* The rule lines in all branches of an old version of the file, as far as they can be made out. The
 * result borrows the bytes. Each has only its kind and its text, which may hold an action whose
 * result is not known, and need not be UTF-8. */
rule_vec chart_written_rules(struct arena *arena, const struct chart *chart, struct str bytes);

/* One line that a proof of the chart has. */
struct proof_line {
    const struct chart_entry *line;
    size_t entry; /* SIZE_MAX for a stand-in */
};
typedef VEC(struct proof_line) proof_line_vec;

/* Its entries in order; unless it is taken as rendered, with stand-ins for the generated ones. */
proof_line_vec chart_proof_lines(struct arena *arena, const struct chart *chart);

/* Might some generated text print this rule? */
bool generated_may_print(const generated_vec *generated, const struct rule *rule);

/* The active entries, as the baseline layer. */
const struct layer *chart_layer(struct arena *arena, const struct chart *chart);

/* "none", "condition", "disabled", "values", "rendered" or "uncuttable". */
const char *pin_name(enum entry_pin pin);
