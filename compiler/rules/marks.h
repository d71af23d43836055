/* What `migrate` notes on the ConfigMaps that it writes, besides their guards. No verdict depends
 * on these annotations. */
#pragma once

#include "base/intern.h"
#include "rules/configmap.h"
#include "rules/layer.h"
#include "rules/risks.h"

/* "NAMESPACE/NAME" as `migrate` wrote them, which a kustomization may since have changed. */
#define ANNOTATION_MIGRATED "syncrules/migrated"

/* "true" if a chart renders it, and which lines it has depends on that chart's values. */
#define ANNOTATION_USES_VALUES "syncrules/uses-values"

/* The risks that its plan took, as in rules/risks.h; and the arguments of --assume, one a line. */
#define ANNOTATION_ACCEPTED "syncrules/accepted"
#define ANNOTATION_ASSUMED "syncrules/assumed"

/* Findings that `check` no longer reports. Each line is a code, followed by a data key and a rule
 * unless the finding is about the whole ConfigMap:
 *
 *     replicated-source
 *     open-namespace sync-prefix-file.txt /registry/secrets/argocd */
#define ANNOTATION_KNOWN "syncrules/known"

/* Fills in what the layer has of these annotations, and of that of its guards. */
void layer_read_marks(struct layer *layer, const member_vec *annotations);

/* "argocd/argocd" for both argocd/argocd-rules and argocd/argocd-override. */
struct str layer_team(const struct layer *layer);

/* The teams whose lines came out of the baseline. Version 1 marked only a ConfigMap with guards. */
struct intern migrated_teams(struct arena *arena, const struct ruleset *set);

static inline bool layer_is_migrated(const struct layer *layer, const struct intern *teams)
{
    return !layer->is_baseline && intern_find(teams, layer_team(layer)) != INTERN_ABSENT;
}

/* A line of ANNOTATION_KNOWN. The rule may be NULL. */
struct str known_line(struct arena *arena, const char *code, const struct rule *rule);

/* The lines of that annotation. */
struct intern known_lines(struct arena *arena, struct str annotation);
