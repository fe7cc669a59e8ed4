/* Damped erosion of a coast (Sapoval, Baldassarri and Gabrielli 2004), as the automaton runs it. */
#pragma once

#include "engine/engine.h"
#include "engines/coast/shelter.h"

/* A cell that the sea took. */
typedef struct clv_eroded_cell {
    uint32_t cell, sweep, avalanche;
} clv_eroded_cell;

typedef enum clv_coast_gauge {
    CLV_COAST_DIMENSION,
    CLV_COAST_ERODED,
    CLV_COAST_LAND,
    CLV_COAST_LENGTH,
    CLV_COAST_ROUGHNESS,
    CLV_COAST_FORCE,
    CLV_COAST_AVALANCHES,
    CLV_COAST_LARGEST_AVALANCHE
} clv_coast_gauge;

typedef enum clv_coast_phase {
    CLV_COAST_AT_REST,
    CLV_COAST_ERODING,
    CLV_COAST_OUT_OF_SWEEPS,
    CLV_COAST_BREACHED /* the sea has crossed a straight coast's land, and nothing more is done */
} clv_coast_phase;

typedef struct clv_coast {
    clv_erosion erosion; /* with what is left of its budget */
    uint32_t phase;      /* a clv_coast_phase */
    uint32_t sweeps;
    clv_eroded_cell *eroded_cells; /* by sweep, and then by cell */
    size_t eroded_count, eroded_capacity;

    /* These follow from the above. */
    clv_shore shore;
    clv_shelters shelters;
    size_t *avalanches; /* the cells in each */
    size_t avalanche_count, avalanche_capacity;
} clv_coast;

/* Takes the automaton's place in a world that has a coast. Its engines are clv_coast. */
extern const clv_engine_type clv_coast_engine;

bool clv_coast_set_erosion(clv_coast *coast, const clv_erosion *erosion, clv_error *error);

/* Takes at once every cell that the waves overcome. */
bool clv_coast_sweep(clv_coast *coast, clv_error *error);

/* Floods the cell, and adds it to its avalanche, which may be the next new one. */
bool clv_coast_erode_cell(clv_coast *coast, const clv_eroded_cell *eroded, clv_error *error);

/* NaN where it varies along the coast, or no waves were set. */
double clv_coast_force(const clv_coast *coast);
