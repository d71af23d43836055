/* A switch, as the rest of the program knows it. */
#pragma once

#include "base/str.h"

struct switch_test {
    size_t switch_index;
    bool wanted;
};

typedef VEC(struct switch_test) switch_test_vec;

static inline bool tests_include(const switch_test_vec *tests, struct switch_test test)
{
    VEC_EACH (const struct switch_test, each, tests)
        if (each->switch_index == test.switch_index && each->wanted == test.wanted)
            return true;
    return false;
}

/* Something that a condition tests. */
struct chart_switch {
    struct str name; /* "devops.enabled", or the text of a test: eq .Values.mesh.provider "istio" */
    bool value;      /* under the values given */
    bool assumed;    /* fixed by --assume; the proof leaves the others free */
    bool wraps;      /* the whole baseline, and so is assumed: a site has one */
    /* The pipeline with which another chart can ask the same: ".Values.devops.enabled". Empty if
     * it takes more than .Values and pure functions. */
    struct str test;
    /* An "or" is no switch of its own: it holds when one of these earlier ones does. */
    switch_test_vec any_of;
};

/* The argument of --assume that fixes a switch so: "devops.enabled=true", "mesh.provider=istio". */
struct str switch_assumption(struct arena *arena, const struct chart_switch *tested, bool wanted);
