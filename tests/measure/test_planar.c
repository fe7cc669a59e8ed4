#include "support/support.h"

#include "base/memory.h"
#include "measure/heap.h"
#include "measure/heap_steps.h"

static const double angles[] = {15, 22, 30, 40};
static const double crest = 0.1132; /* on no cell's edge */
static const double length = 0.5;
static const double size = 0.01;

static double ridge_height(double degrees, double x) {
    return fmax(0, tan(clv_radians(degrees)) * (length - fabs(x - crest)));
}

/* A ridge, of which a wedge is the half before the wall. Bare floor lies beyond its ends. */
static clv_snapshot heights_of(double degrees) {
    clv_grid grid = {.columns = 300, .rows = 20, .west = -0.7, .cell = 0.005};
    assert_succeeds(clv_grid_allocate(&grid, &error));
    for (size_t i = 3 * grid.columns; i < 15 * grid.columns; i++) {
        grid.heights[i] = ridge_height(degrees, clv_grid_x(&grid, i % grid.columns));
    }
    return (clv_snapshot){.surface = grid};
}

static clv_sphere ball = {.radius = 0.5};
static const clv_shape sphere = {.kind = CLV_SHAPE_SPHERE, .reach = 0.5, .spheres = &ball, .sphere_count = 1};

static void add_grain(clv_snapshot *snapshot, clv_vec3 position) {
    assert_succeeds(
        CLV_RESERVE(snapshot->grains, snapshot->grain_capacity, snapshot->grain_count + 1, &error));
    snapshot->grains[snapshot->grain_count++] =
        (clv_grain){.size = size, .mass = 1, .position = position, .orientation = CLV_NO_TURN};
}

/* A wedge of face-centred cubic packing, eight grains wide. */
static clv_snapshot grains_of(double degrees, double floor) {
    clv_snapshot snapshot = {.shapes = &sphere};
    double step = size / sqrt(2);
    for (int i = 0; i * step < length; i++) {
        double x = crest + (i + 0.5) * step;
        for (int k = 0; (k + 0.5) * step < ridge_height(degrees, x); k++) {
            for (int j = (i + k) % 2; j < 12; j += 2) {
                add_grain(&snapshot, (clv_vec3){x, j * step, floor + (k + 0.5) * step});
            }
        }
    }
    return snapshot;
}

/* Frees the snapshot. */
static clv_heap measure(clv_snapshot snapshot, clv_heap_form form, double floor) {
    clv_heap heap;
    assert_succeeds(clv_measure_heap_in(
        &snapshot, &(clv_heap_setting){.form = form, .wall_x = crest, .floor_z = floor}, &heap, &error));
    clv_snapshot_free(&snapshot);
    return heap;
}

TEST(wedges_and_ridges_of_heights_give_their_closed_forms) {
    for (size_t i = 0; i < 2 * CLV_COUNT_OF(angles); i++) {
        double degrees = angles[i / 2];
        double top = ridge_height(degrees, crest);
        clv_heap heap = measure(heights_of(degrees), i % 2 ? CLV_HEAP_WEDGE : CLV_HEAP_RIDGE, 0);
        assert_near(heap.angle_deg, degrees, 1e-6);
        assert_near(heap.cone_angle_deg, degrees, 0.02);
        assert_below(heap.angle_spread_deg, 1e-6);
        assert_near(heap.centre_x_m, crest, 1e-5);
        assert_relative(heap.height_m, top, 0.01);
        assert_relative(heap.runout_m, 0.98 * length, 0.002);
        assert_relative(heap.com_height_m, top / 3, 0.005);
        clv_heap_free(&heap);
    }
}

TEST(wedges_of_grains_give_their_angle) {
    for (size_t i = 0; i < CLV_COUNT_OF(angles); i++) {
        clv_heap heap = measure(grains_of(angles[i], 0), CLV_HEAP_WEDGE, 0);
        assert_near(heap.angle_deg, angles[i], 0.3);
        assert_near(heap.cone_angle_deg, angles[i], 0.3);
        assert_near(heap.height_m, ridge_height(angles[i], crest), size);
        assert_near(heap.runout_m, 0.98 * length, size);
        clv_heap_free(&heap);
    }
}

TEST(what_fell_from_a_ledge_counts_for_nothing) {
    double ledge = 0.25;
    clv_snapshot snapshot = grains_of(30, ledge);
    for (int i = 0; i < 2000; i++) {
        add_grain(&snapshot, (clv_vec3){crest + length + i % 20 * size, i % 7 * size, i % 13 * size});
    }
    clv_heap raised = measure(snapshot, CLV_HEAP_WEDGE, ledge);
    clv_heap plain = measure(grains_of(30, 0), CLV_HEAP_WEDGE, 0);
    assert_near(raised.angle_deg, plain.angle_deg, 0.05);
    assert_near(raised.cone_angle_deg, plain.cone_angle_deg, 1e-9);
    assert_near(raised.com_height_m, plain.com_height_m, 1e-9);
    assert_near(raised.runout_m, plain.runout_m, size / 4);
    clv_heap_free(&raised);
    clv_heap_free(&plain);
}

static clv_heap measure_profile(const clv_vec3 *points, size_t count) {
    clv_snapshot snapshot = {0};
    assert_succeeds(clv_profile_as_grid(points, count, &snapshot.surface, &error));
    return measure(snapshot, CLV_HEAP_WEDGE, 0);
}

TEST(a_profile_with_a_plateau_keeps_its_flank) {
    clv_vec3 points[] = {{crest, 0, 0.1}, {crest + 0.1, 0, 0.1}, {crest + 0.3, 0, 0}};
    clv_heap heap = measure_profile(points, CLV_COUNT_OF(points));
    assert_near(heap.angle_deg, clv_degrees(atan(0.5)), 1e-6);
    assert_near(heap.height_m, 0.1, 1e-12);
    assert_near(heap.runout_m, 0.296, 1e-6);
    /* A square and a triangle of equal area. */
    assert_near(heap.cone_angle_deg, clv_degrees(atan((0.05 + 0.1 / 3) / (0.05 + 0.1 + 0.2 / 3))), 1e-3);
    assert_true(isnan(heap.angle_spread_deg));
    clv_heap_free(&heap);
}

TEST(a_block_behind_its_gate_and_a_bare_floor_have_no_angle) {
    clv_vec3 block[] = {{crest, 0, 0.1}, {crest + 0.2, 0, 0.1}, {crest + 0.2, 0, 0}, {crest + 0.4, 0, 0}};
    clv_heap heap = measure_profile(block, CLV_COUNT_OF(block));
    assert_true(isnan(heap.angle_deg) && isnan(heap.cone_angle_deg));
    assert_near(heap.runout_m, 0.2, 0.001);
    clv_heap_free(&heap);
    heap = measure_profile(block + 2, 2);
    assert_true(isnan(heap.angle_deg) && isnan(heap.height_m));
    clv_heap_free(&heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wedges_and_ridges_of_heights_give_their_closed_forms),
        cmocka_unit_test(wedges_of_grains_give_their_angle),
        cmocka_unit_test(what_fell_from_a_ledge_counts_for_nothing),
        cmocka_unit_test(a_profile_with_a_plateau_keeps_its_flank),
        cmocka_unit_test(a_block_behind_its_gate_and_a_bare_floor_have_no_angle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
