/* The signals that ask a program to stop: from the keyboard, a closed terminal or a cancelled job.
 */
#pragma once

#include "base/arena.h"

#include <signal.h>

/* Those of them that we were not started to ignore. */
sigset_t stop_signals(void);

/* Makes them wait until the arena is released, and has cleaned up whatever it gets from now on. */
void stop_signals_hold(struct arena *arena);
