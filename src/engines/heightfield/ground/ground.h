/* Loose material on a bed of any form, which is swept only where it moves.
 *
 * Heights are whole quanta, so mass is exact and the order of cells changes no bit. A sweep reads the heights
 * as they were, and gathers its transfers apart until it ends. A cell's transfers depend on its eight
 * neighbours alone, so it sleeps until one of them changes. Nothing here visits every cell, except making,
 * viewing and storing the ground. */
#pragma once

#include "base/archive.h"
#include "engines/heightfield/ground/view.h"
#include "model/ground.h"

/* The quanta in a height of one cell's width, and the most that the ground and a bucket may hold together. */
#define CLV_QUANTA 0x1p30
#define CLV_QUANTA_MAX 0x1p61

enum {
    CLV_CELL_GAP = 1,     /* has no ground */
    CLV_CELL_BLOCKED = 2, /* lies under a blade */
    CLV_CELL_RIM = 4,     /* may lie beside either, or at the grid's border */
    CLV_CELL_AWAKE = 8,   /* this and the next two: is in the list of that name */
    CLV_CELL_TOUCHED = 16,
    CLV_CELL_MARKED = 32
};

/* It has room for every cell. */
typedef struct clv_cell_list {
    int32_t *cells;
    size_t count;
} clv_cell_list;

typedef struct clv_ground {
    clv_grid plan; /* without heights */
    double datum;  /* the elevation of the lowest bed, from which heights count, m */
    uint32_t borders[CLV_COMPASS_COUNT];
    bool open_gaps;
    double slope;  /* the threshold's tangent */
    float *slopes; /* the same by cell, or NULL */

    int64_t *bed, *top; /* the top of the standing layer */
    int64_t *rolling;   /* its thickness, or NULL */
    int64_t *original;  /* the surface as it was made */
    uint8_t *flags;
    clv_cell_list awake;
    bool marking;
    clv_cell_list marked; /* the cells that were touched while marking */

    /* Of the sweep under way. */
    int64_t *top_change, *rolling_change;
    clv_cell_list touched;
    int64_t moving, spilling;

    /* In quanta. */
    int64_t loose, cut, fill;
    double spilled;
} clv_ground;

/* On failure there is nothing to free. */
bool clv_ground_create(const clv_landscape *landscape, double angle_deg, bool two_layers, clv_ground *ground,
                       clv_error *error);
void clv_ground_free(clv_ground *ground);

/* Loads into {0}, which must then be freed whatever the outcome. */
bool clv_archive_ground(clv_archive *archive, clv_ground *ground, bool two_layers);

/* Fills the grids of the view. */
bool clv_ground_view_grids(const clv_ground *ground, clv_ground_view *view, clv_error *error);

/* The surface above the datum, and 0 in the gaps. */
bool clv_ground_relief(const clv_ground *ground, clv_grid *grid, clv_error *error);

static inline size_t clv_ground_cells(const clv_ground *ground) {
    return ground->plan.columns * ground->plan.rows;
}

/* Of one quantum, m3. */
static inline double clv_quantum_volume(const clv_ground *ground) {
    return ground->plan.cell * ground->plan.cell * ground->plan.cell / CLV_QUANTA;
}

static inline int64_t clv_ground_surface(const clv_ground *ground, int32_t cell) {
    return ground->top[cell] + (ground->rolling ? ground->rolling[cell] : 0);
}

static inline void clv_list_once(clv_ground *ground, clv_cell_list *list, uint8_t flag, int32_t cell) {
    if (!(ground->flags[cell] & flag)) {
        ground->flags[cell] |= flag;
        list->cells[list->count++] = cell;
    }
}

static inline void clv_empty_list(clv_ground *ground, clv_cell_list *list, uint8_t flag) {
    for (size_t i = 0; i < list->count; i++) {
        ground->flags[list->cells[i]] &= (uint8_t)~flag;
    }
    list->count = 0;
}
