#include "engines/coast/shore.h"

#include "base/memory.h"

void clv_shore_sides(const clv_shore *shore, uint32_t cell, uint32_t sides[CLV_SIDES]) {
    uint32_t columns = (uint32_t)shore->columns, column = cell % columns, row = cell / columns;
    bool wraps = shore->plan->periodic;
    sides[0] = row > 0 ? cell - columns : CLV_NO_CELL;
    sides[1] = column > 0 ? cell - 1 : wraps ? cell + columns - 1 : CLV_NO_CELL;
    sides[2] = column + 1 < columns ? cell + 1 : wraps ? cell - column : CLV_NO_CELL;
    sides[3] = row + 1 < (uint32_t)shore->rows ? cell + columns : CLV_NO_CELL;
}

void clv_shore_spans(const clv_shore *shore, int column, int reach, clv_span spans[2]) {
    int first = column - reach, last = column + reach, end = shore->columns - 1;
    spans[0] = (clv_span){first < 0 ? 0 : first, last > end ? end : last};
    spans[1] = (clv_span){0, -1};
    if (!shore->plan->periodic) {
        return;
    }
    if (2 * reach >= end) {
        spans[0] = (clv_span){0, end};
    } else if (first < 0) {
        spans[1] = (clv_span){first + shore->columns, end};
    } else if (last > end) {
        spans[1] = (clv_span){0, last - shore->columns};
    }
}

/* A cell's draw depends on its place alone, so none is made before the sea comes. */
static double resistance_of(const clv_shore *shore, uint32_t cell) {
    const clv_coast_plan *plan = shore->plan;
    clv_random draw = {shore->draws.key, cell};
    double resistance = plan->resistance ? plan->resistance[cell] : clv_random_between(&draw, 0, 1);
    return plan->strength ? pow(resistance, 1 / plan->strength[cell]) : resistance;
}

static void toggle_mark(clv_shore *shore, uint32_t cell) {
    size_t column = cell % (uint32_t)shore->columns, row = cell / (uint32_t)shore->columns;
    shore->marks[row * shore->words_per_row + column / 64] ^= UINT64_C(1) << column % 64;
}

static bool expose_sides(clv_shore *shore, uint32_t sea, clv_error *error) {
    uint32_t sides[CLV_SIDES];
    clv_shore_sides(shore, sea, sides);
    if (!CLV_RESERVE(shore->cells, shore->capacity, shore->count + CLV_SIDES, error)) {
        return false;
    }
    for (int i = 0; i < CLV_SIDES; i++) {
        if (sides[i] != CLV_NO_CELL && clv_is_land(shore->states[sides[i]]) &&
            shore->states[sides[i]]++ == 0) {
            shore->cells[shore->count++] = (clv_shore_cell){sides[i], resistance_of(shore, sides[i])};
            toggle_mark(shore, sides[i]);
        }
    }
    return true;
}

bool clv_shore_create(const clv_coast_plan *plan, uint64_t seed, clv_shore *shore, clv_error *error) {
    size_t cells = plan->columns * plan->rows;
    *shore = (clv_shore){.plan = plan,
                         .draws = clv_random_stream(seed, "coast", 0),
                         .columns = (int)plan->columns,
                         .rows = (int)plan->rows,
                         .words_per_row = (plan->columns + 63) / 64};
    shore->states = clv_allocate(cells, 1, error);
    shore->marks = clv_allocate(shore->words_per_row * plan->rows, sizeof *shore->marks, error);
    if (!shore->states || !shore->marks) {
        return false;
    }
    for (size_t i = 0; i < cells; i++) {
        uint8_t kind = plan->kinds[i];
        shore->states[i] = kind == CLV_LAND ? 0 : kind == CLV_SEA ? CLV_CELL_SEA : CLV_CELL_INERT;
        shore->land_count += kind == CLV_LAND;
    }
    for (uint32_t i = 0; i < cells; i++) {
        if (plan->kinds[i] == CLV_SEA && !expose_sides(shore, i, error)) {
            return false;
        }
    }
    shore->first_count = shore->count;
    return true;
}

void clv_shore_free(clv_shore *shore) {
    free(shore->states);
    free(shore->marks);
    free(shore->cells);
    *shore = (clv_shore){0};
}

bool clv_shore_flood(clv_shore *shore, uint32_t cell, clv_error *error) {
    shore->states[cell] = CLV_CELL_SEA;
    shore->land_count--;
    toggle_mark(shore, cell);
    return expose_sides(shore, cell, error);
}

void clv_shore_prune(clv_shore *shore) {
    size_t kept = 0;
    for (size_t i = 0; i < shore->count; i++) {
        shore->cells[kept] = shore->cells[i];
        kept += shore->states[shore->cells[i].cell] != CLV_CELL_SEA;
    }
    shore->count = kept;
}
