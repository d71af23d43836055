/* A site as it really is: what was written to each ConfigMap, and what etcd-sync has in force. It
 * shares nothing with rollout/, which sees only the dump. */
#pragma once

#include "rules/layer.h"
#include "support/testing.h"

enum { MODEL_PRODUCT_COUNT = 3, SLOTS_PER_PRODUCT = 2 };

/* The products' rules and override ConfigMaps come first. */
enum { SLOT_STRANGER = MODEL_PRODUCT_COUNT * SLOTS_PER_PRODUCT, SLOT_BASELINE, MODEL_SLOT_COUNT };

enum flaw { FLAW_NONE, FLAW_PATTERN, FLAW_UNSEEN /* that only etcd-sync finds */ };

struct model_object {
    const struct layer *written; /* NULL: there is no such object */
    enum flaw flaw;
    int64_t created_at, written_at;
    bool terminating, awaits_processing;
    struct str status; /* its status annotations, as YAML */
};

struct in_force {
    const struct layer *layers[MODEL_SLOT_COUNT];
};

struct site_model {
    struct arena *arena;
    const char *name_prefix; /* of the products' ConfigMaps */
    bool has_foreign_hash;
    struct model_object objects[MODEL_SLOT_COUNT];
    struct in_force in_force;
    int64_t in_force_since[MODEL_SLOT_COUNT];
};

/* The slot's id in a plan. */
struct str model_planned_id(struct arena *arena, size_t slot);

/* A copy of the rules and weight under the name that the slot has on this site; NULL gives none. */
struct layer *model_layer(const struct site_model *site, size_t slot, const struct layer *rules);

/* From so few keys that model_behaviour() tells any two rule sets apart. */
struct rule model_random_rule(struct arena *arena, struct rng *rng, size_t product);

/* What people do. None of it is in force until model_process(). */
void model_write(struct site_model *site, size_t slot, const struct layer *rules, enum flaw flaw,
                 int64_t now);
void model_remove(struct site_model *site, size_t slot);
void model_restore(struct site_model *site, size_t slot, struct model_object backup, int64_t now);

/* etcd-sync catches up with one ConfigMap. */
void model_process(struct site_model *site, size_t slot, int64_t now);

/* What will be in force once it has caught up with all, and the finalizers have gone. */
struct in_force model_settled(const struct site_model *site);

struct str model_dump(const struct site_model *site);
struct str model_snapshot(const struct site_model *site);

/* Every verdict and, if asked for, the pre-sync list. */
struct str model_behaviour(struct arena *arena, const struct in_force *in_force,
                           bool with_pre_sync);
