/* Rule sets and events for tests: written by hand in a compact text, or drawn at random.
 *
 * Random rules and keys share a tiny alphabet, so that most keys meet several rules in several
 * layers. */
#pragma once

#include "rules/verdict.h"
#include "support/testing.h"

/* Reads lines such as these, or fails the test. A kind is its data key without "-file" and ".txt".
 * Rules that come before any layer go to the baseline. Each rule's location is its line here.
 *
 *     sync-prefix /registry/secrets/
 *     @tekton/rules 10
 *     ignore-kvs /registry/secrets/ a substring */
struct ruleset ruleset_from_text(struct arena *arena, const char *text);

/* The inverse, for a failing test to print. */
struct str ruleset_to_text(struct arena *arena, const struct ruleset *set);

/* A valid line of that kind. */
struct str random_rule_text(struct arena *arena, struct rng *rng, enum rule_kind kind);

/* Appends rules of all kinds. */
void random_rules_add(struct layer *layer, struct arena *arena, struct rng *rng, size_t count);

/* The baseline and up to max_layers - 1 others, some sorting before it and some after, each with
 * one to max_rules rules. */
struct ruleset random_ruleset(struct arena *arena, struct rng *rng, size_t max_layers,
                              size_t max_rules);

/* Mostly from the rules' alphabet; now and then with a newline, a NUL or a bad byte. */
struct str random_key(struct arena *arena, struct rng *rng);

/* A DELETE, or a PUT with a known value. */
struct event random_event(struct arena *arena, struct rng *rng);

/* Values that between them hold every possible combination of the random kvs substrings. */
str_vec random_rules_all_values(struct arena *arena);
