/* Asks a question of every region of the key space, carrying down the trie only the rules that can
 * still match. Regions that no rule tells from one already asked about are left out. */
#pragma once

#include "prove/region.h"

struct walk {
    /* Called for each region and event; false ends the walk. It must not place rules. */
    bool (*ask)(struct region *region, void *context);
    /* Called, if not NULL, after an ask() whose budget ran out, so that its formulas were wrong. */
    void (*give_up)(const struct region *region, void *context);
    void *context;
    bool changed_only; /* leave out regions where no changed rule can match */
    const bool *done;  /* see placed_is_changed() */
    bool unprepared;   /* ask() calls region_prepare() itself, if it needs to */
};

/* Covers every key that starts with prefix, which is valid UTF-8. Returns the number of questions
 * that ran out of budget. */
size_t walk_keys_under(struct problem *problem, struct str prefix, const struct walk *walk);

/* The same for one key, of any bytes. */
size_t walk_one_key(struct problem *problem, struct str key, const struct walk *walk);

/* Asks about a PUT in one region: the one that holds key, or a neighbour. With rules on "/a/" and
 * "/a/b/", the key "/a/x" lies in the region "starts with /a/, but not with /a/b/". For "/a/"
 * itself, which is a region of its own, that same neighbour is asked about. */
size_t walk_near_key(struct problem *problem, struct str key, const struct walk *walk);
