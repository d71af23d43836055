/* The files that workload.py writes. Memory is needed until the process ends, and never freed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NO_RANK UINT32_MAX

enum match { EQUAL, PREFIX, GLOB, REGEXP };

struct line {
    const char *text;
    size_t len;
};

struct rule {
    const char *text;
    enum match match;
};

struct workload {
    struct rule *rules; /* by rank; the lowest that matches wins */
    bool *syncs;        /* by rank; apart, to spare the peers' cache */
    size_t rule_count;
    struct line *keys;
    size_t key_count;
};

/* Reads rules.tsv and keys.txt in the current folder. */
struct workload workload_read(void);

static inline bool rank_syncs(const struct workload *workload, uint32_t rank)
{
    return rank != NO_RANK && workload->syncs[rank];
}

/* The rule as a regexp for a peer. Globs are translated bytewise, which agrees with Go for these
 * keys: ASCII without newlines. A floating literal is not anchored at its start. */
char *rule_expression(const struct rule *rule, bool floating);

/* NUL-terminated, or NULL if the file cannot be opened. */
char *read_file(const char *path, size_t *len);

void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void die(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
