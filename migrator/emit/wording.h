/* Phrases that several outputs share. All are plain text, for the caller to escape. */
#pragma once

#include "stage/migration.h"

/* "1 guard", "2 guards". */
struct str count_text(struct arena *arena, size_t count, const char *one, const char *many);

/* "2026-03-01", in UTC. */
struct str date_text(struct arena *arena, int64_t unix_time);

struct str short_commit(struct str commit);

/* "products/NAME", inside OUT. */
const char *product_folder(struct arena *arena, const struct product *product);

/* The chart file and its commit, without anything that depends on where the tool ran. */
struct str origin_text(struct arena *arena, const struct migration *migration);

/* The product's name, or "platform", "contested" or "unowned". */
struct str owner_text(const struct migration *migration, const struct entry *entry);

/* The ConfigMap that a moved entry goes to. */
const struct planned_configmap *home_of(const struct migration *migration,
                                        const struct entry *entry);

/* The claim on a moved entry and, if it goes to an override, the reason for that. */
struct str move_reason_text(struct arena *arena, const struct migration *migration,
                            const struct entry *entry);

/* When an example happens: its rollout state and, if it is not the default, its reading. */
struct str circumstances_text(struct arena *arena, const struct example *example);

/* "PUT /key with the value "v" turns from ignore to sync when a/b is applied". */
struct str example_text(struct arena *arena, const struct example *example);

/* "copies baseline line 12", or "narrows baseline line 12: RULE". */
struct str guard_origin_text(struct arena *arena, const struct migration *migration,
                             const struct guard *guard);

/* How often the chart file changed and the chart was released, or why that is not known. */
struct str chart_history_text(struct arena *arena, const struct migration *migration);
