#include "support/support.h"

#include "base/memory.h"
#include "engines/heightfield/slump.h"
#include "support/column.h"
#include "support/plain_sweep.h"

static const clv_ca_options small = {.angle_deg = 30, .cells = 41};

static uint64_t hash_of(const void *engine) {
    clv_snapshot snapshot = view_column(engine);
    uint64_t hash = clv_snapshot_hash(&snapshot);
    clv_snapshot_free(&snapshot);
    return hash;
}

static clv_slump slump_of(int cells, double height, int threads) {
    clv_slump slump;
    assert_succeeds(clv_slump_create(
        1, height, &(clv_ca_options){.angle_deg = 30, .cells = cells, .coarse_to_fine = false}, threads,
        &slump, &error));
    return slump;
}

/* A dent off the axis takes the symmetry away. */
static clv_slump dented_slump(int cells, double height, int32_t dent) {
    clv_slump slump = slump_of(cells, height, 1);
    *clv_tiled_field_cell(&slump.field, cells / 2 - 3, cells / 2 + 1) -= dent;
    clv_tiled_field_wake(&slump.field);
    assert_int_equal(slump.field.folded, dent == 0);
    return slump;
}

static void match_plain_sweep(int cells, double height, int32_t dent) {
    clv_slump plain = dented_slump(cells, height, dent);
    clv_slump tiled = dented_slump(cells, height, dent);
    int64_t total = clv_tiled_field_total(&tiled.field);
    size_t sweeps = 0;
    assert_succeeds(relax_plainly(&plain.field, &sweeps, &error));
    assert_true(sweeps > 10);
    for (size_t i = 0; i < sweeps; i++) {
        assert_false(clv_slump_at_rest(&tiled));
        assert_succeeds(clv_slump_step(&tiled, &error));
    }
    assert_true(clv_slump_at_rest(&tiled));
    assert_int_equal(hash_of_heights(&tiled.field), hash_of_heights(&plain.field));
    assert_int_equal(clv_tiled_field_total(&tiled.field), total);
    clv_tiled_field_free(&plain.field);
    clv_tiled_field_free(&tiled.field);
}

TEST(every_kernel_has_the_bits_of_the_plain_sweep) {
    for (int portable = 0; portable < 2; portable++) {
        setenv("COLLUVIA_PORTABLE", portable ? "1" : "0", 1);
        match_plain_sweep(53, 4, 0);
        match_plain_sweep(64, 1, 0);
        match_plain_sweep(150, 0.05, 0);
        match_plain_sweep(53, 4, 1000);
        for (int cells = 16; cells < 48; cells++) {
            match_plain_sweep(cells, 1, 0);
        }
    }
    unsetenv("COLLUVIA_PORTABLE");
}

TEST(threads_change_no_bit) {
    uint64_t hashes[3];
    for (int threads = 1; threads <= 3; threads++) {
        clv_slump slump = slump_of(640, 0.1, threads);
        for (int i = 0; i < 200; i++) {
            assert_succeeds(clv_slump_step(&slump, &error));
        }
        assert_in_range(slump.field.awake_count, 128, 400);
        clv_tiled_field_unfold(&slump.field);
        hashes[threads - 1] = hash_of_heights(&slump.field);
        assert_int_equal(hashes[threads - 1], hashes[0]);
        clv_tiled_field_free(&slump.field);
    }
}

TEST(a_tube_holds_the_exact_volume_until_it_moves) {
    void *engine = stand_column(small, 1.7);
    clv_snapshot snapshot = view_column(engine);
    assert_relative(volume_under(&snapshot.surface), M_PI * 1.7, 1e-13);
    assert_relative(snapshot.surface.heights[20 * 41 + 20], 1.7, 1e-9);
    clv_action lift = {.kind = CLV_MOVE_WALL, .wall_change.id = TUBE_ID};
    assert_succeeds(clv_ca_engine.apply(engine, &lift, &error));
    assert_succeeds(clv_ca_engine.advance(engine, 10, &error));
    assert_int_equal(hash_of(engine), clv_snapshot_hash(&snapshot));
    assert_true(clv_ca_engine.gauges(engine).stable);
    assert_true(isnan(clv_ca_engine.time_step(engine)) && isnan(clv_ca_engine.gauges(engine).contacts));
    clv_snapshot_free(&snapshot);

    lift.wall_change.motion.velocity.z = 0.1;
    assert_succeeds(clv_ca_engine.apply(engine, &lift, &error));
    while (!clv_ca_engine.gauges(engine).stable) {
        assert_succeeds(clv_ca_engine.advance(engine, 7, &error));
    }
    snapshot = slumped_column(small, 1.7);
    assert_int_equal(hash_of(engine), clv_snapshot_hash(&snapshot));
    clv_snapshot_free(&snapshot);
    clv_ca_engine.destroy(engine);
}

TEST(the_coarsest_grid_keeps_its_mass_in) {
    const double heights[] = {1e-6, 0.01, 0.3, 1, 30, 3000};
    for (size_t i = 0; i < CLV_COUNT_OF(heights); i++) {
        clv_snapshot snapshot = slumped_column((clv_ca_options){.angle_deg = 30, .cells = 16}, heights[i]);
        assert_relative(volume_under(&snapshot.surface), M_PI * heights[i], 1e-13);
        clv_snapshot_free(&snapshot);
    }
}

TEST(check_refuses_what_cannot_rest_and_labels_what_is_approximate) {
    clv_notes notes = {0};
    const double angles[] = {0, -5, 90, NAN};
    for (size_t i = 0; i < CLV_COUNT_OF(angles); i++) {
        assert_refuses(clv_ca_engine.check(&(clv_world){.ca.angle_deg = angles[i]}, &notes, &error),
                       "ca.angle");
    }
    assert_refuses(clv_ca_engine.check(&(clv_world){.ca = {.angle_deg = 30, .cells = 4}}, &notes, &error),
                   "ca.cells");
    assert_refuses(clv_ca_engine.check(&(clv_world){.ca = small, .gravity.x = 1}, &notes, &error), "gravity");
    const clv_ca_options coarse = {.angle_deg = 30, .cells = 2048, .coarse_to_fine = true};
    assert_succeeds(clv_ca_engine.check(&(clv_world){.ca = coarse}, &notes, &error));
    assert_int_equal(notes.count, 2);
    assert_contains(notes.items[0], "angle is an input");
    assert_contains(notes.items[1], "approximate");
    clv_notes_free(&notes);
    clv_slump slump;
    assert_refuses(
        clv_slump_create(1, 10, &(clv_ca_options){.angle_deg = 1e-4, .cells = 256, .coarse_to_fine = false},
                         1, &slump, &error),
        "too tall");
}

TEST(the_plane_under_a_rough_floor_is_accepted) {
    void *engine = stand_column(small, 1);
    clv_wall plane = {.kind = CLV_WALL_PLANE, .origin.z = -0.01, .axis.z = 1};
    assert_succeeds(clv_ca_engine.apply(engine, &(clv_action){CLV_ADD_WALL, .wall = plane}, &error));
    clv_ca_engine.destroy(engine);
}

TEST(actions_that_it_cannot_honour_are_refused) {
    void *engine = stand_column(small, 1);
    const struct {
        clv_action action;
        const char *cause;
    } cases[] = {
        {{.kind = CLV_ADD_GRAINS}, "not grains"},
        {{.kind = CLV_ADD_BULK, .bulk = {.radius = 1, .height = 1}}, "one column"},
        {{.kind = CLV_ADD_WALL, .wall = {.kind = CLV_WALL_PLANE, .axis = {0.6, 0, 0.8}}}, "level floor"},
        {{.kind = CLV_ADD_WALL, .wall = {.kind = CLV_WALL_PLANE, .axis = {1, 0, 0}}}, "no back wall"},
        {{.kind = CLV_ADD_WALL, .wall.kind = CLV_WALL_MESH}, "mesh"},
        {{.kind = CLV_SET_GRAVITY}, "gravity"},
        {{.kind = CLV_ADD_WALL, .wall = {.kind = CLV_WALL_TUBE, .axis = {0, 0, 1}}}, "one tube"},
        {{.kind = CLV_REMOVE_WALL, .wall_change.id = 0}, "only its tube"},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(cases); i++) {
        assert_refuses(clv_ca_engine.apply(engine, &cases[i].action, &error), cases[i].cause);
    }
    clv_ca_engine.destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_has_the_bits_of_the_plain_sweep),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_tube_holds_the_exact_volume_until_it_moves),
        cmocka_unit_test(the_coarsest_grid_keeps_its_mass_in),
        cmocka_unit_test(check_refuses_what_cannot_rest_and_labels_what_is_approximate),
        cmocka_unit_test(the_plane_under_a_rough_floor_is_accepted),
        cmocka_unit_test(actions_that_it_cannot_honour_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
