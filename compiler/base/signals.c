#include "base/signals.h"

sigset_t stop_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    return set;
}

static void restore_mask(void *mask)
{
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

void stop_signals_hold(struct arena *arena)
{
    sigset_t held = stop_signals(), *before = ARENA_NEW(arena, sigset_t);
    pthread_sigmask(SIG_BLOCK, &held, before);
    arena_defer(arena, restore_mask, before);
}
