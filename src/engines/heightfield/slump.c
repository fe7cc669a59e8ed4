/* The collapse of a round column under the isotropic automaton.
 *
 * The automaton has no inertia, so the deposit is known in closed form: the cone, or truncated cone, that has
 * the column's volume and the threshold's slope. The grid is sized from that run-out, and so hardly a cell is
 * wasted. Heights are whole quanta, with the column's top at CLV_FIELD_TOP. A cell on the column's rim gets
 * the share of the height that the disc covers of it, so the volume is exact and the start is round.
 *
 * Relaxation is diffusive: the sweeps to rest grow as the square of the cells across. With `coarse_to_fine`
 * the column first comes to rest on a coarse grid, whose cell is then halved again and again by an
 * interpolation that conserves mass. That is quicker, but the peak and the toe stay as blunt as they were. */
#include "engines/heightfield/slump.h"

enum { COARSEST_CELLS = 128, SPARE_CELLS = 3 };
enum { USUAL_CELLS = 256, MOST_CHOSEN_CELLS = 2048, FEWEST_FLANK_CELLS = 16 };

static const double used_share = 0.96; /* of the grid's half-width, by the closed-form run-out */

/* Rest allows this many quanta a cell above the threshold, because less gives fluxes that truncate to
 * nothing. */
static const double least_excess = 16;
static const double worst_tolerance = 0.005; /* at most 0.15 degrees */

/* The cone, or the truncated cone, that has the column's volume and the threshold's slope. */
double clv_slump_runout(double radius, double height, double slope) {
    double flank_width = height / slope / radius;
    if (flank_width >= sqrt(3)) {
        return radius * cbrt(3 * flank_width);
    }
    return radius * (flank_width / 2 + sqrt(1 - flank_width * flank_width / 12));
}

double clv_slump_cell(double runout, int cells) {
    return runout / (used_share * cells / 2 - SPARE_CELLS);
}

/* The flank of a very squat column is narrow, and needs more cells to show its angle. */
static int choose_cells(double runout, double flank_width) {
    int cells = USUAL_CELLS;
    while (cells < MOST_CHOSEN_CELLS && flank_width < FEWEST_FLANK_CELLS * clv_slump_cell(runout, cells)) {
        cells *= 2;
    }
    return cells;
}

int clv_slump_cells(double runout, double flank_width, const clv_ca_options *options) {
    return (options->cells ? options->cells : choose_cells(runout, flank_width)) * (options->doubled ? 2 : 1);
}

static int cells_at(int final_cells, int refinements) {
    return refinements > 0 ? (final_cells >> refinements) + 2 * SPARE_CELLS : final_cells;
}

static clv_slope_limits limits_for(double threshold, double tolerance) {
    double excess = fmax(tolerance * threshold, least_excess);
    return (clv_slope_limits){.threshold = (float)threshold, .rest = (float)(threshold + excess)};
}

/* Of the part of a disc that lies in the rectangle from its centre to (x, y), with the sign of x y. */
static double corner_area(double x, double y, double radius) {
    double u = fmin(fabs(x) / radius, 1);
    double v = fmin(fabs(y) / radius, 1);
    double area = u * v;
    if (u * u + v * v > 1) {
        double triangles = (u * sqrt(1 - u * u) + v * sqrt(1 - v * v)) / 2;
        double sector = (asin(u) + asin(v) - M_PI / 2) / 2;
        area = triangles + sector;
    }
    return copysign(area * radius * radius, x * y);
}

/* Of the unit cell whose south-west corner is (x, y). */
static double covered_share(double x, double y, double radius) {
    double distance = hypot(x + 0.5, y + 0.5);
    if (fabs(distance - radius) > M_SQRT1_2) {
        return distance < radius;
    }
    double share = corner_area(x + 1, y + 1, radius) - corner_area(x, y + 1, radius) -
                   corner_area(x + 1, y, radius) + corner_area(x, y, radius);
    return fmin(fmax(share, 0), 1);
}

static void lay_column(clv_slump *slump, double radius, double height) {
    clv_tiled_field *field = &slump->field;
    int axis = field->cells / 2;
    double radius_in_cells = radius / slump->cell;
    for (int row = 0; row < field->cells; row++) {
        for (int column = 0; column < field->cells; column++) {
            clv_octant_cell image = clv_fold_to_octant(column - axis, row - axis);
            double share = covered_share(image.east, image.north, radius_in_cells);
            *clv_tiled_field_cell(field, column, row) = (int32_t)lround(share * CLV_FIELD_TOP);
        }
    }
    /* The quantum takes up what rounding the rim's cells left over. */
    slump->quantum = M_PI * radius_in_cells * radius_in_cells * height / (double)clv_tiled_field_total(field);
    clv_tiled_field_wake(field);
}

bool clv_slump_create(double radius, double height, const clv_ca_options *options, int threads,
                      clv_slump *slump, clv_error *error) {
    double slope = tan(clv_radians(options->angle_deg));
    double runout = clv_slump_runout(radius, height, slope);
    int cells = clv_slump_cells(runout, height / slope, options);
    double cell = clv_slump_cell(runout, cells);
    double threshold = slope * cell / height * CLV_FIELD_TOP;
    if (!(worst_tolerance * threshold >= least_excess)) {
        return clv_refuse(
            error,
            "a column %g times as high as its radius is too tall for the automaton to resolve a "
            "slope of %g degrees on %d cells: raise ca.angle or lower ca.cells",
            height / radius, options->angle_deg, cells);
    }
    int refinements = 0;
    while (options->coarse_to_fine && cells >> (refinements + 1) >= COARSEST_CELLS) {
        refinements++;
    }
    *slump = (clv_slump){.cell = ldexp(cell, refinements),
                         .refinements = refinements,
                         .final_cells = cells,
                         .tolerance = CLV_REST_TOLERANCE};
    clv_slope_limits limits = limits_for(ldexp(threshold, refinements), CLV_REST_TOLERANCE);
    if (!clv_tiled_field_create(cells_at(cells, refinements), limits, threads, &slump->field, error)) {
        return false;
    }
    lay_column(slump, radius, height);
    return true;
}

/* A quarter of the monotonised central slope (van Leer 1977), which makes no new peak and no hole. */
static int32_t quarter_rise(const int32_t *cell, ptrdiff_t step) {
    double behind = cell[0] - cell[-step];
    double ahead = cell[step] - cell[0];
    if (behind * ahead <= 0) {
        return 0;
    }
    double rise = fmin(fabs(behind + ahead) / 2, 2 * fmin(fabs(behind), fabs(ahead)));
    return (int32_t)(copysign(rise, ahead) / 4);
}

/* The four children of a cell differ from it by amounts that cancel. */
static void interpolate(const clv_tiled_field *coarse, clv_tiled_field *fine) {
    int shift = 2 * (coarse->cells / 2) - fine->cells / 2;
    for (int row = 0; row < fine->cells; row++) {
        for (int column = 0; column < fine->cells; column++) {
            const int32_t *parent = clv_tiled_field_cell(coarse, (column + shift) / 2, (row + shift) / 2);
            int32_t east = (column + shift) % 2 ? 1 : -1;
            int32_t north = (row + shift) % 2 ? 1 : -1;
            *clv_tiled_field_cell(fine, column, row) =
                *parent + east * quarter_rise(parent, 1) + north * quarter_rise(parent, coarse->stride);
        }
    }
}

/* A coarse grid stops just within its tolerance. Holding the finer one to the same would need a slow creep of
 * the whole flank, so each is allowed a little more, and only smooths what interpolation left. */
static bool refine(clv_slump *slump, clv_error *error) {
    clv_tiled_field *coarse = &slump->field;
    clv_tiled_field fine;
    double tolerance = slump->tolerance + (worst_tolerance - slump->tolerance) / slump->refinements;
    int cells = cells_at(slump->final_cells, slump->refinements - 1);
    if (!clv_tiled_field_create(cells, limits_for(coarse->limits.threshold / 2.0, tolerance), coarse->threads,
                                &fine, error)) {
        return false;
    }
    interpolate(coarse, &fine);
    clv_tiled_field_wake(&fine);
    clv_tiled_field_free(coarse);
    slump->field = fine;
    slump->tolerance = tolerance;
    slump->cell /= 2;
    slump->refinements--;
    return true;
}

bool clv_slump_step(clv_slump *slump, clv_error *error) {
    if (!slump->field.at_rest) {
        clv_tiled_field_sweep(&slump->field);
    } else if (!refine(slump, error)) {
        return false;
    }
    return !clv_tiled_field_touches_edge(&slump->field) ||
           clv_fail(error, "the deposit reached the edge of the automaton's grid: raise ca.cells");
}

bool clv_slump_view(const clv_slump *slump, clv_grid *grid, clv_error *error) {
    int cells = slump->field.cells;
    int axis = cells / 2;
    *grid = (clv_grid){.columns = (size_t)cells,
                       .rows = (size_t)cells,
                       .west = -axis * slump->cell,
                       .south = -axis * slump->cell,
                       .cell = slump->cell};
    if (!clv_grid_allocate(grid, error)) {
        return false;
    }
    for (int row = 0; row < cells; row++) {
        for (int column = 0; column < cells; column++) {
            grid->heights[row * cells + column] =
                *clv_tiled_field_cell(&slump->field, column, row) * slump->quantum;
        }
    }
    return true;
}
