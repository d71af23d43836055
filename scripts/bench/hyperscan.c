#include "hyperscan.h"

#include "timing.h"

#define XXH_INLINE_ALL
#include <hs/hs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static void compile(struct hyperscan *hyperscan, bool floating)
{
    unsigned count = (unsigned)hyperscan->workload->rule_count;
    const char **expressions = allocate(count, sizeof *expressions);
    unsigned *ranks = allocate(count, sizeof *ranks);
    for (unsigned rank = 0; rank < count; rank++) {
        expressions[rank] = rule_expression(&hyperscan->workload->rules[rank], floating);
        ranks[rank] = rank;
    }
    hs_database_t *database;
    hs_compile_error_t *error;
    double start = cpu_ns();
    if (hs_compile_multi(expressions, NULL, ranks, count, HS_MODE_BLOCK, NULL, &database, &error))
        die("Hyperscan: rule %d: %s", error->expression, error->message);
    hyperscan->compile_ns = cpu_ns() - start;
    if (hs_serialize_database(database, &hyperscan->serialized, &hyperscan->serialized_len))
        die("Hyperscan cannot serialize");
    hs_free_database(database);
    free(expressions);
    free(ranks);
}

/* The serialized database follows it. */
struct cache_header {
    uint64_t fingerprint;
    double compile_ns;
};

static void compile_through_cache(struct hyperscan *hyperscan, bool floating, const char *path)
{
    struct cache_header header = {floating}, found = {0};
    for (size_t rank = 0; rank < hyperscan->workload->rule_count; rank++) {
        const struct rule *rule = &hyperscan->workload->rules[rank];
        header.fingerprint =
            XXH64(rule->text, strlen(rule->text), header.fingerprint + rule->match);
    }
    size_t len;
    char *bytes = read_file(path, &len);
    if (bytes && len > sizeof found)
        memcpy(&found, bytes, sizeof found);
    if (bytes && found.fingerprint == header.fingerprint) {
        hyperscan->compile_ns = found.compile_ns;
        hyperscan->serialized = bytes + sizeof found;
        hyperscan->serialized_len = len - sizeof found;
        return;
    }
    compile(hyperscan, floating);
    header.compile_ns = hyperscan->compile_ns;
    FILE *file = fopen(path, "wb");
    if (!file || !fwrite(&header, sizeof header, 1, file) ||
        !fwrite(hyperscan->serialized, hyperscan->serialized_len, 1, file) || fclose(file) != 0)
        die("cannot write %s", path);
}

static hs_database_t *deserialize(const struct hyperscan *hyperscan)
{
    hs_database_t *database;
    if (hs_deserialize_database(hyperscan->serialized, hyperscan->serialized_len, &database))
        die("Hyperscan cannot deserialize");
    return database;
}

uint64_t hyperscan_reload(const void *hyperscan)
{
    return (uint64_t)hs_free_database(deserialize(hyperscan));
}

struct hyperscan hyperscan_create(const struct workload *workload, bool floating, const char *cache)
{
    struct hyperscan hyperscan = {workload};
    if (cache)
        compile_through_cache(&hyperscan, floating, cache);
    else
        compile(&hyperscan, floating);
    hyperscan.database = deserialize(&hyperscan);
    if (hs_alloc_scratch(hyperscan.database, &hyperscan.scratch))
        die("Hyperscan cannot allocate scratch space");
    if (floating) {
        hyperscan.required_end = allocate(workload->rule_count, sizeof *hyperscan.required_end);
        for (size_t rank = 0; rank < workload->rule_count; rank++)
            if (workload->rules[rank].match <= PREFIX)
                hyperscan.required_end[rank] = (uint32_t)strlen(workload->rules[rank].text);
    }
    return hyperscan;
}

struct scan {
    const struct hyperscan *hyperscan;
    uint32_t rank;
};

static int keep_lowest(unsigned rank, unsigned long long from, unsigned long long to,
                       unsigned flags, void *context)
{
    (void)from;
    (void)flags;
    struct scan *scan = context;
    const uint32_t *ends = scan->hyperscan->required_end;
    if (rank < scan->rank && (!ends || !ends[rank] || ends[rank] == to))
        scan->rank = rank;
    return 0;
}

static int keep_lowest_literal(unsigned rank, unsigned long long from, unsigned long long to,
                               unsigned flags, void *context)
{
    const struct scan *scan = context;
    bool literal = scan->hyperscan->workload->rules[rank].match <= PREFIX;
    return literal ? keep_lowest(rank, from, to, flags, context) : 0;
}

static uint32_t scan_key(const struct hyperscan *hyperscan, struct line key,
                         match_event_handler handler)
{
    struct scan scan = {hyperscan, NO_RANK};
    if (hs_scan(hyperscan->database, key.text, (unsigned)key.len, 0, hyperscan->scratch, handler,
                &scan))
        die("Hyperscan cannot scan");
    return scan.rank;
}

uint32_t hyperscan_rank(const struct hyperscan *hyperscan, struct line key)
{
    return scan_key(hyperscan, key, keep_lowest);
}

uint32_t hyperscan_literal_rank(const struct hyperscan *hyperscan, struct line key)
{
    return scan_key(hyperscan, key, keep_lowest_literal);
}
