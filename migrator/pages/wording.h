/* What several outputs say alike. A function named *_text gives plain text, for the caller to
 * escape; where that holds words, they are English. */
#pragma once

#include "migration/migration.h"

/* "1 guard", "2 guards". */
struct str count_text(struct arena *arena, size_t count, const char *one, const char *many);

/* A phrase whose one argument is "count". */
struct phrase counted(struct arena *arena, const char *code, size_t count);

/* "2026-03-01", in UTC. */
struct str date_text(struct arena *arena, int64_t unix_time);

struct str short_commit(struct str commit);

/* "products/NAME", inside OUT. */
const char *product_folder(struct arena *arena, const struct product *product);

/* The chart file and its commit, without anything that depends on where the tool ran. */
struct phrase origin_phrase(struct arena *arena, const struct migration *migration);
struct str origin_text(struct arena *arena, const struct migration *migration);

/* The product's name, or "platform", "contested" or "unowned". */
struct str owner_text(const struct migration *migration, const struct entry *entry);

/* "It holds only where a is true". It says nothing if --assume has settled all the tests. */
struct phrase condition_phrase(struct arena *arena, const struct migration *migration,
                               const switch_test_vec *tests);

/* Why an entry stays; or the claim on a moved one, and why it needs an override if it does. */
struct phrase why_phrase(struct arena *arena, const struct migration *migration,
                         const struct entry *entry);

/* Whether the ConfigMap is asked before the baseline or after it. */
struct phrase asked_phrase(struct arena *arena, const struct migration *migration,
                           const struct planned_configmap *configmap);

/* When an example happens: its rollout state and, if it is not the default, its reading. */
struct phrase circumstances_phrase(struct arena *arena, const struct example *example);

/* "PUT /key with the value 'v' turns from ignore to sync when a/b is applied". */
struct phrase example_phrase(struct arena *arena, const struct example *example);

/* "copies baseline line 12", with that line's rule if the guard's own differs. */
struct phrase guard_origin_phrase(struct arena *arena, const struct migration *migration,
                                  const struct guard *guard);

/* What must be true for "Proved" to hold, in plain words, for a page's first screen. */
phrase_vec proof_conditions(struct arena *arena, const struct migration *migration,
                            const struct product *only);

/* Does this round give it anything to deploy? */
bool product_has_news(const struct product *product);

/* How often the chart file changed and the chart was released, or why that is not known. */
struct phrase chart_history_phrase(struct arena *arena, const struct migration *migration);
struct str chart_history_text(struct arena *arena, const struct migration *migration);
