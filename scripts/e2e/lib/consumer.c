/* A program from outside the project: it asks the example's snapshot about two keys. */
#include <syncrules.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    sr_snapshot *snapshot = NULL;
    if (argc != 2 || sr_snapshot_open(&snapshot, argv[1]) != 0) {
        fputs("cannot open the snapshot\n", stderr);
        return 1;
    }
    const char *synced = "/registry/secrets/shop/login", *ignored = "/registry/events/shop/e";
    bool right = sr_should_sync_put(snapshot, synced, strlen(synced), "", 0) &&
                 !sr_should_sync_delete(snapshot, ignored, strlen(ignored));
    sr_snapshot_close(snapshot);
    if (!right)
        fputs("wrong verdicts\n", stderr);
    return right ? 0 : 1;
}
