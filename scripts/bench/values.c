#include "values.h"

#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOKEN "kubernetes.io/service-account-token"
#define WANTED "example.com/replicate"

/* A quarter of the values end in each substring. */
enum { VALUE_COUNT = 8, MAX_PUT_COUNT = 4000 };

struct put {
    struct line key, value;
    struct line substring; /* the one that can change the action; empty if none can */
};

struct puts {
    const sr_snapshot *snapshot;
    struct put *items;
    size_t count;
};

struct deletes {
    const sr_snapshot *snapshot;
    const struct workload *workload;
};

static bool starts_with(struct line key, const char *prefix)
{
    return strncmp(key.text, prefix, strlen(prefix)) == 0;
}

/* Base64, as in a Secret. */
static struct line make_value(size_t len, size_t number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *value = allocate(len, 1);
    uint64_t random = number;
    for (size_t i = 0; i < len; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        value[i] = digits[random >> 58];
    }
    const char *ending = number % 4 == 0 ? TOKEN : number % 4 == 1 ? WANTED : "";
    stpcpy(value + len - strlen(ending), ending);
    return (struct line){value, len};
}

static bool holds_substring(const struct put *put)
{
    return memmem(put->value.text, put->value.len, put->substring.text, put->substring.len);
}

static bool syncs(const sr_snapshot *snapshot, const struct put *put)
{
    return sr_should_sync_put(snapshot, put->key.text, put->key.len, put->value.text,
                              put->value.len);
}

static struct put checked_put(const sr_snapshot *snapshot, const struct hyperscan *peer,
                              struct line key, struct line value)
{
    struct put put = {key, value};
    bool expected = rank_syncs(peer->workload, hyperscan_rank(peer, key));
    if (starts_with(key, "/registry/secrets/")) {
        put.substring = (struct line){TOKEN, strlen(TOKEN)};
        expected = !holds_substring(&put);
    } else if (starts_with(key, "/registry/configmaps/") && !expected) {
        put.substring = (struct line){WANTED, strlen(WANTED)};
        expected = holds_substring(&put);
    }
    if (syncs(snapshot, &put) != expected)
        die("wrong verdict for a PUT of %s with %zu bytes", key.text, value.len);
    return put;
}

static uint64_t pass_puts(const void *subject)
{
    const struct puts *puts = subject;
    uint64_t synced = 0;
    for (size_t i = 0; i < puts->count; i++)
        synced += syncs(puts->snapshot, &puts->items[i]);
    return synced;
}

static uint64_t pass_memmem(const void *subject)
{
    const struct puts *puts = subject;
    uint64_t found = 0;
    for (size_t i = 0; i < puts->count; i++)
        found += holds_substring(&puts->items[i]);
    return found;
}

static void measure_puts(const sr_snapshot *snapshot, const struct hyperscan *peer, size_t kb)
{
    struct line values[VALUE_COUNT];
    for (size_t i = 0; i < VALUE_COUNT; i++)
        values[i] = make_value(kb * 1000, i);
    struct puts needed = {snapshot, allocate(MAX_PUT_COUNT, sizeof(struct put))};
    struct puts needless = {snapshot, allocate(MAX_PUT_COUNT, sizeof(struct put))};
    for (size_t i = 0; i < peer->workload->key_count; i++) {
        struct put put =
            checked_put(snapshot, peer, peer->workload->keys[i], values[i % VALUE_COUNT]);
        struct puts *puts = put.substring.len ? &needed : &needless;
        if (puts->count < MAX_PUT_COUNT)
            puts->items[puts->count++] = put;
    }
    if (needed.count < MAX_PUT_COUNT || needless.count < MAX_PUT_COUNT)
        die("too few keys of one sort");

    char names[3][32];
    snprintf(names[0], sizeof names[0], "value_needed_%zu", kb);
    snprintf(names[1], sizeof names[1], "value_memmem_%zu", kb);
    snprintf(names[2], sizeof names[2], "value_needless_%zu", kb);
    struct contender contenders[] = {
        {names[0], pass_puts, &needed},
        {names[1], pass_memmem, &needed},
        {names[2], pass_puts, &needless},
    };
    race(contenders, COUNT_OF(contenders), MAX_PUT_COUNT);
    free(needed.items);
    free(needless.items);
}

static uint64_t pass_deletes(const void *subject)
{
    const struct deletes *deletes = subject;
    const struct line *keys = deletes->workload->keys;
    uint64_t deleted = 0;
    for (size_t i = 0; i < deletes->workload->key_count; i++)
        deleted += sr_should_sync_delete(deletes->snapshot, keys[i].text, keys[i].len);
    return deleted;
}

static void measure_deletes(const sr_snapshot *snapshot, const struct hyperscan *peer)
{
    const struct workload *workload = peer->workload;
    for (size_t i = 0; i < workload->key_count; i++) {
        struct line key = workload->keys[i];
        bool expected = starts_with(key, "/registry/jobs/") ||
                        starts_with(key, "/registry/secrets/") ||
                        rank_syncs(workload, hyperscan_literal_rank(peer, key));
        expected = expected && !starts_with(key, "/registry/secrets/b");
        if (sr_should_sync_delete(snapshot, key.text, key.len) != expected)
            die("wrong verdict for a DELETE of %s", key.text);
    }
    struct deletes deletes = {snapshot, workload};
    race(&(struct contender){"delete", pass_deletes, &deletes}, 1, workload->key_count);
}

void values_measure(const sr_snapshot *snapshot, const struct hyperscan *peer)
{
    measure_deletes(snapshot, peer);
    for (size_t kb = 1; kb <= 100; kb *= 10)
        measure_puts(snapshot, peer, kb);
}
