/* Finds grains where the apparatus has no place for them: inside a wall, or fallen past everything. */
#pragma once

#include "run/runner.h"

/* Where the grain is once it has been brought between the periodic sides. */
clv_vec3 clv_place_in_cell(const clv_runner *runner, const clv_grain *grain);

/* Refuses new grains that periodic sides would put deep into each other, or into those of the last look. */
bool clv_check_clear_of_images(const clv_runner *runner, const clv_grain *grains, size_t count,
                               clv_error *error);

/* Refuses free grains that a standing wall cuts through. */
bool clv_check_clear_of_wall(clv_runner *runner, size_t wall, const clv_grain *grains, size_t count,
                             clv_error *error);

/* The z below which no wall, fixed grain or sink can meet a falling grain. It is -INFINITY over an endless
 * floor or sink, and INFINITY where there is nothing to meet. */
double clv_lowest_support(const clv_runner *runner);

/* Of the free grains, those that are wholly below it. */
size_t clv_count_fallen(const clv_runner *runner);
