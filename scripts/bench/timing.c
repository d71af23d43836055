#include "timing.h"

#include <stdio.h>
#include <time.h>

/* A fast contender fits several passes in a turn, so its best one does not pay for what the
 * contender before it evicted from the cache. */
#define TURN_NS 2e8
#define ROUND_COUNT 7

/* A pass this long averages out the noise by itself, and two of them are enough. */
#define LONG_PASS_NS 2e9

double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void take_turn(struct contender *contender)
{
    for (double spent = 0; spent < TURN_NS;) {
        double start = cpu_ns();
        volatile uint64_t result = contender->pass(contender->subject);
        (void)result;
        double elapsed = cpu_ns() - start;
        spent += elapsed;
        if (contender->best_ns == 0 || elapsed < contender->best_ns)
            contender->best_ns = elapsed;
    }
}

void race(struct contender *contenders, size_t count, size_t operation_count)
{
    for (int round = 0; round < ROUND_COUNT; round++)
        for (size_t i = 0; i < count; i++)
            if (round < 2 || contenders[i].best_ns < LONG_PASS_NS)
                take_turn(&contenders[i]);
    for (size_t i = 0; i < count; i++)
        printf("%s %.2f\n", contenders[i].name, contenders[i].best_ns / (double)operation_count);
}
