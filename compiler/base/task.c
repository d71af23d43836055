#include "base/task.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* As much as the main thread usually has. Some C libraries give a thread far less. */
enum { STACK_LEN = 8 << 20 };

struct task {
    struct arena arena;
    task_work *work;
    void *context;
    pthread_t thread;
    bool has_thread, is_done;
};

static void *run(void *handle)
{
    struct task *task = handle;
    task->work(&task->arena, task->context);

    return NULL;
}

static void release(void *handle)
{
    struct task *task = handle;
    assert(task->is_done);
    arena_release(&task->arena);
}

struct task *task_start(struct arena *arena, task_work *work, void *context)
{
    struct task *task = ARENA_NEW(arena, struct task);
    *task = (struct task){.work = work, .context = context};
    arena_defer(arena, release, task);

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return task;
    /* Signals are the first thread's, which may have to clean up before it stops. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    task->has_thread = pthread_attr_setstacksize(&attributes, STACK_LEN) == 0 &&
                       pthread_create(&task->thread, &attributes, run, task) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return task;
}

void task_wait(struct task *task)
{
    assert(!task->is_done);
    if (task->has_thread)
        pthread_join(task->thread, NULL);
    else
        run(task);
    task->is_done = true;
}
