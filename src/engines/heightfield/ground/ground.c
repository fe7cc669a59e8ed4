#include "engines/heightfield/ground/ground.h"

#include "base/memory.h"
#include "engines/heightfield/ground/cells.h"

/* In cell widths. Heights are then exact as doubles. */
static const double RELIEF_MAX = 0x1p22;

static bool allocate(clv_ground *ground, bool two_layers, bool by_cell, clv_error *error) {
    size_t cells = clv_ground_cells(ground);
    int64_t **layers[] = {&ground->bed,        &ground->top,     &ground->original,
                          &ground->top_change, &ground->rolling, &ground->rolling_change};
    clv_cell_list *lists[] = {&ground->awake, &ground->marked, &ground->touched};
    bool ok = true;
    for (size_t i = 0; ok && i < CLV_COUNT_OF(layers) - (two_layers ? 0 : 2); i++) {
        ok = (*layers[i] = clv_allocate(cells, sizeof(int64_t), error)) != NULL;
    }
    for (size_t i = 0; ok && i < CLV_COUNT_OF(lists); i++) {
        ok = (lists[i]->cells = clv_allocate(cells, sizeof(int32_t), error)) != NULL;
    }
    ground->flags = ok ? clv_allocate(cells, 1, error) : NULL;
    ground->slopes = ground->flags && by_cell ? clv_allocate(cells, sizeof(float), error) : NULL;
    return ground->flags && (!by_cell || ground->slopes);
}

void clv_ground_free(clv_ground *ground) {
    void *arrays[] = {ground->slopes,        ground->bed,        ground->top,           ground->rolling,
                      ground->original,      ground->flags,      ground->awake.cells,   ground->marked.cells,
                      ground->touched.cells, ground->top_change, ground->rolling_change};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    *ground = (clv_ground){0};
}

static bool has_usable_size(const clv_grid *plan) {
    return plan->columns > 0 && plan->rows > 0 &&
           (double)plan->columns * (double)plan->rows <= CLV_GROUND_CELLS_MAX && plan->cell > 0 &&
           isfinite(plan->cell + plan->west + plan->south);
}

static bool check_plan(const clv_ground *ground, clv_error *error) {
    if (!has_usable_size(&ground->plan)) {
        return clv_refuse(error,
                          "the ground has %zu by %zu cells of %g m, and may have from 1 to 8192² of them",
                          ground->plan.columns, ground->plan.rows, ground->plan.cell);
    }
    for (int side = 0; side < CLV_COMPASS_COUNT; side++) {
        if (ground->borders[side] == CLV_BORDER_PERIODIC &&
            ground->borders[side ^ 1] != CLV_BORDER_PERIODIC) {
            return clv_refuse(error, "a periodic edge needs the opposite edge to be periodic too");
        }
    }
    return true;
}

static bool find_datum(const clv_landscape *landscape, double *datum, clv_error *error) {
    double highest = -INFINITY, total = 0;
    *datum = INFINITY;
    for (size_t i = 0; i < landscape->columns * landscape->rows; i++) {
        double loose = landscape->loose ? landscape->loose[i] : 0;
        double angle = landscape->angles_deg ? landscape->angles_deg[i] : NAN;
        if (isnan(landscape->bed[i])) {
            continue;
        }
        if (!(loose >= 0) || angle < 1 || angle > 80) {
            return clv_refuse(error, "in column %zu of row %zu from the north, %s, and is %g",
                              i % landscape->columns + 1, landscape->rows - i / landscape->columns,
                              loose >= 0 ? "the angle must be from 1 to 80 degrees"
                                         : "the loose thickness must be 0 or more",
                              loose >= 0 ? angle : loose);
        }
        *datum = fmin(*datum, landscape->bed[i]);
        highest = fmax(highest, landscape->bed[i] + loose);
        total += loose;
    }
    if (*datum > highest) {
        return clv_refuse(error, "no cell of the ground has a bed");
    }
    return ((highest - *datum) / landscape->cell <= RELIEF_MAX &&
            total / landscape->cell * CLV_QUANTA <= CLV_QUANTA_MAX) ||
           clv_refuse(error,
                      "the ground reaches from %g to %g m, which is too deep for cells of %g m: check its "
                      "units and its NODATA_value, or raise the bed",
                      *datum, highest, landscape->cell);
}

static void lay_cell(clv_ground *ground, const clv_landscape *landscape, int32_t cell) {
    double per_metre = CLV_QUANTA / landscape->cell;
    int64_t loose = landscape->loose ? llround(landscape->loose[cell] * per_metre) : 0;
    ground->bed[cell] = llround((landscape->bed[cell] - ground->datum) * per_metre);
    ground->top[cell] = ground->original[cell] = ground->bed[cell] + loose;
    ground->loose += loose;
    if (ground->slopes) {
        double angle = landscape->angles_deg[cell];
        ground->slopes[cell] = (float)(isnan(angle) ? ground->slope : tan(clv_radians(angle)));
    }
    if (loose > 0) {
        clv_list_once(ground, &ground->awake, CLV_CELL_AWAKE, cell);
    }
}

bool clv_ground_create(const clv_landscape *landscape, double angle_deg, bool two_layers, clv_ground *ground,
                       clv_error *error) {
    *ground = (clv_ground){.plan = {landscape->columns, landscape->rows, landscape->west, landscape->south,
                                    landscape->cell, NULL},
                           .open_gaps = landscape->open_gaps,
                           .slope = tan(clv_radians(angle_deg))};
    for (int side = 0; side < CLV_COMPASS_COUNT; side++) {
        ground->borders[side] = landscape->borders[side];
    }
    if (!check_plan(ground, error) || !find_datum(landscape, &ground->datum, error) ||
        !allocate(ground, two_layers, landscape->angles_deg != NULL, error)) {
        clv_ground_free(ground);
        return false;
    }
    for (int32_t cell = 0; cell < (int32_t)clv_ground_cells(ground); cell++) {
        if (isnan(landscape->bed[cell])) {
            ground->flags[cell] = CLV_CELL_GAP;
        } else {
            lay_cell(ground, landscape, cell);
        }
    }
    clv_find_rims(ground);
    return true;
}

static bool blank_grid(const clv_ground *ground, clv_grid *grid, clv_error *error) {
    *grid = ground->plan;
    return clv_grid_allocate(grid, error);
}

bool clv_ground_view_grids(const clv_ground *ground, clv_ground_view *view, clv_error *error) {
    if (!blank_grid(ground, &view->surface, error) || !blank_grid(ground, &view->loose, error) ||
        !blank_grid(ground, &view->change, error)) {
        return false;
    }
    for (int32_t cell = 0; cell < (int32_t)clv_ground_cells(ground); cell++) {
        double metres = ground->flags[cell] & CLV_CELL_GAP ? NAN : ground->plan.cell / CLV_QUANTA;
        int64_t surface = clv_ground_surface(ground, cell);
        view->surface.heights[cell] = ground->datum + (double)surface * metres;
        view->loose.heights[cell] = (double)(surface - ground->bed[cell]) * metres;
        view->change.heights[cell] = (double)(surface - ground->original[cell]) * metres;
    }
    return true;
}

bool clv_ground_relief(const clv_ground *ground, clv_grid *grid, clv_error *error) {
    if (!blank_grid(ground, grid, error)) {
        return false;
    }
    for (int32_t cell = 0; cell < (int32_t)clv_ground_cells(ground); cell++) {
        grid->heights[cell] = (double)clv_ground_surface(ground, cell) * (ground->plan.cell / CLV_QUANTA);
    }
    return true;
}

#define GROUND(member) CLV_MEMBER(clv_ground, member)
static const clv_layout ground_layout =
    CLV_LAYOUT(clv_ground, GROUND(plan.columns), GROUND(plan.rows), GROUND(plan.west), GROUND(plan.south),
               GROUND(plan.cell), GROUND(datum), GROUND(borders), GROUND(open_gaps), GROUND(slope),
               GROUND(marking), GROUND(loose), GROUND(cut), GROUND(fill), GROUND(spilled));

static const clv_layout quanta_layout = CLV_PLAIN_LAYOUT(int64_t);
static const clv_layout flag_layout = CLV_PLAIN_LAYOUT(bool);

/* The order of a list changes no bit, so its flags are all that is stored. */
static void remake_lists(clv_ground *ground) {
    for (int32_t cell = 0; cell < (int32_t)clv_ground_cells(ground); cell++) {
        uint8_t stored = ground->flags[cell];
        ground->flags[cell] &= CLV_CELL_GAP | CLV_CELL_BLOCKED;
        if (stored & CLV_CELL_AWAKE) {
            clv_list_once(ground, &ground->awake, CLV_CELL_AWAKE, cell);
        }
        if (stored & CLV_CELL_MARKED) {
            clv_list_once(ground, &ground->marked, CLV_CELL_MARKED, cell);
        }
    }
    clv_find_rims(ground);
}

bool clv_archive_ground(clv_archive *archive, clv_ground *ground, bool two_layers) {
    bool by_cell = ground->slopes != NULL;
    clv_error error = {0};
    clv_archive_rows(archive, "ground", &ground_layout, ground, 1);
    clv_archive_rows(archive, "angles by cell", &flag_layout, &by_cell, 1);
    if (!clv_archive_require(archive, has_usable_size(&ground->plan), "ground of the wrong size") ||
        (archive->loading && !allocate(ground, two_layers, by_cell, &error))) {
        return !archive->failed && clv_archive_fail(archive, &error);
    }
    size_t cells = clv_ground_cells(ground);
    clv_archive_rows(archive, "bed", &quanta_layout, ground->bed, cells);
    clv_archive_rows(archive, "top", &quanta_layout, ground->top, cells);
    clv_archive_rows(archive, "rolling", &quanta_layout, ground->rolling, two_layers ? cells : 0);
    clv_archive_rows(archive, "original", &quanta_layout, ground->original, cells);
    clv_archive_rows(archive, "slopes", &clv_floats, ground->slopes, by_cell ? cells : 0);
    if (clv_archive_rows(archive, "flags", &clv_octets, ground->flags, cells) && archive->loading) {
        remake_lists(ground);
    }
    return !archive->failed;
}
