/* One grain rolls, slides and hops over another. What its pair remembers must give the contact that a new
 * list of matches gives. */
#include "support/solids.h"
#include "support/surface_rig.h"

#include "base/random.h"
#include "engines/dem/surface/held_points.h"
#include "engines/dem/surface/narrowphase.h"

typedef struct walk {
    dem_rig rig;
    dem_solid *solid;
    surface_body a, b;
    surface_pair pair;
    near_scratch scratch;
    clv_random random;
    clv_vec3 slip, spin; /* in a step */
    clv_vec3 at, normal; /* of the last contact */
    size_t touching, sole, held;
} walk;

static void start(walk *test, clv_mesh mesh, double size_of_b) {
    *test = (walk){.random = clv_random_stream(1, "walk", 0), .normal = {0, 0, 1}};
    rig_describe(&test->rig, rig_soft_sand, 1, 1);
    rig_use_surface(&test->rig, mesh);
    assert_succeeds(test->solid = clv_dem_solids_create(&test->rig.world, &error));
    test->a = test->b = (surface_body){
        .orientation = CLV_NO_TURN, .solid = test->solid, .size = 1, .reach = test->rig.shape.reach};
    test->b.size = size_of_b;
    test->b.reach *= size_of_b;
    test->a.orientation = clv_random_turn(&test->random);
    test->a.position.z = 1.001 * (test->a.reach + test->b.reach);
    surface_start(&test->pair, &test->a, &test->b);
}

static void finish(walk *test) {
    near_list_free(&test->pair.near);
    near_scratch_free(&test->scratch);
    clv_dem_solids_free(&test->rig.world, test->solid);
    rig_free(&test->rig);
}

static void move(walk *test, clv_vec3 shift, clv_vec3 spin) {
    const clv_quat turn = clv_quat_about(clv_normalise(spin), clv_length(spin));
    clv_vec3 before = test->a.position;
    test->a.position = clv_add(clv_add(test->at, shift), clv_rotate(turn, clv_sub(before, test->at)));
    test->a.orientation = clv_quat_normalise(clv_quat_multiply(turn, test->a.orientation));
    test->a.stride = clv_distance(before, test->a.position) + test->a.reach * clv_length(spin);
}

/* With the same bound on the depth, which decides what counts as pressed in. */
static void find_anew(walk *test, surface_contact *contact) {
    surface_pair pair = test->pair;
    pair.near = (near_list){.direction = test->normal};
    pair.has_sole = false;
    assert_succeeds(surface_narrowphase(&pair, &test->a, &test->b, &test->scratch, contact, &error));
    near_list_free(&pair.near);
}

static void assert_held(walk *test, const surface_contact *expected) {
    placed_point points[WIDE];
    for (int k = 0; k < WIDE; k++) {
        points[k] = (placed_point){.of = {&test->pair, &test->a, &test->b, NULL}, .held = test->pair.held};
    }
    place_held_pack(points);
    if (accept_held(points)) {
        test->held++;
        assert_int_equal(expected->count, 1);
        assert_near(points->depth, expected->overlap, 1e-12);
        assert_near(clv_distance(points->normal, expected->points->normal), 0, 1e-9);
        assert_near(clv_distance(clv_add(points->arm, test->pair.centre), expected->points->at), 0, 1e-9);
    } else {
        test->pair.held_until = 0;
    }
}

/* Returns the depth. */
static double compare(walk *test) {
    surface_pair *pair = &test->pair;
    bool may_touch = surface_follow(pair, &test->a, &test->b) <= 0;
    surface_contact expected;
    surface_contact found = {0};
    find_anew(test, &expected);
    if (pair->has_sole && pair->travel < pair->held_until) {
        assert_held(test, &expected);
    }
    if (may_touch && !(pair->has_sole && pair->travel < pair->held_until)) {
        assert_succeeds(surface_narrowphase(pair, &test->a, &test->b, &test->scratch, &found, &error));
        assert_int_equal(found.count, expected.count);
        if (found.count > 0) {
            assert_near(found.overlap, expected.overlap, 1e-12);
            hold_contact(&(surface_visit){pair, &test->a, &test->b, NULL}, &found);
        }
    }
    assert_true(may_touch || expected.count == 0);
    if (expected.count == 0) {
        test->normal = clv_normalise(test->a.position);
        return 0;
    }
    test->touching++;
    test->sole += pair->has_sole;
    test->at = expected.points->at;
    test->normal = expected.points->normal;
    return pair->deepest;
}

static void take_walk(walk *test, int steps) {
    double depth = 0;
    for (int step = 0; step < steps; step++) {
        if (test->touching > 0 && step % 300 == 0) {
            test->slip = clv_scale(clv_random_direction(&test->random), step % 600 ? 5e-4 : 0);
            test->spin = clv_scale(clv_random_direction(&test->random), 1e-3);
        }
        double wanted = 0.003 + 0.004 * sin(step / 20.0);
        double rise = depth > 0 ? fmax(-5e-4, fmin(depth - wanted, 5e-4)) : -1e-3;
        clv_vec3 shift = clv_add_scaled(test->slip, test->normal, rise - clv_dot(test->slip, test->normal));
        move(test, shift, test->spin);
        depth = compare(test);
    }
}

TEST(convex_grains_mostly_touch_in_a_sole_match_that_is_held_exactly) {
    for (int variant = 0; variant < 8; variant++) {
        static const size_t vertices[] = {4, 20, 128};
        walk test;
        start(&test, variant % 4 == 3 ? box_solid((clv_vec3){1, 2, 0.5}) : ball_solid(vertices[variant % 4]),
              variant < 4 ? 1 : 3);
        take_walk(&test, 12000);
        assert_true(test.touching > 4000 && test.sole > test.touching / 4 && test.held > test.sole / 2);
        finish(&test);
    }
}

TEST(grains_with_hollows_have_none) {
    for (int variant = 0; variant < 2; variant++) {
        walk test;
        start(&test, variant ? lumpy_solid() : ell_solid(), 1);
        assert_true(isinf(test.solid->sharpness));
        finish(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_grains_mostly_touch_in_a_sole_match_that_is_held_exactly),
        cmocka_unit_test(grains_with_hollows_have_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
