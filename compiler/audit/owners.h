/* Where an owner reference leads on the standby. */
#pragma once

#include "audit/pair.h"

/* Fills in link->state and link->owner, as the standby's garbage collector would find them. */
void link_resolve(struct link *link, const struct pair *pair);

/* The owner's key, even if neither cluster has it. NULL if its kind is not known either. */
const struct str *link_owner_key(struct arena *arena, const struct link *link,
                                 const struct pair *pair);
