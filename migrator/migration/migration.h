/* A migration as plain data: what staging.db holds, and all that the output is made from.
 *
 * The inventory fills in entries, owners and history; the planner adds fates, ConfigMaps, hazards
 * and the proof. Things refer to each other by index. */
#pragma once

#include "chart/chart.h"
#include "phrase/phrase.h"
#include "rules/risks.h"
#include "rules/verdict.h"

#define NO_INDEX SIZE_MAX

enum owner_kind { OWNER_UNOWNED, OWNER_PRODUCT, OWNER_PLATFORM, OWNER_CONTESTED };

enum claim_type { CLAIM_MATCH, CLAIM_PREFIX, CLAIM_GROUP, CLAIM_NAMESPACE, CLAIM_TYPE_COUNT };

/* A line of products.yaml that says whose some rules are. */
struct claim {
    enum claim_type type;
    struct str text;
    size_t product; /* NO_INDEX for the platform */
    struct location loc;
};

typedef VEC(struct claim) claim_vec;

struct entry {
    struct chart_entry line;
    claim_vec claims; /* all that fit it; the strongest gives the owner */
    enum owner_kind owner;
    size_t product;   /* NO_INDEX unless OWNER_PRODUCT */
    struct str claim; /* why: "group tekton.dev"; or, when contested, who claims it how */

    bool moved;
    size_t configmap;     /* when moved: which of its product's ConfigMaps holds it */
    struct phrase reason; /* why it stays and what to do, or why it needs an override */
};

/* One event in one rollout state, and what would happen to it. */
struct example {
    enum event_type event;
    struct str key, value;
    unsigned reading;
    struct phrase state; /* "argocd/argocd-rules is applied" */
    enum action before, after;
};

/* A rule that a product carries so that its layer concludes as the baseline did. */
struct guard {
    enum rule_kind kind;
    struct str text;
    size_t copies;        /* the entry that it copies or narrows, or whose twin it is */
    struct example flips; /* what would go wrong without it */
    struct str source;    /* as in struct chart_entry */
    /* It has the tests of the entry that it copies, and those of a line whose action it takes. */
    switch_test_vec more_tests;
};

/* What `check` would say of a new ConfigMap: its annotation lists these as known. */
struct known_finding {
    struct str code;
    struct str rule;   /* "DATA-KEY TEXT"; empty if it is about the whole ConfigMap */
    bool in_end_state; /* and not only for a check that sees other layers, or other values */
};

struct planned_configmap {
    struct str ns, name;
    int64_t weight;
    bool existed;             /* an earlier round's version is in the cluster */
    line_vec carried;         /* its lines from then; only a chart's have tests, or print values */
    struct str carried_notes; /* which of those are guards, as in rules/guard_notes.h */
    struct str carried_known; /* its known findings, as in rules/marks.h */
    unsigned carried_risks;   /* that its earlier rounds took */
    struct str carried_assumed; /* their assumptions, as in rules/marks.h */
    rule_vec carried_comments;  /* the comment lines above its data keys */
    index_vec entries;          /* moved here, in line order, without repeated rules */
    VEC(struct guard) guards;
    VEC(struct known_finding) known;
};

/* Commits that changed something, newest last_at in Unix time; 0 and empty when there are none. */
struct activity {
    size_t count;
    int64_t last_at;
    struct str last_author, last_commit;
};

/* An expected verdict in the end state, for the product's tests.yaml. */
struct product_test {
    struct str name; /* "sync hit", "ignore hit" or "baseline override" */
    struct event event;
    enum action action;
    struct str source; /* the deciding layer's id */
};

/* How a product's ConfigMaps reach a site. Only a chart can hold conditions and printed values. */
enum shipping { SHIP_MANIFEST, SHIP_HELM };

struct product {
    struct str name, ns;
    bool name_guessed, ns_guessed;
    struct str repo, path; /* where its branch goes; empty for the defaults */
    struct str deploy; /* the chart or kustomization there that the team deploys; may hold {site} */
    bool has_values;   /* of its own, in place of each site's */
    str_vec value_files;
    /* From a look at its repository. A plan keeps the first two, in place of the three above. */
    struct str deployed; /* its `deploy`, or what stands in for that; empty without a look */
    bool deploys_chart;
    struct str name_prefix;  /* that a kustomization adds, and its stem has already */
    index_vec entries;       /* that it owns, as migration_list_entries() found them */
    struct activity changes; /* to its entries */
    struct str stem;         /* its `name:`; empty for the default. See product_stem() */
    enum shipping ship;
    claim_vec key_claims; /* the prefixes, API groups and namespaces whose keys are its own */

    VEC(struct planned_configmap) configmaps; /* none when nothing of it moves */
    VEC(struct product_test) tests;
    /* For SHIP_HELM: its chart's defaults, as JSON objects. Each round adds one over the others. */
    str_vec chart_values;
};

/* What the plain split, every entry in NAME-rules at weight 0, would have changed. */
struct hazard {
    size_t product; /* whose move causes it */
    struct example example;
    struct phrase before_rule, after_rule; /* that decide; nothing for "no rule" */
    struct phrase remedy;                  /* how the plan avoids it */
};

/* A layer that was already in the cluster (--with). */
struct other_layer {
    struct str ns, name;
    int64_t weight;
    line_vec rules;
};

/* A site that products.yaml names, or whose dump the plan was proved on. */
struct planned_site {
    struct str name;  /* its own, or else its dump's */
    bool is_declared; /* in products.yaml */
    struct str dump;  /* the file that is named there; may be empty */
    bool has_values;  /* even if no file holds any */
    str_vec value_files;

    bool was_dumped; /* or else the rest is of its rendering */
    struct str uid;  /* of its baseline, which tells its later dumps from others; may be empty */
    int64_t weight;  /* of its baseline */
    size_t layer_count;
    size_t own_line_count, missing_line_count; /* of its baseline, against the chart */
};
typedef VEC(struct planned_site) planned_site_vec;

enum history_state { HISTORY_NONE, HISTORY_WHOLE, HISTORY_CUT };

struct migration {
    struct str file;   /* the chart file as diagnostics name it */
    struct str path;   /* the same inside its repository; empty for a plain file */
    struct str commit; /* empty for a plain file */
    struct str bytes;  /* the whole file */
    struct str baseline_ns, baseline_name;
    int64_t baseline_weight;
    struct str release_ns, kvs_separator;
    struct str values; /* as in struct chart_options, for reading the chart again */
    str_vec value_files, sets, set_strings, assumptions; /* likewise */
    struct str umbrella;                                 /* likewise */
    unsigned accepted;                                   /* risks */
    bool has_one_rendering;

    VEC(struct chart_switch) switches;
    generated_vec generated;
    VEC(struct entry) entries;    /* in file order */
    VEC(struct product) products; /* by name */
    bool products_inferred;
    VEC(struct other_layer) others;
    planned_site_vec sites;

    enum history_state history;
    struct activity file_changes, releases;
    bool releases_are_tags; /* Chart.yaml's version never changed, so tags were counted */
    int64_t history_since;  /* the time of the oldest commit that was read */

    bool planned; /* false for an inventory, which has nothing below */
    VEC(struct hazard) hazards;
    bool hazards_cut; /* a plain split may have more */
    bool proved;
    bool has_snapshot;
    phrase_vec covered, assumed;
};

const char *owner_name(enum owner_kind owner);
const char *claim_type_name(enum claim_type type);
const char *shipping_name(enum shipping ship);
const char *history_state_name(enum history_state state);

/* What stands before "-rules" and "-override" in the names of its ConfigMaps. */
static inline struct str product_stem(const struct product *product)
{
    return product->stem.len ? product->stem : product->name;
}

#define SITE_IN_PATH "{site}"
#define PRODUCT_CHART_FOLDER "chart"

/* Where its rules go in its repository, unless that has a place for them. */
static inline struct str product_own_folder(struct arena *arena, const struct product *product)
{
    return str_printf(arena, "rules/%.*s", STR_ARG(product->name));
}

static inline struct str migration_baseline_id(struct arena *arena,
                                               const struct migration *migration)
{
    return layer_id(arena, migration->baseline_ns, migration->baseline_name);
}

/* The ConfigMap that a moved entry goes to. */
const struct planned_configmap *home_of(const struct migration *migration,
                                        const struct entry *entry);

/* Starts a migration from a chart, which it then borrows. Every entry is unowned. */
void migration_start(struct migration *out, struct arena *arena, const struct chart *chart);

/* Adds copies of the layers that are already in the cluster. */
void migration_add_others(struct migration *migration, struct arena *arena,
                          const struct ruleset *others);

/* Copies of a layer's rules; none for NULL. */
line_vec lines_of_layer(struct arena *arena, const struct layer *layer);

/* The options with which to read a later version of the chart in the same way. */
struct chart_options migration_chart_options(struct arena *arena,
                                             const struct migration *migration);

/* The chart that it was made from: its lines and switches, but nothing to edit. */
struct chart migration_chart(struct arena *arena, const struct migration *migration);

/* Has it name each file that it remembers by what `rename` makes of that name. */
void migration_rename_files(struct migration *migration, struct arena *arena, const char *folder,
                            const char *(*rename)(struct arena *arena, const char *folder,
                                                  const char *file));

/* Gives each product its list of entries, so that nobody need search all of them for each. */
void migration_list_entries(struct migration *migration, struct arena *arena);
