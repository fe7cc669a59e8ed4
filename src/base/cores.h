/* The cores that this process may use. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum { CLV_THREADS_MAX = 1024 };

/* The default number of threads: OMP_NUM_THREADS, or else the cores that affinity and CPU quota allow. */
int clv_core_count(void);

/* The tightest CPU quota of a process's cgroups and their ancestors, in cores; infinite without one.
 * `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
double clv_cpu_quota(const char *membership, const char *mount);

/* Starts a thread that may run on any of those cores, as may the processes that it starts. */
bool clv_start_thread(pthread_t *thread, void *(*run)(void *), void *context);
