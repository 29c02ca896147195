/* Spreading independent tasks over threads. */
#ifndef ASSAY_BASE_POOL_H
#define ASSAY_BASE_POOL_H

#include <stddef.h>

enum { MOST_THREADS = 256 };

/* How many cores this process may use, at most MOST_THREADS. */
int core_count(void);

/* `thread` is below the count of threads, and no two running tasks share one: use it to index their state. */
typedef void Task(void *context, size_t index, int thread);

/* Starts tasks 0 to `count` - 1 in order, and returns when all have ended. The caller is thread 0. */
void parallel_for(int threads, size_t count, Task *task, void *context);

#endif
