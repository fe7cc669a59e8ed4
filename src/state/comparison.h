/* The runs of one command, their means over seeds, and how those differ. */
#pragma once

#include "base/statistics.h"
#include "state/observation.h"
#include "state/result.h"

typedef struct clv_summary {
    clv_run_kind kind;
    size_t run_count, at_rest_count;
    const clv_run_result *first_run;
    clv_sample fields[CLV_FIELD_COUNT];
    clv_sample figures[CLV_FIGURES_MAX]; /* as the first run names them */
} clv_summary;

typedef enum clv_contrast {
    CLV_BY_CONTACT_MODEL,
    CLV_BY_SHAPE,
    CLV_BY_REFINEMENT,
    CLV_CONTRAST_COUNT
} clv_contrast;
typedef enum clv_verdict { CLV_SCATTER_UNKNOWN, CLV_WITHIN_SCATTER, CLV_BEYOND_SCATTER } clv_verdict;

typedef struct clv_change {
    double by;
    double ci95; /* of the difference between the two means */
    clv_verdict verdict;
} clv_change;

/* Between two summaries that differ in one thing only. */
typedef struct clv_difference {
    clv_contrast cause;
    const clv_summary *from, *to;
    clv_change flank, cone;
    clv_change figures[CLV_FIGURES_MAX];
} clv_difference;

typedef struct clv_comparison {
    clv_run_result *runs;
    size_t run_count;
    clv_summary *summaries;
    size_t summary_count;
    clv_difference *differences;
    size_t difference_count;
    const clv_observation *observed; /* borrowed; or NULL */
    clv_notes notes;                 /* what a reader must know to read the figures rightly */
    clv_notes warnings;
    clv_text command; /* that makes these runs again */
} clv_comparison;

void clv_comparison_free(clv_comparison *comparison);
