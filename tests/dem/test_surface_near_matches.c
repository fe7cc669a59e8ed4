/* A list of near matches, against probing every match after the grain has moved. */
#include "support/near_matches.h"
#include "support/solids.h"
#include "support/surface_rig.h"

#include "base/machine.h"
#include "base/memory.h"
#include "base/random.h"
#include "engines/dem/surface/list_matches.h"
#include "engines/dem/surface/pair.h"
#include "shape/apparatus/surfaces.h"

typedef struct search {
    dem_rig rig;
    dem_solid *solid;
    surface_pair_frame pair_frame;
    near_list list;
    near_scratch scratch;
    clv_random random;
    size_t touching, missed;
} search;

/* The slope and the lever are those of narrowphase.h. */
static void start(search *test, clv_mesh mesh, double size) {
    *test = (search){.random = clv_random_stream(1, "listing", 0)};
    rig_describe(&test->rig, rig_soft_sand, size, 1);
    rig_use_surface(&test->rig, mesh);
    assert_succeeds(test->solid = clv_dem_solids_create(&test->rig.world, &error));
    double reach = least_swing * test->rig.shape.reach, slope = 1.5 / 0.7;
    test->pair_frame = (surface_pair_frame){.a = test->solid,
                                            .b = test->solid,
                                            .size_a = size,
                                            .size_b = size,
                                            .size = size,
                                            .slope_per_depth = slope / size,
                                            .lever = reach * size / (1 + slope * reach)};
}

static void finish(search *test) {
    near_list_free(&test->list);
    near_scratch_free(&test->scratch);
    clv_dem_solids_free(&test->rig.world, test->solid);
    rig_free(&test->rig);
    assert_true(test->touching > 50);
    assert_int_equal(test->missed, 0);
}

static void make_list(search *test) {
#ifdef CLV_HAVE_AVX2
    if (clv_use_avx2()) {
        assert_succeeds(list_matches_avx2(&test->pair_frame, 0, &test->list, &test->scratch, &error));
        return;
    }
#endif
    assert_succeeds(list_matches(&test->pair_frame, 0, &test->list, &test->scratch, &error));
}

static bool is_listed(const near_list *list, surface_match match) {
    for (size_t i = 0; i < list->count; i++) {
        if (memcmp(&list->matches[i], &match, sizeof match) == 0) {
            return true;
        }
    }
    return false;
}

static void try_match(search *test, const surface_pair_frame *moved, surface_match match) {
    surface_point point;
    surface_probe(moved, match, &point);
    if (point.depth > 0 && point.depth <= moved->depth_max &&
        surface_probe(&test->pair_frame, match, &point) < 0.999 * test->list.expiry) {
        test->touching++;
        test->missed += !is_listed(&test->list, match);
    }
}

static void try_every_match(search *test, const surface_pair_frame *moved) {
    const dem_solid *solids[] = {moved->a, moved->b};
    for (int of_b = 0; of_b < 2; of_b++) {
        const dem_solid *own = solids[of_b], *other = solids[!of_b];
        for (uint32_t i = 0; i < own->corner_count; i++) {
            for (uint32_t k = 0; own->corners[i].tip && k < other->facet_count; k++) {
                try_match(test, moved,
                          of_b ? (surface_match){FACET_ON_CORNER, k, i}
                               : (surface_match){CORNER_ON_FACET, i, k});
            }
        }
    }
    for (uint32_t i = 0; i < moved->a->ridge_count; i++) {
        for (uint32_t k = 0; k < moved->b->ridge_count; k++) {
            try_match(test, moved, (surface_match){RIDGE_ON_RIDGE, i, k});
        }
    }
}

/* Sets a down with its outermost corner about a point of b, lists, and moves it by less than the skin. */
static void try_pose(search *test, clv_vec3 point, clv_vec3 up) {
    surface_pair_frame *pair_frame = &test->pair_frame;
    double skin = skin_share * pair_frame->size;
    pair_frame->turn = clv_mat3_of(clv_random_turn(&test->random));
    clv_vec3 corner = outermost(pair_frame->a, direction_into_a(pair_frame, clv_scale(up, -1)));
    point = clv_add_scaled(point, clv_random_direction(&test->random),
                           clv_random_between(&test->random, 0, 2 * skin));
    pair_frame->centre = clv_add_scaled(point, direction_from_a(pair_frame, corner), -pair_frame->size_a);
    pair_frame->depth_max = clv_random_between(&test->random, 0, skin / 2);
    test->list.direction = up;
    make_list(test);

    double travel = clv_random_between(&test->random, 0, fmin(skin, test->list.expiry));
    surface_pair_frame moved = *pair_frame;
    moved.centre = clv_add_scaled(moved.centre, clv_random_direction(&test->random), travel);
    moved.depth_max += travel;
    try_every_match(test, &moved);
}

static void try_grains(clv_mesh mesh, double size_ratio, int poses) {
    search test;
    start(&test, mesh, 0.03);
    test.pair_frame.size_b *= size_ratio;
    for (int i = 0; i < poses; i++) {
        clv_vec3 up = clv_random_direction(&test.random);
        try_pose(&test, clv_scale(outermost(test.solid, up), test.pair_frame.size_b), up);
    }
    finish(&test);
}

TEST(cubes_list_every_match_that_comes_to_touch) {
    try_grains(box_solid((clv_vec3){1, 1, 1}), 1, 5000);
    try_grains(box_solid((clv_vec3){1, 1, 1}), 100, 5000);
}

TEST(so_do_grains_with_hollows_and_short_edges) {
    try_grains(ell_solid(), 1, 2000);
    try_grains(lumpy_solid(), 1, 200);
}

/* At the corners of an open box, the largest of which is a million grains wide. */
TEST(so_do_mesh_walls_of_any_size) {
    static const double halves[] = {0.01, 1, 500};
    for (size_t i = 0; i < CLV_COUNT_OF(halves); i++) {
        const clv_vec3 high = {halves[i], halves[i], halves[i]};
        clv_mesh box;
        dem_mesh_wall *mesh_wall;
        assert_succeeds(clv_surface_box(clv_scale(high, -1), high, 1, &box, &error));
        clv_surface_place(&box, clv_quat_about(clv_normalise((clv_vec3){1, 2, 3}), 1), (clv_vec3){0});
        assert_succeeds(mesh_wall = clv_dem_mesh_wall_create(&box, &error));
        search test;
        start(&test, box_solid((clv_vec3){1, 1, 1}), 0.001);
        test.pair_frame.mesh_wall = mesh_wall;
        test.pair_frame.b = &mesh_wall->solid;
        test.pair_frame.size_b = 1;
        for (size_t k = 0; k < 3000; k++) {
            clv_vec3 corner = box.vertices[k % box.vertex_count];
            clv_vec3 up = clv_add_scaled(clv_normalise(corner), clv_random_direction(&test.random), 0.9);
            try_pose(&test, corner, clv_normalise(up));
        }
        clv_dem_mesh_wall_free(mesh_wall);
        clv_mesh_free(&box);
        finish(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cubes_list_every_match_that_comes_to_touch),
                                       cmocka_unit_test(so_do_grains_with_hollows_and_short_edges),
                                       cmocka_unit_test(so_do_mesh_walls_of_any_size)};
    return run_on_both_kernels(tests);
}
