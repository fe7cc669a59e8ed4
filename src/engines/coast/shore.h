/* The land, and the list of its cells that touch the sea. */
#pragma once

#include "base/random.h"
#include "model/coast.h"

/* Below these, a cell's state is the number of its sides that face the sea. */
enum { CLV_CELL_SEA = 5, CLV_CELL_INERT, CLV_SIDES = 4 };
#define CLV_NO_CELL UINT32_MAX

typedef struct clv_shore_cell {
    uint32_t cell;
    double resistance; /* with one side on the sea */
} clv_shore_cell;

typedef struct clv_shore {
    const clv_coast_plan *plan;
    clv_random draws;
    int columns, rows;
    uint8_t *states;
    uint64_t *marks; /* a bit for each cell of the coast, in whole words a row */
    size_t words_per_row;
    clv_shore_cell *cells; /* in no order that matters */
    size_t count, capacity;
    size_t first_count, land_count;
} clv_shore;

/* Free it whatever the outcome. */
bool clv_shore_create(const clv_coast_plan *plan, uint64_t seed, clv_shore *shore, clv_error *error);
void clv_shore_free(clv_shore *shore);

/* The cells beside one, with CLV_NO_CELL beyond an edge. */
void clv_shore_sides(const clv_shore *shore, uint32_t cell, uint32_t sides[CLV_SIDES]);

/* Gives a cell of the coast to the sea. It stays in the list until that is pruned. */
bool clv_shore_flood(clv_shore *shore, uint32_t cell, clv_error *error);
void clv_shore_prune(clv_shore *shore);

static inline bool clv_is_land(uint8_t state) {
    return state <= CLV_SIDES;
}

static inline bool clv_is_coast(uint8_t state) {
    return state > 0 && state <= CLV_SIDES;
}

/* Columns from `first` to `last`; none where last < first. */
typedef struct clv_span {
    int first, last;
} clv_span;

/* Those within `reach` of a column, each once. The second span is what lies across the periodic edge. */
void clv_shore_spans(const clv_shore *shore, int column, int reach, clv_span spans[2]);
