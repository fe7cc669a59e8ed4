/* One pair of true surfaces, moved by hand. */
#include "support/solids.h"
#include "support/surface_rig.h"

#include <stdlib.h>

#include "engines/dem/surface/narrowphase.h"

typedef struct corner_on_face {
    dem_rig rig;
    dem_solid *solid;
    surface_body above, below;
    surface_pair pair;
    near_scratch scratch;
    surface_contact contact;
} corner_on_face;

static void start(corner_on_face *cubes) {
    const clv_material stone = {.density = 2650, .young = 1e8};
    rig_describe(&cubes->rig, stone, 1, 1);
    rig_use_surface(&cubes->rig, box_solid((clv_vec3){1, 1, 1}));
    assert_succeeds(cubes->solid = clv_dem_solids_create(&cubes->rig.world, &error));
    cubes->below = (surface_body){
        .orientation = CLV_NO_TURN, .solid = cubes->solid, .size = 1, .reach = cubes->rig.shape.reach};
    cubes->above = cubes->below;
    cubes->above.orientation = clv_quat_about(clv_normalise((clv_vec3){1, -1, 0}), acos(1 / sqrt(3)));
    cubes->above.position = (clv_vec3){0.1, 0.03, 3};
    surface_start(&cubes->pair, &cubes->above, &cubes->below);
}

/* Puts the corner at this depth, after a step in which the upper cube is said to have gone `stride`. */
static void press(corner_on_face *cubes, double depth, double stride) {
    cubes->above.position.z = CUBE_SIDE * (1 + sqrt(3)) / 2 - depth;
    cubes->above.stride = stride;
    surface_follow(&cubes->pair, &cubes->above, &cubes->below);
    assert_succeeds(surface_narrowphase(&cubes->pair, &cubes->above, &cubes->below, &cubes->scratch,
                                        &cubes->contact, &error));
    assert_int_equal(cubes->contact.count, 1);
    assert_near(cubes->contact.points[0].depth, depth, 1e-6);
}

static void finish(corner_on_face *cubes) {
    near_list_free(&cubes->pair.near);
    near_scratch_free(&cubes->scratch);
    clv_dem_solids_free(&cubes->rig.world, cubes->solid);
    rig_free(&cubes->rig);
}

TEST(only_depth_that_was_pressed_in_carries_load) {
    corner_on_face cubes = {0};
    start(&cubes);
    press(&cubes, 0.002, 0.002);
    assert_near(cubes.contact.overlap, 0.002, 1e-6);
    press(&cubes, 0.03, 0);
    assert_relative(cubes.contact.overlap, 0.002, 0.01);
    press(&cubes, 0.031, 0.001);
    assert_relative(cubes.contact.overlap, 0.003, 0.01);
    press(&cubes, 0.02, 0.011);
    assert_near(cubes.contact.overlap, 0, 1e-12);
    finish(&cubes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_depth_that_was_pressed_in_carries_load)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
