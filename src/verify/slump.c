/* A column that slumps without inertia ends as the cone, whole or cut off, that has its volume. */
#include "base/memory.h"
#include "measure/heap.h"
#include "verify/cases.h"

enum { CELLS = 128, SWEEPS_PER_SAMPLE = 100, SWEEPS_MAX = 10 * CELLS * CELLS, RAYS = 72 };

/* The share of the peak at which run-out is measured, and roundness. */
static const double RUNOUT_LEVEL = 0.02, ROUNDNESS_LEVEL = 0.2;

/* The radius is 1. */
typedef struct column {
    double angle_deg, height;
} column;

static const column columns[] = {{30, 1}, {20, 0.3}};

typedef struct cone {
    double slope, foot, height;
} cone;

static cone cone_of(const column *start) {
    double slope = tan(clv_radians(start->angle_deg));
    double width = start->height / slope; /* of a flank as high as the column */
    double foot = width >= sqrt(3) ? cbrt(3 * width) : width / 2 + sqrt(1 - width * width / 12);
    return (cone){slope, foot, fmin(start->height, slope * foot)};
}

static void draw_cones(clv_figure *figure) {
    for (size_t i = 0; i < CLV_COUNT_OF(columns); i++) {
        cone heap = cone_of(&columns[i]);
        clv_figure_theory(figure, "closed form", 0, heap.height);
        clv_figure_theory(figure, "closed form", fmax(0, heap.foot - heap.height / heap.slope), heap.height);
        clv_figure_theory(figure, "closed form", heap.foot, 0);
        clv_figure_theory(figure, "closed form", NAN, NAN); /* lifts the pen */
    }
}

static const clv_figure_kind slump_figure = {"slump",
                                             "The automaton: a = 1 at 30°, and a = 0.3 at 20°",
                                             {.title = "r / R₀"},
                                             {.title = "z / R₀"},
                                             .draw_theory = draw_cones};

static bool relax(clv_trial *trial, void *engine, const column *start, clv_snapshot *snapshot) {
    const clv_engine_type *type = trial->type;
    clv_error *error = &trial->error;
    const clv_action actions[] = {
        {CLV_ADD_WALL, .wall = {.id = 0, .kind = CLV_WALL_PLANE, .axis = {0, 0, 1}}},
        {CLV_ADD_BULK, .bulk = {.radius = 1, .height = start->height}},
    };
    bool ok = type->apply(engine, &actions[0], error) && type->apply(engine, &actions[1], error);
    for (int sweeps = 0; ok && (sweeps == 0 || !type->gauges(engine).stable); sweeps += SWEEPS_PER_SAMPLE) {
        ok =
            (sweeps < SWEEPS_MAX || clv_fail(error, "the surface was not at rest after %d sweeps", sweeps)) &&
            type->advance(engine, SWEEPS_PER_SAMPLE, error) &&
            clv_report_progress(trial->progress, clv_engine_names[trial->engine], -1, error);
    }
    return ok && type->view_height(engine, snapshot, error);
}

/* Bilinear between the cells' centres, and 0 outside them. */
static double height_at(const clv_grid *grid, double x, double y) {
    double across = (x - grid->west) / grid->cell - 0.5;
    double up = (y - grid->south) / grid->cell - 0.5;
    if (across < 0 || up < 0 || across >= (double)grid->columns - 1 || up >= (double)grid->rows - 1) {
        return 0;
    }
    const double *south = &grid->heights[(size_t)up * grid->columns + (size_t)across];
    const double *north = south + grid->columns;
    across -= floor(across);
    up -= floor(up);
    return (1 - up) * ((1 - across) * south[0] + across * south[1]) +
           up * ((1 - across) * north[0] + across * north[1]);
}

static double contour_radius(const clv_grid *grid, double azimuth, double level) {
    double inside = 0, outside = (double)grid->columns * grid->cell;
    while (outside - inside > 1e-4 * grid->cell) {
        double radius = (inside + outside) / 2;
        if (height_at(grid, radius * cos(azimuth), radius * sin(azimuth)) > level) {
            inside = radius;
        } else {
            outside = radius;
        }
    }
    return inside;
}

/* The greatest radius of a contour over its least. */
static double roundness(const clv_grid *grid, double level) {
    double least = INFINITY, greatest = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        double radius = contour_radius(grid, 2 * M_PI * ray / RAYS, level);
        least = fmin(least, radius);
        greatest = fmax(greatest, radius);
    }
    return greatest / least;
}

static double volume_under(const clv_grid *grid) {
    double sum = 0;
    for (size_t i = 0; i < grid->columns * grid->rows; i++) {
        sum += grid->heights[i];
    }
    return sum * grid->cell * grid->cell;
}

static void judge(clv_trial *trial, const column *start, const clv_grid *surface, const clv_heap *heap) {
    cone expected = cone_of(start);
    double runout = expected.foot - RUNOUT_LEVEL * expected.height / expected.slope;
    double a = start->height;
    clv_trial_check(trial, clv_reading_of(start->angle_deg, heap->angle_deg, "°", clv_within(0.2)),
                    "a = %g: angle", a);
    clv_trial_check(
        trial,
        clv_reading_of(1, roundness(surface, ROUNDNESS_LEVEL * expected.height), NULL, clv_within_percent(1)),
        "a = %g: greatest radius over least", a);
    clv_trial_check(trial, clv_reading_of(M_PI * a, volume_under(surface), NULL, clv_within_percent(1e-4)),
                    "a = %g: volume over R₀³", a);
    clv_trial_check(trial, clv_reading_of(runout, heap->runout_m, NULL, clv_within_percent(1)),
                    "a = %g: run-out over R₀", a);
    for (size_t i = 0; i < heap->ring_count; i += 2) {
        clv_trial_plot(trial, &slump_figure, clv_trial_pen(trial), ((double)i + 0.5) * heap->ring_m,
                       heap->profile_m[i]);
    }
}

void clv_verify_slump(clv_trial *trial) {
    for (size_t i = 0; clv_trial_ok(trial) && i < CLV_COUNT_OF(columns); i++) {
        const clv_world world = {
            .gravity = {0, 0, -1}, .ca = {columns[i].angle_deg, .cells = CELLS}, .threads = 1};
        void *engine = trial->type->create(&world, &trial->error);
        clv_snapshot snapshot = {0};
        clv_heap heap;
        if (engine && relax(trial, engine, &columns[i], &snapshot) &&
            clv_measure_heap(&snapshot, &heap, &trial->error)) {
            judge(trial, &columns[i], &snapshot.surface, &heap);
            clv_heap_free(&heap);
        }
        if (engine) {
            trial->type->destroy(engine);
        }
        clv_snapshot_free(&snapshot);
    }
}
