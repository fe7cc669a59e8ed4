/* Made heaps on boards, trays and uneven tables, and heaps with aprons that must not be taken for those. A
 * cone's figures are known, and those of a heap with an apron are taken from its exact thickness. */
#include "support/support.h"

#include "base/memory.h"
#include "base/random.h"
#include "measure/heap.h"
#include "measure/observed/observe.h"

/* Lengths are in mm here. The heap is 150 mm in radius, and the record 700 mm wide. */
static const double radius = 150, half_width = 350;

typedef enum outline { SQUARE, ROUND, TRIANGLE } outline;
typedef enum apron { NO_APRON, TAPERED, CONCAVE, LONG_TOE, TONGUE, BLUNT, ROUNDED_TIP, DOME, FLAT_TOP } apron;

typedef struct scene {
    const char *name;
    double board, board_reach, board_shift; /* its thickness, and from its middle to its nearest edge */
    outline outline;
    apron apron;
    double rim;              /* the height of a tray's, which is 8 mm wide */
    double bow;              /* the table's sag at the edge of the record */
    double wave, wavelength; /* the amplitude of waves in two directions together */
    double noise;            /* 0.2 mm unless given */
    double crop;             /* what is cut off each side of the record */
} scene;

static double thickness_at(const scene *s, clv_heap_form form, double x, double y) {
    double distance = form == CLV_HEAP_ROUND ? hypot(x, y) : fabs(x), beyond = distance - radius;
    double slope = tan(clv_radians(30)), cone = fmax(0, -slope * beyond);
    switch (s->apron) {
    case TAPERED:
        return fmax(cone, 4 * (1 - beyond / 90));
    case CONCAVE:
        return beyond < -35 ? cone : 35 * slope * exp(-(beyond + 35) / 35);
    case LONG_TOE: /* it starts within the flank, which is therefore curved */
        return beyond < -70 ? cone : 70 * slope * exp(-(beyond + 70) / 70);
    case TONGUE:
        return fmax(cone, x > fabs(y) ? 6 * (1 - beyond / 90) : 0);
    case BLUNT:
        return fmax(cone, beyond < 70 ? 5 - 3 * beyond / 70 : 0);
    case ROUNDED_TIP:
        return distance < 50 ? slope * (radius - 25 - distance * distance / 100) : cone;
    case DOME:
        return cone * (radius + distance) / (2 * radius);
    case FLAT_TOP:
        return fmin(cone, slope * radius / 2);
    default:
        return cone;
    }
}

static double base_at(const scene *s, double x, double y) {
    double turn = 2 * M_PI / fmax(s->wavelength, 1);
    double table =
        -s->bow * (x * x + y * y) / (half_width * half_width) +
        s->wave * (0.6 * sin(turn * (0.9 * x + 0.44 * y) + 1) + 0.4 * cos(turn * (0.8 * y - 0.3 * x)));
    x -= s->board_shift;
    double out = s->outline == ROUND    ? hypot(x, y)
                 : s->outline == SQUARE ? fmax(fabs(x), fabs(y))
                                        : fmax(x, -x / 2 + sqrt(0.75) * fabs(y));
    return table + (out <= s->board_reach ? s->board + (out > s->board_reach - 8 ? s->rim : 0) : 0);
}

static clv_heap true_heap(const scene *s, clv_heap_form form) {
    if (s->apron == NO_APRON) {
        return (clv_heap){.angle_deg = 30, .cone_angle_deg = 30, .runout_m = 0.98e-3 * radius};
    }
    clv_grid grid = {.columns = 350,
                     .rows = 350,
                     .west = form == CLV_HEAP_WEDGE ? 0 : -0.35,
                     .south = -0.35,
                     .cell = 0.002};
    assert_succeeds(clv_grid_allocate(&grid, &error));
    for (size_t i = 0; i < grid.columns * grid.rows; i++) {
        grid.heights[i] = 1e-3 * thickness_at(s, form, 1e3 * clv_grid_x(&grid, i % grid.columns),
                                              1e3 * clv_grid_y(&grid, i / grid.columns));
    }
    clv_heap heap;
    assert_succeeds(clv_measure_heap_in(&(clv_snapshot){.surface = grid}, &(clv_heap_setting){.form = form},
                                        &heap, &error));
    clv_grid_free(&grid);
    return heap;
}

static void join_lattice(clv_heap_record *record, uint32_t columns) {
    assert_succeeds(
        (record->triangles = clv_allocate(2 * record->point_count, sizeof(clv_triangle), &error)) != NULL);
    for (uint32_t i = 0; i + columns < record->point_count; i++) {
        if (i % columns + 1 < columns) {
            record->triangles[record->triangle_count++] = (clv_triangle){{i, i + 1, i + columns}};
            record->triangles[record->triangle_count++] =
                (clv_triangle){{i + 1, i + columns + 1, i + columns}};
        }
    }
}

/* A cloud is random, and all else regular. Everything is tilted by 2°. */
static clv_heap_record record_of(const scene *s, clv_record_kind kind, clv_heap_form form) {
    const uint32_t columns = kind == CLV_RECORD_PROFILE ? 500 : 150,
                   rows = kind == CLV_RECORD_PROFILE ? 1 : columns;
    double east = half_width - s->crop, west = form == CLV_HEAP_WEDGE ? 0 : -east;
    double noise = s->noise > 0 ? s->noise : 0.2;
    clv_heap_record record = {.kind = kind};
    clv_random random = clv_random_stream(2, s->name, kind);
    for (uint32_t i = 0; i < columns * rows; i++) {
        uint32_t row = i / columns;
        double along =
            kind == CLV_RECORD_CLOUD ? clv_random_between(&random, 0, 1) : (i % columns + 0.5) / columns;
        double across = kind == CLV_RECORD_CLOUD ? clv_random_between(&random, 0, 1) : (row + 0.5) / rows;
        double x = west + along * (east - west), y = (2 * across - 1) * east;
        double z = base_at(s, x, form == CLV_HEAP_ROUND || s->board == 0 ? y : 0) +
                   thickness_at(s, form, x, y) + noise * clv_random_normal(&random);
        clv_vec3 point =
            clv_rotate(clv_quat_about((clv_vec3){0, 1, 0}, clv_radians(2)), (clv_vec3){x, y, z + 500});
        assert_succeeds(clv_record_point(&record, clv_scale(point, 1e-3), &error));
    }
    if (kind == CLV_RECORD_MESH) {
        join_lattice(&record, columns);
    }
    return record;
}

/* To the bounds that hold on a flat table. The outline of any scan trims the endless tail of a concave toe,
 * which the cone angle weighs. */
static void assert_measured(scene s, clv_record_kind kind, clv_heap_form form) {
    clv_heap truth = true_heap(&s, form);
    clv_heap_record record = record_of(&s, kind, form);
    clv_observation seen = {0};
    assert_succeeds(clv_observe(&record, form == CLV_HEAP_ROUND ? CLV_GEOMETRY_ROUND : CLV_GEOMETRY_PLANAR, 0,
                                &seen, &error));
    print_message("%s, %s as a %s: flank %+.2f°, cone %+.2f°, run-out %+.1f mm\n", s.name,
                  clv_heap_form_names[form], clv_record_kind_names[kind],
                  seen.heap.angle_deg - truth.angle_deg, seen.heap.cone_angle_deg - truth.cone_angle_deg,
                  1e3 * (seen.heap.runout_m - truth.runout_m));
    assert_int_equal(seen.heap.form, form);
    assert_near(seen.heap.angle_deg, truth.angle_deg, 0.3);
    if (s.apron != CONCAVE) {
        assert_near(seen.heap.cone_angle_deg, truth.cone_angle_deg, 0.3);
    }
    assert_relative(seen.heap.runout_m, truth.runout_m, 0.02);
    clv_observation_free(&seen);
    clv_heap_record_free(&record);
    clv_heap_free(&truth);
}

/* As a round cloud, and as a profile with two flanks. */
static void assert_all_measured(const scene *scenes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_measured(scenes[i], CLV_RECORD_CLOUD, CLV_HEAP_ROUND);
        assert_measured(scenes[i], CLV_RECORD_PROFILE, CLV_HEAP_RIDGE);
    }
}

TEST(boards_trays_and_pedestals_are_no_part_of_the_heap) {
    static const scene scenes[] = {
        {"board 1", .board = 1, 200},
        {"block", .board = 200, 190},
        {"round board", .board = 3, 180, .outline = ROUND},
        {"tri board", .board = 6, 165, .outline = TRIANGLE},
        {"off centre", .board = 5, 210, 55},
        {"pedestal", .board = 40, 150, .outline = ROUND},
        {"round tray", .board = 4, 220, 30, ROUND, .rim = 100},
    };
    assert_all_measured(scenes, CLV_COUNT_OF(scenes));
    const scene board = {"board 3", .board = 3, 200}, noisy = {"noisy board", .board = 4, 230, .noise = 1};
    assert_measured(noisy, CLV_RECORD_CLOUD, CLV_HEAP_ROUND);
    assert_measured(board, CLV_RECORD_GRID, CLV_HEAP_ROUND);
    assert_measured(board, CLV_RECORD_MESH, CLV_HEAP_ROUND);
    assert_measured(board, CLV_RECORD_CLOUD, CLV_HEAP_WEDGE);
    assert_measured(board, CLV_RECORD_CLOUD, CLV_HEAP_RIDGE);
    assert_measured(board, CLV_RECORD_PROFILE, CLV_HEAP_WEDGE);
}

TEST(nor_are_the_bows_and_waves_of_a_table) {
    static const scene scenes[] = {
        {"dome", .bow = 6},
        {"bowl", .bow = -6},
        {"waves 900", .wave = 3, .wavelength = 900},
        {"waves 450", .wave = 3, .wavelength = 450},
        {"wavy board", .board = 8, 240, .wave = 2, .wavelength = 700},
    };
    assert_all_measured(scenes, CLV_COUNT_OF(scenes));
    assert_measured((scene){"noisy waves", .wave = 3, .wavelength = 600, .noise = 1}, CLV_RECORD_CLOUD,
                    CLV_HEAP_ROUND);
    assert_measured(scenes[2], CLV_RECORD_GRID, CLV_HEAP_RIDGE);
}

TEST(aprons_and_concave_toes_are_part_of_it) {
    static const scene scenes[] = {
        {"tapered", .apron = TAPERED},
        {"concave", .apron = CONCAVE},
        {"blunt", .apron = BLUNT},
        {"tapered board", .board = 4, 290, .apron = TAPERED},
    };
    assert_all_measured(scenes, CLV_COUNT_OF(scenes));
    assert_measured((scene){"tongue", .apron = TONGUE}, CLV_RECORD_CLOUD, CLV_HEAP_ROUND);
    assert_measured((scene){"tapered waves", .wave = 1.5, .wavelength = 800, .apron = TAPERED},
                    CLV_RECORD_CLOUD, CLV_HEAP_ROUND);
    assert_measured(scenes[2], CLV_RECORD_CLOUD, CLV_HEAP_WEDGE);
}

/* For records that cut off or drown the tail of a toe, and so the run-out. The peak is pooled, and reads up
 * to 5% low on a flat table too. */
static void assert_flank_and_height(scene s, clv_record_kind kind, clv_heap_form form) {
    clv_heap truth = true_heap(&s, form);
    clv_heap_record record = record_of(&s, kind, form);
    clv_observation seen = {0};
    assert_succeeds(clv_observe(&record, form == CLV_HEAP_ROUND ? CLV_GEOMETRY_ROUND : CLV_GEOMETRY_PLANAR, 0,
                                &seen, &error));
    print_message("%s, %s as a %s: flank %+.2f°, height %+.1f mm\n", s.name, clv_heap_form_names[form],
                  clv_record_kind_names[kind], seen.heap.angle_deg - truth.angle_deg,
                  1e3 * (seen.heap.height_m - 1e-3 * thickness_at(&s, form, 0, 0)));
    assert_near(seen.heap.angle_deg, truth.angle_deg, 0.3);
    assert_relative(seen.heap.height_m, 1e-3 * thickness_at(&s, form, 0, 0), 0.05);
    clv_observation_free(&seen);
    clv_heap_record_free(&record);
    clv_heap_free(&truth);
}

TEST(a_concave_toe_is_no_bow_of_the_table) {
    static const scene scenes[] = {
        {"concave on a dome", .apron = CONCAVE, .bow = 3},
        {"concave in a bowl", .apron = CONCAVE, .bow = -3},
        {"concave cropped", .apron = CONCAVE, .crop = 120},
        {"concave cropped tightly", .apron = CONCAVE, .crop = 170},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(scenes); i++) {
        assert_flank_and_height(scenes[i], CLV_RECORD_CLOUD, CLV_HEAP_ROUND);
    }
    assert_flank_and_height(scenes[2], CLV_RECORD_CLOUD, CLV_HEAP_RIDGE);
}

static void assert_refused(scene s, clv_record_kind kind, clv_heap_form form, const char *cause) {
    clv_heap_record record = record_of(&s, kind, form);
    clv_observation seen = {0};
    assert_refuses(clv_observe(&record, form == CLV_HEAP_ROUND ? CLV_GEOMETRY_ROUND : CLV_GEOMETRY_PLANAR, 0,
                               &seen, &error),
                   cause);
    clv_observation_free(&seen);
    clv_heap_record_free(&record);
}

TEST(a_toe_that_fills_the_record_is_no_table) {
    const scene whole = {"concave", .apron = CONCAVE}, cut = {"cut", .apron = CONCAVE, .crop = 80},
                tight = {"tight", .apron = CONCAVE, .crop = 180},
                curved = {"long", .apron = LONG_TOE, .crop = 180};
    assert_flank_and_height(whole, CLV_RECORD_CLOUD, CLV_HEAP_WEDGE);
    assert_flank_and_height(whole, CLV_RECORD_PROFILE, CLV_HEAP_WEDGE);
    assert_refused(cut, CLV_RECORD_GRID, CLV_HEAP_WEDGE, "the table's tilt");
    assert_refused(cut, CLV_RECORD_PROFILE, CLV_HEAP_WEDGE, "the table's tilt");
    assert_refused(tight, CLV_RECORD_CLOUD, CLV_HEAP_WEDGE, "the table's tilt");
    assert_refused(curved, CLV_RECORD_CLOUD, CLV_HEAP_ROUND, "the table's height");
    assert_refused(curved, CLV_RECORD_CLOUD, CLV_HEAP_RIDGE, "the table's height");
    assert_refused(curved, CLV_RECORD_PROFILE, CLV_HEAP_RIDGE, "the table's height");
}

TEST(a_flank_that_steepens_by_degrees_ends_in_no_cliff) {
    static const scene scenes[] = {
        {"rounded tip", .apron = ROUNDED_TIP, .noise = 2},
        {"dome", .apron = DOME, .noise = 2},
        {"flat top", .apron = FLAT_TOP, .noise = 2},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(scenes); i++) {
        assert_flank_and_height(scenes[i], CLV_RECORD_CLOUD, CLV_HEAP_ROUND);
    }
    assert_measured((scene){"dome", .apron = DOME, .noise = 0.4}, CLV_RECORD_PROFILE, CLV_HEAP_RIDGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boards_trays_and_pedestals_are_no_part_of_the_heap),
        cmocka_unit_test(nor_are_the_bows_and_waves_of_a_table),
        cmocka_unit_test(aprons_and_concave_toes_are_part_of_it),
        cmocka_unit_test(a_concave_toe_is_no_bow_of_the_table),
        cmocka_unit_test(a_toe_that_fills_the_record_is_no_table),
        cmocka_unit_test(a_flank_that_steepens_by_degrees_ends_in_no_cliff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
