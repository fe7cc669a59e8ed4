#include "engines/coast/coast.h"

#include "base/memory.h"

static bool is_local(const clv_coast *coast) {
    return coast->erosion.shelter != CLV_SHELTER_GLOBAL;
}

bool clv_coast_set_erosion(clv_coast *coast, const clv_erosion *erosion, clv_error *error) {
    const clv_coast_plan *plan = coast->shore.plan;
    bool fits = erosion->radius >= 1 && erosion->radius <= CLV_SHELTER_RADIUS_MAX &&
                (!plan->periodic || 2 * (size_t)erosion->radius < plan->columns);
    if (erosion->shelter != CLV_SHELTER_GLOBAL && !fits) {
        return clv_refuse(error, "a radius of %d cells does not suit this coast", erosion->radius);
    }
    coast->erosion = *erosion;
    if (coast->phase != CLV_COAST_BREACHED) {
        coast->phase = erosion->budget > 0 ? CLV_COAST_ERODING : CLV_COAST_OUT_OF_SWEEPS;
    }
    return !is_local(coast) || clv_shelters_make(&coast->shore, erosion, &coast->shelters, error);
}

double clv_coast_force(const clv_coast *coast) {
    return is_local(coast) || coast->erosion.force == 0
               ? NAN
               : clv_damped_force(&coast->erosion, coast->shore.count, coast->shore.first_count);
}

static int by_cell(const void *a, const void *b) {
    uint32_t first = ((const clv_eroded_cell *)a)->cell, second = ((const clv_eroded_cell *)b)->cell;
    return (first > second) - (first < second);
}

static bool list_eroded_cells(clv_coast *coast, clv_error *error) {
    const clv_shore *shore = &coast->shore;
    double force = clv_coast_force(coast);
    for (const clv_shore_cell *at = shore->cells; at < shore->cells + shore->count; at++) {
        double q = at->resistance;
        const double by_sides[CLV_SIDES + 1] = {1, q, q * q, q * q * q, q * q * q * q};
        double resistance = by_sides[shore->states[at->cell]];
        if (is_local(coast) ? clv_local_waves_overcome(&coast->shelters, shore, at->cell, resistance)
                            : resistance < force) {
            if (!CLV_RESERVE(coast->eroded_cells, coast->eroded_capacity, coast->eroded_count + 1, error)) {
                return false;
            }
            coast->eroded_cells[coast->eroded_count++] =
                (clv_eroded_cell){.cell = at->cell, .sweep = coast->sweeps};
        }
    }
    return true;
}

/* The oldest of those that took a cell beside this one in the sweep before, or else a new one. */
static uint32_t avalanche_of(const clv_coast *coast, uint32_t cell, const clv_eroded_cell *before,
                             size_t count) {
    uint32_t sides[CLV_SIDES], oldest = (uint32_t)coast->avalanche_count;
    clv_shore_sides(&coast->shore, cell, sides);
    for (int i = 0; i < CLV_SIDES; i++) {
        const clv_eroded_cell *cause =
            bsearch(&(clv_eroded_cell){.cell = sides[i]}, before, count, sizeof *before, by_cell);
        oldest = cause && cause->avalanche < oldest ? cause->avalanche : oldest;
    }
    return oldest;
}

bool clv_coast_erode_cell(clv_coast *coast, const clv_eroded_cell *eroded, clv_error *error) {
    if (eroded->avalanche == coast->avalanche_count) {
        if (!CLV_RESERVE(coast->avalanches, coast->avalanche_capacity, coast->avalanche_count + 1, error)) {
            return false;
        }
        coast->avalanches[coast->avalanche_count++] = 0;
    }
    coast->avalanches[eroded->avalanche]++;
    return clv_shore_flood(&coast->shore, eroded->cell, error);
}

static bool erode_listed_cells(clv_coast *coast, size_t first, clv_error *error) {
    size_t before = first;
    while (before > 0 && coast->eroded_cells[before - 1].sweep + 1 == coast->sweeps) {
        before--;
    }
    qsort(coast->eroded_cells + first, coast->eroded_count - first, sizeof *coast->eroded_cells, by_cell);
    coast->shelters.now++;
    for (clv_eroded_cell *eroded = coast->eroded_cells + first;
         eroded < coast->eroded_cells + coast->eroded_count; eroded++) {
        eroded->avalanche = avalanche_of(coast, eroded->cell, coast->eroded_cells + before, first - before);
        if (!clv_coast_erode_cell(coast, eroded, error)) {
            return false;
        }
        if (is_local(coast)) {
            clv_shelters_mark_change(&coast->shelters, &coast->shore, eroded->cell);
        }
    }
    clv_shore_prune(&coast->shore);
    return true;
}

bool clv_coast_sweep(clv_coast *coast, clv_error *error) {
    const clv_coast_plan *plan = coast->shore.plan;
    size_t first = coast->eroded_count;
    coast->sweeps++;
    coast->erosion.budget--;
    if (!list_eroded_cells(coast, error) ||
        (coast->eroded_count > first && !erode_listed_cells(coast, first, error))) {
        return false;
    }
    if (coast->eroded_count == first) {
        coast->phase = CLV_COAST_AT_REST;
    } else if (plan->is_straight &&
               coast->eroded_cells[coast->eroded_count - 1].cell / plan->columns + 1 == plan->rows) {
        coast->phase = CLV_COAST_BREACHED;
    } else if (coast->erosion.budget == 0) {
        coast->phase = CLV_COAST_OUT_OF_SWEEPS;
    }
    return true;
}
