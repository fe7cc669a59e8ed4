/* The planar collapse of a box 1 m long, against the wedge of the same area. */
#include "base/memory.h"
#include "measure/heap.h"
#include "support/column.h"
#include "support/support.h"

enum { BACK = 1, SOUTH, NORTH, GATE };

static const double WIDTH = 0.7;

static bool add_plane(void *engine, uint32_t id, clv_vec3 origin, clv_vec3 axis, clv_error *error) {
    clv_wall plane = {.id = id, .kind = CLV_WALL_PLANE, .origin = origin, .axis = axis};
    return clv_ca_engine.apply(engine, &(clv_action){.kind = CLV_ADD_WALL, .wall = plane}, error);
}

static void *stand_box(double degrees, double height, double period) {
    clv_world world = {.ca.angle_deg = degrees, .periodic_cell.length.y = period, .threads = 1};
    clv_action box = {.kind = CLV_ADD_BULK, .bulk = {.length = 1, .width = WIDTH, .height = height}};
    void *engine = NULL;
    assert_succeeds((engine = clv_ca_engine.create(&world, &error)) &&
                    add_plane(engine, BACK, (clv_vec3){0, 0, 0}, (clv_vec3){1, 0, 0}, &error) &&
                    clv_ca_engine.apply(engine, &box, &error));
    return engine;
}

static void assert_slumps_to_wedge(void *engine, double degrees, double height) {
    double slope = tan(clv_radians(degrees)), flank = height / slope;
    double foot = flank > 2 ? sqrt(2 * flank) : 1 + flank / 2, peak = fmin(height, foot * slope);
    assert_succeeds(clv_ca_engine.advance(engine, 1000000, &error));
    assert_true(clv_ca_engine.gauges(engine).stable);
    clv_snapshot snapshot = view_column(engine);
    assert_relative(volume_under(&snapshot.surface), height * WIDTH, 1e-10);
    clv_heap heap;
    assert_succeeds(
        clv_measure_heap_in(&snapshot, &(clv_heap_setting){.form = CLV_HEAP_WEDGE}, &heap, &error));
    assert_near(heap.angle_deg, degrees, 0.1);
    assert_relative(heap.runout_m, foot - 0.02 * peak / slope, 0.005);
    assert_relative(heap.height_m, peak, 0.01);
    clv_heap_free(&heap);
    clv_snapshot_free(&snapshot);
    clv_ca_engine.destroy(engine);
}

TEST(between_periodic_sides_a_box_ends_as_the_wedge_of_its_area) {
    const double cases[][2] = {{30, 0.1}, {30, 0.5}, {30, 3}, {10, 5}, {60, 1}};
    for (size_t i = 0; i < CLV_COUNT_OF(cases); i++) {
        assert_slumps_to_wedge(stand_box(cases[i][0], cases[i][1], WIDTH), cases[i][0], cases[i][1]);
    }
}

TEST(a_gate_holds_it_and_the_walls_must_fit) {
    void *engine = stand_box(30, 2, 0);
    assert_refuses(clv_ca_engine.advance(engine, 1, &error), "side walls");
    assert_refuses(add_plane(engine, GATE, (clv_vec3){2, 0, 0}, (clv_vec3){-1, 0, 0}, &error),
                   "end at its gate");
    assert_succeeds(add_plane(engine, GATE, (clv_vec3){1, 0, 0}, (clv_vec3){-1, 0, 0}, &error) &&
                    add_plane(engine, SOUTH, (clv_vec3){0, -WIDTH / 2, 0}, (clv_vec3){0, 1, 0}, &error) &&
                    add_plane(engine, NORTH, (clv_vec3){0, WIDTH / 2, 0}, (clv_vec3){0, -1, 0}, &error));
    assert_true(clv_ca_engine.gauges(engine).stable);
    clv_action remove = {.kind = CLV_REMOVE_WALL, .wall_change.id = BACK};
    assert_refuses(clv_ca_engine.apply(engine, &remove, &error), "tube or gate");
    remove.wall_change.id = GATE;
    assert_succeeds(clv_ca_engine.apply(engine, &remove, &error));
    assert_slumps_to_wedge(engine, 30, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(between_periodic_sides_a_box_ends_as_the_wedge_of_its_area),
        cmocka_unit_test(a_gate_holds_it_and_the_walls_must_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
