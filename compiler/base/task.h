/* Work that runs beside its caller, on another thread.
 *
 * Until task_wait(), neither side may change what the other reads. So a task has an arena of its
 * own, and needs its own diagnostics. No result may depend on which side is quicker. */
#pragma once

#include "base/arena.h"

struct task;

typedef void task_work(struct arena *arena, void *context);

/* What the work allocates lives as long as the caller's arena. If the system has no thread to
 * spare, task_wait() does the work. */
struct task *task_start(struct arena *arena, task_work *work, void *context);

/* Call it once, and before the context goes out of scope. */
void task_wait(struct task *task);
