/* Swapping snapshots under reading threads.
 *
 *     cc reload.c -o reload -pthread $(pkg-config --cflags --libs syncrules)
 *     ./reload out/snapshot.bin /registry/secrets/default/a
 *
 * Each reader decides the key over and over, and speaks when its answer changes. Run
 * `syncrules compile ... -o out` in another terminal to see that happen. End of input stops it. */
#define _POSIX_C_SOURCE 200809L

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syncrules.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READER_COUNT = 4, BATCH_COUNT = 1000, POLL_MS = 20 };

/* A snapshot stays open until it has been replaced and its last reader has left. */
struct generation {
    sr_snapshot *snapshot;
    atomic_uint holders;
};

static struct generation *current;
static pthread_mutex_t current_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool stopping;

static struct generation *acquire(void)
{
    pthread_mutex_lock(&current_lock);
    struct generation *generation = current;
    generation->holders++;
    pthread_mutex_unlock(&current_lock);
    return generation;
}

static void release(struct generation *generation)
{
    if (generation && --generation->holders == 0) {
        sr_snapshot_close(generation->snapshot);
        free(generation);
    }
}

/* A file that fails the checks changes nothing. */
static int load(const char *path)
{
    struct generation *fresh = malloc(sizeof *fresh);
    int status = fresh ? sr_snapshot_open(&fresh->snapshot, path) : SR_ENOMEM;
    if (status != SR_OK) {
        fprintf(stderr, "%s is not loaded: %s\n", path, sr_strerror(status));
        free(fresh);
        return status;
    }
    atomic_init(&fresh->holders, 1);
    pthread_mutex_lock(&current_lock);
    struct generation *old = current;
    current = fresh;
    pthread_mutex_unlock(&current_lock);
    release(old);
    return SR_OK;
}

/* `syncrules compile` renames a new file into place. The time tells a reused inode from the old. */
static bool was_replaced(struct stat *seen, const char *path)
{
    struct stat now;
    if (stat(path, &now) != 0)
        return false;
    bool same = now.st_dev == seen->st_dev && now.st_ino == seen->st_ino &&
                now.st_mtim.tv_sec == seen->st_mtim.tv_sec &&
                now.st_mtim.tv_nsec == seen->st_mtim.tv_nsec;
    *seen = now;
    return !same;
}

static void *read_until_stopped(void *key)
{
    for (int said = -1; !stopping;) {
        /* Held for a batch of events, so that the lock costs next to nothing. */
        struct generation *generation = acquire();
        for (int i = 0; i < BATCH_COUNT; i++) {
            bool synced = sr_should_sync_put(generation->snapshot, key, strlen(key), NULL, 0);
            if (synced != said)
                puts(synced ? "sync" : "ignore");
            said = synced;
        }
        release(generation);
        poll(NULL, 0, 1); /* a real reader would wait for more events here */
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: reload SNAPSHOT KEY\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct stat seen = {0};
    was_replaced(&seen, argv[1]);
    if (load(argv[1]) != SR_OK)
        return 1;

    pthread_t readers[READER_COUNT];
    int started = 0;
    while (started < READER_COUNT &&
           pthread_create(&readers[started], NULL, read_until_stopped, argv[2]) == 0)
        started++;
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    for (char byte; poll(&input, 1, POLL_MS) <= 0 || read(STDIN_FILENO, &byte, 1) > 0;)
        if (was_replaced(&seen, argv[1]))
            load(argv[1]);

    stopping = true;
    for (int i = 0; i < started; i++)
        pthread_join(readers[i], NULL);
    release(current);
    return started == READER_COUNT ? 0 : 1;
}
