/* An engine shares out a loop every few microseconds, often on a machine that has other work. A barrier, as
 * in OpenMP, then costs a time slice of the scheduler whenever one thread is off its core. Two rules avoid
 * that:
 *
 * 1. The caller waits for chunks, and never for threads. Thread t of n owns the chunks t, t + n, t + 2n and
 * so on, which keeps them in its cache from step to step. Whoever has done its own steals the others', so a
 *    helper that is asleep, or waiting for a core, delays nobody.
 * 2. A helper that loses its core in the middle of a chunk does delay the caller. So one that finds itself
 *    sharing a core withdraws, for longer each time, and the team shrinks to the cores that are free.
 *
 * Each calling thread has a pool of its own, which ends with it. */
#include "base/thread_pool.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#include "base/cores.h"
#include "base/machine.h"
#include "base/memory.h"

/* A wait spins this long before it sleeps, which outlasts the serial part of a small step. */
static const double SPIN_S = 1e-3;
/* A spinning helper offers its core to others this often. */
static const double YIELD_S = 20e-6;

/* A helper withdraws once its time off the core exceeds this share of its time awake by so many seconds. */
static const double LOST_SHARE = 0.2, LOST_S = 4e-3;
static const double REVIEW_S = 2e-3;
static const double SHORTEST_ABSENCE_S = 0.01, LONGEST_ABSENCE_S = 0.64;

enum { CACHE_LINE = 64, TEAM_BITS = 16, ONE_CHUNK = 1 << TEAM_BITS };

typedef struct thread_pool thread_pool;

typedef struct member {
    /* How many of its chunks are unclaimed, times ONE_CHUNK, plus the size of the loop's team. They are one
     * word so that a helper that comes late cannot claim from a later loop whose team it is not in. */
    _Alignas(CACHE_LINE) _Atomic uint64_t queue;
    atomic_bool dismissed;
    _Alignas(CACHE_LINE) atomic_bool asleep;
    sem_t alarm;
    pthread_t thread;
    thread_pool *pool;
} member;

typedef struct loop {
    clv_range_task *task;
    void *context;
    size_t count, chunk, chunk_count;
} loop;

struct thread_pool {
    member members[CLV_THREADS_MAX]; /* the first is the caller */
    loop current;                    /* a helper may read it only while it holds a chunk */
    atomic_size_t unfinished;
    int size, most;
};

static pthread_key_t own_pool;
static bool has_key;
static _Thread_local bool is_in_loop;

static void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void wake(member *sleeper) {
    if (sleeper->asleep && atomic_exchange(&sleeper->asleep, false)) {
        sem_post(&sleeper->alarm);
    }
}

static void sleep_until(bool (*is_ready)(const member *), member *self) {
    for (self->asleep = true; !is_ready(self); self->asleep = true) {
        sem_wait(&self->alarm);
    }
    self->asleep = false;
}

static int team_of(uint64_t queue) {
    return (int)(queue % ONE_CHUNK);
}

static size_t chunks_owned(size_t chunk_count, int team, int owner) {
    return (chunk_count + (size_t)(team - 1 - owner)) / (size_t)team;
}

/* Does what is left of one member's chunks. */
static void drain(thread_pool *pool, int owner, int thread) {
    _Atomic uint64_t *queue = &pool->members[owner].queue;
    size_t done = 0;
    for (uint64_t seen = *queue; seen >= ONE_CHUNK && thread < team_of(seen);) {
        if (atomic_compare_exchange_weak(queue, &seen, seen - ONE_CHUNK)) {
            const loop *now = &pool->current;
            int team = team_of(seen);
            size_t turn = chunks_owned(now->chunk_count, team, owner) - seen / ONE_CHUNK;
            size_t first = ((size_t)owner + turn * (size_t)team) * now->chunk;
            now->task(now->context, first, now->count - first > now->chunk ? first + now->chunk : now->count,
                      thread);
            done++;
            seen -= ONE_CHUNK;
        }
    }
    if (done > 0 && atomic_fetch_sub(&pool->unfinished, done) == done) {
        wake(&pool->members[0]);
    }
}

static void take_chunks(thread_pool *pool, int thread, int team) {
    for (int i = 0; i < team; i++) {
        drain(pool, (thread + i) % team, thread);
    }
}

/* What a helper knows of how it is being scheduled. */
typedef struct core_use {
    double wall_s, cpu_s; /* its clocks at the last review */
    double excess_s;      /* time off its core beyond LOST_SHARE */
    double absence_s;     /* of its next withdrawal */
} core_use;

static void restart_clocks(core_use *use) {
    use->wall_s = clv_wall_seconds();
    use->cpu_s = clv_thread_seconds();
}

/* Before glibc 2.30 a semaphore waits only by the calendar's clock. If that is set back, the helper stays
 * away for longer, which delays nobody. */
static void wait_for_alarm(member *self, double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double ahead_s = 1e-9 * (double)now.tv_nsec + seconds;
    const struct timespec until = {now.tv_sec + (time_t)ahead_s, (long)(1e9 * fmod(ahead_s, 1))};
    sem_timedwait(&self->alarm, &until);
}

static void withdraw(member *self, double seconds) {
    const double until_s = clv_wall_seconds() + seconds;
    while (!self->dismissed && seconds > 0) {
        wait_for_alarm(self, seconds);
        seconds = until_s - clv_wall_seconds();
    }
}

static void review(member *self, core_use *use) {
    const core_use before = *use;
    restart_clocks(use);
    double awake_s = use->wall_s - before.wall_s, lost_s = awake_s - (use->cpu_s - before.cpu_s);
    use->excess_s = fmax(0, use->excess_s + lost_s - LOST_SHARE * awake_s);
    if (use->excess_s > LOST_S) {
        withdraw(self, use->absence_s);
        use->excess_s = 0;
        use->absence_s = fmin(2 * use->absence_s, LONGEST_ABSENCE_S);
        restart_clocks(use);
    } else if (use->excess_s == 0) {
        use->absence_s = fmax(use->absence_s - awake_s, SHORTEST_ABSENCE_S);
    }
}

static bool is_called(const member *helper) {
    return helper->queue >= ONE_CHUNK || helper->dismissed;
}

static void await_call(member *self, core_use *use) {
    double begun_s = clv_wall_seconds(), yielded_s = begun_s;
    if (begun_s - use->wall_s > REVIEW_S) {
        review(self, use);
    }
    while (!is_called(self)) {
        relax();
        double now_s = clv_wall_seconds();
        if (now_s - begun_s > SPIN_S) {
            review(self, use);
            sleep_until(is_called, self);
            restart_clocks(use);
            return;
        }
        if (now_s - yielded_s > YIELD_S) {
            sched_yield();
            yielded_s = now_s;
        }
    }
}

static void *help(void *context) {
    member *self = context;
    thread_pool *pool = self->pool;
    core_use use = {.absence_s = SHORTEST_ABSENCE_S};
    restart_clocks(&use);
    is_in_loop = true;
    while (!self->dismissed) {
        take_chunks(pool, (int)(self - pool->members), team_of(self->queue));
        await_call(self, &use);
    }
    return NULL;
}

static void close_pool(void *context) {
    thread_pool *pool = context;
    for (int i = 1; i < pool->size; i++) {
        pool->members[i].dismissed = true;
        sem_post(&pool->members[i].alarm);
    }
    for (int i = 1; i < pool->size; i++) {
        pthread_join(pool->members[i].thread, NULL);
    }
    free(pool);
}

/* A child of `fork` has none of the helpers. */
static void forget_pool(void) {
    free(pthread_getspecific(own_pool));
    pthread_setspecific(own_pool, NULL);
}

static void make_key(void) {
    has_key = pthread_key_create(&own_pool, close_pool) == 0 && pthread_atfork(NULL, NULL, forget_pool) == 0;
}

static thread_pool *open_pool(void) {
    thread_pool *pool = clv_allocate_aligned(1, sizeof *pool, &(clv_error){0});
    if (!pool || pthread_setspecific(own_pool, pool) != 0) {
        free(pool);
        return NULL;
    }
    pool->most = CLV_THREADS_MAX;
    return pool;
}

/* This thread's pool, grown to that size as far as threads can be started. NULL without memory. */
static thread_pool *pool_of(int size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    thread_pool *pool = has_key ? pthread_getspecific(own_pool) : NULL;
    if (has_key && !pool) {
        pool = open_pool();
    }
    while (pool && pool->size < size && pool->size < pool->most) {
        member *next = &pool->members[pool->size];
        next->pool = pool;
        sem_init(&next->alarm, 0, 0);
        if (pool->size == 0 || clv_start_thread(&next->thread, help, next)) {
            pool->size++;
        } else {
            pool->most = pool->size;
        }
    }
    return pool;
}

static bool is_finished(const member *caller) {
    return caller->pool->unfinished == 0;
}

/* The caller never yields: on a busy core that would cost it a whole time slice. */
static void await_chunks(member *caller) {
    for (double begun_s = is_finished(caller) ? 0 : clv_wall_seconds(); !is_finished(caller); relax()) {
        if (clv_wall_seconds() - begun_s > SPIN_S) {
            sleep_until(is_finished, caller);
        }
    }
}

static void share_out(thread_pool *pool, const loop *work, int team) {
    pool->current = *work;
    atomic_store_explicit(&pool->unfinished, work->chunk_count, memory_order_relaxed);
    for (int i = 0; i < team; i++) {
        uint64_t queue = chunks_owned(work->chunk_count, team, i) * ONE_CHUNK + (uint64_t)team;
        atomic_store_explicit(&pool->members[i].queue, queue, memory_order_release);
    }
    atomic_thread_fence(memory_order_seq_cst); /* a helper sees its queue, or is seen to be asleep */
    for (int i = 1; i < team; i++) {
        wake(&pool->members[i]);
    }
    is_in_loop = true;
    take_chunks(pool, 0, team);
    is_in_loop = false;
    await_chunks(&pool->members[0]);
}

void clv_parallel_for(size_t count, size_t chunk, int threads, clv_range_task *task, void *context) {
    const loop work = {task, context, count, chunk, (count + chunk - 1) / chunk};
    int team = threads > 1 && work.chunk_count < (size_t)threads ? (int)work.chunk_count : threads;
    thread_pool *pool = team > 1 && !is_in_loop ? pool_of(team) : NULL;
    if (pool) {
        share_out(pool, &work, team < pool->size ? team : pool->size);
        return;
    }
    for (size_t first = 0; first < count; first += chunk) {
        task(context, first, count - first > chunk ? first + chunk : count, 0);
    }
}
