/* The second peer: an anchored RE2::Set, and another for the regexps that are not anchored. */
#pragma once

#include "workload.h"

struct re2_set;

struct re2_set *re2_set_create(const struct workload *workload);
uint32_t re2_set_rank(struct re2_set *set, struct line key);
