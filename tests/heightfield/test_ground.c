/* Ground and its tools, on 40 by 40 cells of 1 m with a level bed at 100 m. */
#include "support/support.h"

#include "base/memory.h"
#include "engines/heightfield/ground/terrain_state.h"
#include "support/column.h"

enum { SIDE = 40, CELLS = SIDE * SIDE };

static const clv_ca_options rules[] = {
    {.angle_deg = 30},
    {.angle_deg = 30, .rule = CLV_RULE_PAPER, .transfer = 0.1},
    {.angle_deg = 30, .rule = CLV_RULE_BCRE, .speed = 2, .exchange = 2, .layer = 0.05, .dt = 0.1}};

static double bed[CELLS], loose[CELLS], angles[CELLS];

static clv_landscape field(double thickness, clv_border border) {
    for (size_t i = 0; i < CELLS; i++) {
        bed[i] = 100;
        loose[i] = thickness;
    }
    return (clv_landscape){SIDE, SIDE, 0, 0, 1, bed, loose, .borders = {border, border, border, border}};
}

static clv_terrain_state terrain_of(size_t rule, clv_landscape landscape) {
    clv_terrain_state terrain = {.options = rules[rule]};
    assert_succeeds(clv_terrain_state_lay(&terrain, &landscape, &error));
    return terrain;
}

static void settle(clv_terrain_state *terrain, clv_earthwork work) {
    assert_succeeds(clv_terrain_state_work(terrain, &work, &error));
    for (int steps = 0; !clv_terrain_state_at_rest(terrain); steps++) {
        assert_true(steps < 1000000);
        assert_succeeds(clv_terrain_state_step(terrain, &error));
    }
}

static double depth_at(const clv_terrain_state *terrain, int column, int row) {
    int32_t cell = row * SIDE + column;
    return (double)(clv_ground_surface(&terrain->ground, cell) - terrain->ground.bed[cell]) / CLV_QUANTA;
}

static double volume(const clv_terrain_state *terrain, clv_volume which) {
    double volumes[CLV_VOLUME_COUNT];
    clv_terrain_state_volumes(terrain, volumes);
    return volumes[which];
}

static clv_earthwork pour_at(const clv_vec3 *place, double amount) {
    return (clv_earthwork){CLV_TOOL_POUR, place, 1, .volume = amount};
}

TEST(a_pour_makes_the_cone_of_its_volume) {
    double slope = tan(M_PI / 6), radius = 15;
    clv_terrain_state terrain = terrain_of(0, field(0, CLV_BORDER_CLOSED));
    settle(&terrain, pour_at(&(clv_vec3){20.5, 20.5, 0}, M_PI / 3 * slope * pow(radius, 3)));
    assert_near(depth_at(&terrain, 30, 20), slope * (radius - 10), 0.1);
    assert_near(depth_at(&terrain, 14, 12), slope * (radius - 10), 0.1);
    clv_terrain_state_free(&terrain);
}

TEST(each_cell_keeps_its_own_angle) {
    clv_landscape strip = field(0, CLV_BORDER_CLOSED);
    strip.rows = 1;
    strip.angles_deg = angles;
    for (size_t i = 0; i < SIDE; i++) {
        angles[i] = i < 20 ? 45 : NAN;
    }
    clv_terrain_state terrain = terrain_of(0, strip);
    settle(&terrain, pour_at(&(clv_vec3){20, 0.5, 0}, 80));
    assert_relative(depth_at(&terrain, 17, 0) - depth_at(&terrain, 16, 0), 1, 0.002);
    assert_relative(depth_at(&terrain, 25, 0) - depth_at(&terrain, 26, 0), tan(M_PI / 6), 0.002);
    clv_terrain_state_free(&terrain);
}

TEST(periodic_edges_have_no_place_under_any_rule) {
    for (size_t rule = 0; rule < CLV_COUNT_OF(rules); rule++) {
        clv_terrain_state middle = terrain_of(rule, field(0, CLV_BORDER_PERIODIC));
        clv_terrain_state corner = terrain_of(rule, field(0, CLV_BORDER_PERIODIC));
        settle(&middle, pour_at(&(clv_vec3){20.5, 20.5, 0}, 200));
        settle(&corner, pour_at(&(clv_vec3){0.5, 0.5, 0}, 200));
        assert_true(depth_at(&corner, 37, 38) > 0);
        for (int i = 0; i < CELLS; i++) {
            assert_true(depth_at(&corner, i % SIDE, i / SIDE) ==
                        depth_at(&middle, (i + 20) % SIDE, (i / SIDE + 20) % SIDE));
        }
        clv_terrain_state_free(&middle);
        clv_terrain_state_free(&corner);
    }
}

TEST(an_open_edge_or_gap_leaves_a_wedge) {
    for (int by_gap = 0; by_gap < 2; by_gap++) {
        clv_landscape strip = field(3, CLV_BORDER_CLOSED);
        strip.rows = 1;
        strip.borders[CLV_WEST] = by_gap ? CLV_BORDER_CLOSED : CLV_BORDER_OPEN;
        strip.open_gaps = by_gap;
        bed[0] = by_gap ? NAN : bed[0];
        clv_terrain_state terrain = terrain_of(0, strip);
        settle(&terrain, (clv_earthwork){.tool = CLV_TOOL_LIFT});
        assert_relative(volume(&terrain, CLV_VOLUME_SPILLED), 5 * 3 - 15 * tan(M_PI / 6), 0.003);
        clv_terrain_state_free(&terrain);
    }
}

TEST(a_bucket_takes_its_trench_down_to_the_bed_and_up_to_its_capacity) {
    const clv_vec3 path[] = {{10, 20, 0}, {22, 20, 0}};
    const double cases[][3] = {{-1.5, INFINITY, 12 * 4 * 1.5}, {-9, INFINITY, 12 * 4 * 2}, {-1.5, 20, 20}};
    for (size_t i = 0; i < CLV_COUNT_OF(cases); i++) {
        clv_terrain_state terrain = terrain_of(0, field(2, CLV_BORDER_CLOSED));
        settle(&terrain, (clv_earthwork){.tool = CLV_TOOL_LIFT});
        const clv_earthwork dig = {CLV_TOOL_DIG, path, 2, 4, cases[i][1], cases[i][0], .from_surface = true};
        assert_succeeds(clv_terrain_state_work(&terrain, &dig, &error));
        assert_in_range(terrain.ground.awake.count, 1, 14 * 6);
        assert_relative(volume(&terrain, CLV_VOLUME_BUCKET), cases[i][2], 1e-8);
        settle(&terrain, (clv_earthwork){CLV_TOOL_DUMP, &(clv_vec3){32, 8, 0}, 1, .volume = INFINITY});
        assert_relative(volume(&terrain, CLV_VOLUME_CUT), cases[i][2], 1e-8);
        assert_relative(volume(&terrain, CLV_VOLUME_FILL), cases[i][2], 1e-8);
        clv_terrain_state_free(&terrain);
    }
}

TEST(a_blade_leaves_its_lane_clear_at_any_angle) {
    const clv_vec3 paths[][2] = {
        {{5, 20, 0}, {25, 20, 0}}, {{8, 8, 0}, {24, 24, 0}}, {{30, 25, 0}, {10, 17, 0}}};
    for (size_t i = 0; i < CLV_COUNT_OF(paths); i++) {
        clv_terrain_state terrain = terrain_of(0, field(0.5, CLV_BORDER_CLOSED));
        settle(&terrain,
               (clv_earthwork){CLV_TOOL_PUSH, paths[i], 2, 10, .level = 100.25, .pace = CLV_SLOWLY});
        clv_vec3 behind = clv_add_scaled(paths[i][1], clv_sub(paths[i][0], paths[i][1]), 0.12);
        clv_vec3 ahead = clv_add_scaled(paths[i][1], clv_sub(paths[i][0], paths[i][1]), -0.03);
        assert_near(depth_at(&terrain, (int)behind.x, (int)behind.y), 0.25, 1e-9);
        /* The load is the wedge of all that was cut, less what has spilled round the blade's ends. */
        double wedge = sqrt(2 * tan(M_PI / 6) * 0.25 * clv_distance(paths[i][0], paths[i][1]));
        double load = depth_at(&terrain, (int)ahead.x, (int)ahead.y) - 0.5;
        assert_true(load > wedge / 2 && load < wedge);
        assert_relative(volume(&terrain, CLV_VOLUME_CUT), 10 * 0.25 * clv_distance(paths[i][0], paths[i][1]),
                        0.1);
        assert_true(volume(&terrain, CLV_VOLUME_LOOSE) == 0.5 * CELLS);
        clv_terrain_state_free(&terrain);
    }
}

/* One sweep passes a tenth of the drop to each of its two neighbours, which leaves no slope over the
 * threshold. */
TEST(an_avalanche_is_counted) {
    clv_landscape strip = field(0, CLV_BORDER_CLOSED);
    strip.rows = 1;
    clv_terrain_state terrain = terrain_of(1, strip);
    settle(&terrain, (clv_earthwork){CLV_TOOL_DROP, &(clv_vec3){20.5, 0.5, 0}, 1, .volume = 0.2, .drops = 2,
                                     .unrecorded = 1});
    assert_int_equal(terrain.avalanche_count, 2);
    assert_true(terrain.avalanches[0].duration == 0 && terrain.avalanches[0].area == 0);
    assert_true(terrain.avalanches[1].duration == 1 && terrain.avalanches[1].area == 3);
    assert_relative(terrain.avalanches[1].mass, 2 * 0.1 * 0.6, 1e-6);
    clv_terrain_state_free(&terrain);
}

static void assert_same(const void *whole, const void *broken) {
    clv_ground_view a, b;
    assert_succeeds(clv_ca_view_ground(whole, &a, &error) && clv_ca_view_ground(broken, &b, &error));
    assert_memory_equal(a.change.heights, b.change.heights, CELLS * sizeof(double));
    assert_true(a.avalanche_count == b.avalanche_count && a.flow_count == b.flow_count);
    assert_memory_equal(a.avalanches, b.avalanches, a.avalanche_count * sizeof *a.avalanches);
    clv_engine_gauges first = clv_ca_engine.gauges(whole), second = clv_ca_engine.gauges(broken);
    assert_memory_equal(first.own, second.own, sizeof first.own);
    assert_true(first.stable == second.stable && first.working == second.working);
    clv_ground_view_free(&a);
    clv_ground_view_free(&b);
}

TEST(every_rule_resumes_in_the_middle_of_any_work) {
    const clv_vec3 path[] = {{3, 3, 0}, {9, 6, 0}, {9, 11, 0}};
    const clv_earthwork jobs[] = {
        {CLV_TOOL_POUR, path, 3, .volume = 60, .pace = CLV_OVER_STEPS, .steps = 30},
        {CLV_TOOL_DIG, path, 1, 3, .volume = 4, .pace = CLV_OVER_STEPS, .steps = 20},
        {CLV_TOOL_PUSH, path, 3, 3, .pace = CLV_SLOWLY},
        {CLV_TOOL_DROP, .volume = 1, .drops = 8}};
    for (size_t rule = 0; rule < CLV_COUNT_OF(rules); rule++) {
        const clv_world world = {.ca = rules[rule], .seed = 5, .threads = 1};
        const clv_landscape ground = field(0.2, CLV_BORDER_OPEN);
        const clv_action lay = {CLV_ADD_GROUND, .landscape = &ground};
        void *whole = engine_after(&world, &lay, 1), *broken = engine_after(&world, &lay, 1);
        for (size_t i = 0; i < CLV_COUNT_OF(jobs); i++) {
            const clv_action work = {CLV_WORK_GROUND, .work = jobs[i]};
            assert_succeeds(clv_ca_engine.apply(whole, &work, &error) &&
                            clv_ca_engine.apply(broken, &work, &error));
            assert_refuses(clv_ca_engine.apply(whole, &work, &error), "under way");
            for (size_t steps = 3; clv_ca_engine.gauges(whole).working; steps += steps / 3) {
                broken = saved_and_loaded(broken, &world);
                assert_succeeds(clv_ca_engine.advance(whole, steps, &error) &&
                                clv_ca_engine.advance(broken, steps, &error));
                assert_same(whole, broken);
            }
        }
        clv_ca_engine.destroy(whole);
        clv_ca_engine.destroy(broken);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pour_makes_the_cone_of_its_volume),
        cmocka_unit_test(each_cell_keeps_its_own_angle),
        cmocka_unit_test(periodic_edges_have_no_place_under_any_rule),
        cmocka_unit_test(an_open_edge_or_gap_leaves_a_wedge),
        cmocka_unit_test(a_bucket_takes_its_trench_down_to_the_bed_and_up_to_its_capacity),
        cmocka_unit_test(a_blade_leaves_its_lane_clear_at_any_angle),
        cmocka_unit_test(an_avalanche_is_counted),
        cmocka_unit_test(every_rule_resumes_in_the_middle_of_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
