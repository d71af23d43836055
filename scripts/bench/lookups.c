/* lookups SNAPSHOT [SNAPSHOT-WITH-VALUES]: races libsyncrules against its peers on the workload in
 * the current folder, after checking that all pick the same rule for every key. Prints "name value"
 * lines for report.py; times are in nanoseconds.
 *
 * With BENCH_CACHE set, Hyperscan's databases are kept in that folder from run to run. */
#include "hash_set.h"
#include "re2_set.h"
#include "timing.h"
#include "values.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH_COUNT = 256 };

struct bench {
    struct workload workload;
    struct hyperscan anchored, floating;
    struct re2_set *re2;
    struct hash_set hash_set;
    sr_snapshot *snapshot;
};

static sr_snapshot *open_snapshot(const char *path)
{
    sr_snapshot *snapshot;
    int status = sr_snapshot_open(&snapshot, path);
    if (status != SR_OK)
        die("%s: %s", path, sr_strerror(status));
    return snapshot;
}

static sr_event put_of(struct line key)
{
    return (sr_event){SR_PUT, key.text, key.len};
}

static void check_key(const struct bench *bench, struct line key)
{
    uint32_t rank = hyperscan_rank(&bench->anchored, key);
    if (hyperscan_rank(&bench->floating, key) != rank || re2_set_rank(bench->re2, key) != rank)
        die("the peers disagree on %s", key.text);
    sr_event event = put_of(key);
    sr_action action;
    sr_action_batch(bench->snapshot, &event, 1, &action);
    bool syncs = rank_syncs(&bench->workload, rank);
    if (sr_should_sync_put(bench->snapshot, key.text, key.len, NULL, 0) != syncs ||
        (action == SR_ACTION_SYNC) != syncs || sr_decide(bench->snapshot, &event).rule != rank)
        die("syncrules disagrees with its peers on %s", key.text);
}

static uint64_t pass_hash_set(const void *subject)
{
    const struct bench *bench = subject;
    uint64_t found = 0;
    for (size_t i = 0; i < bench->workload.key_count; i++)
        found += hash_set_holds(&bench->hash_set, bench->workload.keys[i]);
    return found;
}

static uint64_t pass_hyperscan(const void *subject)
{
    const struct hyperscan *hyperscan = subject;
    const struct workload *workload = hyperscan->workload;
    uint64_t synced = 0;
    for (size_t i = 0; i < workload->key_count; i++)
        synced += rank_syncs(workload, hyperscan_rank(hyperscan, workload->keys[i]));
    return synced;
}

static uint64_t pass_re2(const void *subject)
{
    const struct bench *bench = subject;
    uint64_t synced = 0;
    for (size_t i = 0; i < bench->workload.key_count; i++)
        synced += rank_syncs(&bench->workload, re2_set_rank(bench->re2, bench->workload.keys[i]));
    return synced;
}

static uint64_t pass_syncrules(const void *subject)
{
    const struct bench *bench = subject;
    const struct line *keys = bench->workload.keys;
    uint64_t synced = 0;
    for (size_t i = 0; i < bench->workload.key_count; i++)
        synced += sr_should_sync_put(bench->snapshot, keys[i].text, keys[i].len, NULL, 0);
    return synced;
}

static uint64_t pass_decide(const void *subject)
{
    const struct bench *bench = subject;
    uint64_t sum = 0;
    for (size_t i = 0; i < bench->workload.key_count; i++) {
        sr_event event = put_of(bench->workload.keys[i]);
        sum += sr_decide(bench->snapshot, &event).layer;
    }
    return sum;
}

static uint64_t pass_batch(const void *subject)
{
    const struct bench *bench = subject;
    sr_event events[BATCH_COUNT];
    sr_action actions[BATCH_COUNT];
    uint64_t synced = 0;
    for (size_t done = 0, count; done < bench->workload.key_count; done += count) {
        for (count = 0; count < BATCH_COUNT && done + count < bench->workload.key_count; count++)
            events[count] = put_of(bench->workload.keys[done + count]);
        sr_action_batch(bench->snapshot, events, count, actions);
        for (size_t i = 0; i < count; i++)
            synced += actions[i] == SR_ACTION_SYNC;
    }
    return synced;
}

static uint64_t pass_open(const void *path)
{
    sr_snapshot_close(open_snapshot(path));
    return 0;
}

static struct hyperscan start_hyperscan(const struct workload *workload, bool floating)
{
    const char *mode = floating ? "floating" : "anchored", *folder = getenv("BENCH_CACHE");
    char *cache = NULL;
    if (folder && asprintf(&cache, "%s/%s-%zu.db", folder, mode, workload->rule_count) < 0)
        die("out of memory");
    struct hyperscan hyperscan = hyperscan_create(workload, floating, cache);
    printf("%s_compile %.0f\n%s_bytes %zu\n", mode, hyperscan.compile_ns, mode,
           hyperscan.serialized_len);
    free(cache);
    return hyperscan;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        die("usage: lookups SNAPSHOT [SNAPSHOT-WITH-VALUES]");
    static struct bench bench;
    bench.workload = workload_read();
    bench.anchored = start_hyperscan(&bench.workload, false);
    bench.floating = start_hyperscan(&bench.workload, true);
    bench.re2 = re2_set_create(&bench.workload);
    bench.hash_set = hash_set_create(&bench.workload);
    bench.snapshot = open_snapshot(argv[1]);
    for (size_t i = 0; i < bench.workload.key_count; i++)
        check_key(&bench, bench.workload.keys[i]);
    if (pass_batch(&bench) != pass_syncrules(&bench))
        die("batches disagree with single calls");
    if (pass_hash_set(&bench) < bench.workload.rule_count)
        die("the hash set has lost keys");
    printf("keys %zu\n", bench.workload.key_count);

    struct contender lookups[] = {
        {"hash_set", pass_hash_set, &bench},
        {"anchored", pass_hyperscan, &bench.anchored},
        {"floating", pass_hyperscan, &bench.floating},
        {"re2", pass_re2, &bench},
        {"syncrules", pass_syncrules, &bench},
        {"decide", pass_decide, &bench},
        {"batch", pass_batch, &bench},
    };
    race(lookups, COUNT_OF(lookups), bench.workload.key_count);
    struct contender loads[] = {
        {"anchored_load", hyperscan_reload, &bench.anchored},
        {"floating_load", hyperscan_reload, &bench.floating},
        {"open", pass_open, argv[1]},
    };
    race(loads, COUNT_OF(loads), 1);
    if (argc == 3)
        values_measure(open_snapshot(argv[2]), &bench.floating);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
