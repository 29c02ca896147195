#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next_task;
    atomic_int next_thread;
} Pool;

int core_count(void) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return count < MOST_THREADS ? count : MOST_THREADS;
}

static void run_tasks(Pool *pool, int thread) {
    for (size_t index; (index = atomic_fetch_add(&pool->next_task, 1)) < pool->count;)
        pool->task(pool->context, index, thread);
}

static void *run_thread(void *argument) {
    Pool *pool = argument;
    run_tasks(pool, atomic_fetch_add(&pool->next_thread, 1));
    return NULL;
}

void parallel_for(int threads, size_t count, Task *task, void *context) {
    Pool pool = {task, context, count, 0, 1};
    pthread_t started[MOST_THREADS];
    int extra = 0;
    /* A thread that cannot start only means that the others do more. */
    while (extra + 1 < threads && extra + 1 < MOST_THREADS && (size_t)extra + 1 < count &&
           pthread_create(&started[extra], NULL, run_thread, &pool) == 0)
        extra++;
    run_tasks(&pool, 0);
    while (extra)
        pthread_join(started[--extra], NULL);
}
