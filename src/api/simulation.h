/* A simulation behind its handle. */
#pragma once

#include "api/call.h"
#include "run/readings.h"
#include "run/stepper.h"
#include "study/options.h"
#include "study/study.h"

typedef struct clv_watcher {
    clv_observer_function *see;
    void *context;
    size_t every, due_at; /* steps */
} clv_watcher;

struct clv_simulation {
    clv_options *listeners;
    clv_model *model;
    clv_study study;     /* of one job, which has the case */
    clv_comparison plan; /* its notes and warnings */
    clv_stepper stepper;
    clv_readings readings;

    clv_watcher *watchers;
    size_t watcher_count, watcher_capacity;
    size_t warnings_told; /* of the run's own */
    double idle_since_s;
    bool is_stepping;  /* so the caller is an observer or a listener */
    clv_error failure; /* that ended the stepping, or CLV_OK */
};

/* Passes on the warnings that the run has gained, and stops its clock until the next call. */
void clv_simulation_pause(clv_simulation *simulation);
