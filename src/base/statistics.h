/* Means and 95% intervals of a few repeated runs. */
#pragma once

#include <stddef.h>

/* Start it as {0}. */
typedef struct clv_sample {
    size_t count;
    double mean;
    double squares; /* of the deviations from the mean */
} clv_sample;

/* Passes over NaN. */
void clv_sample_add(clv_sample *sample, double value);

/* NaN for an empty sample. */
double clv_sample_mean(const clv_sample *sample);

/* The standard deviation, and the half-width of the mean's interval by Student's t. NaN under two values. */
double clv_sample_deviation(const clv_sample *sample);
double clv_sample_ci95(const clv_sample *sample);

/* The half-width of the interval of the difference between two means (Welch). */
double clv_difference_ci95(const clv_sample *a, const clv_sample *b);

/* The t that leaves 2.5% in each tail. */
double clv_student_t95(double degrees_of_freedom);

/* Ascending. None may be NaN. */
void clv_sort_numbers(double *numbers, size_t count);

/* The number that sorting would put at `rank`. It reorders them. */
double clv_select_number(double *numbers, size_t count, size_t rank);
