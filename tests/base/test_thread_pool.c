#include "support/support.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/thread_pool.h"

enum { ITEMS_MAX = 200, THREADS_MAX = 16, PATIENCE_S = 120 };

typedef struct tally {
    int threads;
    size_t chunk;
    int visits[ITEMS_MAX];
    atomic_bool in_use[THREADS_MAX];
    atomic_bool faulty;
} tally;

static void visit(void *context, size_t first, size_t end, int thread) {
    tally *seen = context;
    if (thread >= seen->threads || first % seen->chunk != 0 || end - first > seen->chunk ||
        atomic_exchange(&seen->in_use[thread], true)) {
        seen->faulty = true;
        return;
    }
    for (size_t i = first; i < end; i++) {
        seen->visits[i]++;
    }
    if (first == 5) {
        sched_yield(); /* lets helpers in, even on one core */
    }
    seen->in_use[thread] = false;
}

static bool visits_each_once(size_t count, size_t chunk, int threads) {
    tally seen = {.threads = threads, .chunk = chunk};
    clv_parallel_for(count, chunk, threads, visit, &seen);
    for (size_t i = 0; i < ITEMS_MAX; i++) {
        seen.faulty = seen.faulty || seen.visits[i] != (i < count);
    }
    return !seen.faulty;
}

/* The team changes from loop to loop, so late helpers meet loops that are not theirs. */
static void *run_loops(void *passed) {
    for (size_t i = 0; i < 3000; i++) {
        if (!visits_each_once(i * 37 % ITEMS_MAX, 1 + i % 7, 1 + (int)(i * 5 % THREADS_MAX))) {
            return NULL;
        }
    }
    return passed;
}

TEST(every_item_is_done_once_for_several_callers_at_once) {
    pthread_t callers[3];
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(pthread_create(&callers[i], NULL, run_loops, callers), 0);
    }
    for (size_t i = 0; i < 3; i++) {
        void *passed = NULL;
        pthread_join(callers[i], &passed);
        assert_non_null(passed);
    }
}

static void run_inner_loop(void *passes, size_t first, size_t end, int thread) {
    (void)thread;
    *(atomic_size_t *)passes += (end - first) * visits_each_once(ITEMS_MAX, 3, 4);
}

TEST(a_task_may_run_a_loop_of_its_own) {
    atomic_size_t passes = 0;
    clv_parallel_for(20, 1, 3, run_inner_loop, &passes);
    assert_int_equal(passes, 20);
}

typedef struct meeting {
    pthread_barrier_t both_here;
    pthread_t threads[2];
} meeting;

static void meet(void *context, size_t first, size_t end, int thread) {
    meeting *pair = context;
    (void)first;
    (void)end;
    pair->threads[thread] = pthread_self();
    pthread_barrier_wait(&pair->both_here);
}

/* It returns only if two threads take part. */
static pthread_t find_helper(void) {
    meeting pair;
    pthread_barrier_init(&pair.both_here, NULL, 2);
    clv_parallel_for(2, 1, 2, meet, &pair);
    pthread_barrier_destroy(&pair.both_here);
    return pair.threads[1];
}

static sem_t frozen, thawed;

static void freeze(int number) {
    (void)number;
    sem_post(&frozen);
    sem_wait(&thawed);
}

TEST(a_helper_that_gets_no_core_holds_up_nothing) {
    sem_init(&frozen, 0, 0);
    sem_init(&thawed, 0, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = freeze}, NULL);
    pthread_t helper = find_helper();
    pthread_kill(helper, SIGUSR1);
    sem_wait(&frozen);
    bool passed = visits_each_once(ITEMS_MAX, 1, 2);
    sem_post(&thawed);
    assert_true(passed);
    assert_true(pthread_equal(find_helper(), helper));
}

TEST(a_forked_child_has_helpers_of_its_own) {
    find_helper();
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_S);
        _exit(pthread_equal(find_helper(), pthread_self()));
    }
    int how = -1;
    assert_int_equal(waitpid(child, &how, 0), child);
    assert_int_equal(how, 0);
}

int main(void) {
    alarm(PATIENCE_S); /* a fault here is a hang */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_done_once_for_several_callers_at_once),
        cmocka_unit_test(a_task_may_run_a_loop_of_its_own),
        cmocka_unit_test(a_helper_that_gets_no_core_holds_up_nothing),
        cmocka_unit_test(a_forked_child_has_helpers_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
