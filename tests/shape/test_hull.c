#include "base/random.h"
#include "shape/distance.h"
#include "shape/fit/hull_volume.h"
#include "shape/hull.h"
#include "shape/mass.h"
#include "support/solids.h"
#include "support/support.h"

TEST(the_hull_of_a_lattice_is_its_box) {
    clv_vec3 points[125];
    size_t count = 0;
    for (int x = 0; x < 5; x++) {
        for (int y = 0; y < 5; y++) {
            for (int z = 0; z < 5; z++) {
                points[count++] = (clv_vec3){x, 2 * y, 3 * z};
            }
        }
    }
    clv_mesh hull;
    assert_succeeds(clv_convex_hull(points, count, &hull, &error));
    assert_closed_outwards(&hull);
    assert_int_equal(hull.vertex_count, 8);
    assert_relative(clv_mass_of(&hull).volume, 4 * 8 * 12, 1e-14);
    clv_mesh_free(&hull);
}

TEST(the_hull_of_an_ell_fills_half_its_notch) {
    clv_mesh ell = ell_solid(), hull;
    assert_succeeds(clv_convex_hull(ell.vertices, ell.vertex_count, &hull, &error));
    assert_closed_outwards(&hull);
    assert_relative(clv_mass_of(&hull).volume, 3.5, 1e-14);
    clv_mesh_free(&hull);
    clv_mesh_free(&ell);
}

TEST(flat_points_have_no_hull) {
    const clv_vec3 square[] = {{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}, {0.5, 0.5, 1}};
    clv_mesh hull;
    assert_refuses(clv_convex_hull(square, 5, &hull, &error), "one plane");
    assert_refuses(clv_convex_hull(square, 3, &hull, &error), "3 points");
}

static double distance_to_box(clv_vec3 point, clv_vec3 centre, clv_vec3 half) {
    clv_vec3 p = clv_sub(point, centre);
    clv_vec3 beyond = {fabs(p.x) - half.x, fabs(p.y) - half.y, fabs(p.z) - half.z};
    clv_vec3 outside = {fmax(beyond.x, 0), fmax(beyond.y, 0), fmax(beyond.z, 0)};
    return clv_length(outside) + fmin(fmax(beyond.x, fmax(beyond.y, beyond.z)), 0);
}

/* Outside, the ell is the union of two bars; inside, it is a slab without a notch. */
static double distance_to_ell(clv_vec3 point) {
    double to_bars = fmin(distance_to_box(point, (clv_vec3){1, 0.5, 0.5}, (clv_vec3){1, 0.5, 0.5}),
                          distance_to_box(point, (clv_vec3){0.5, 1, 0.5}, (clv_vec3){0.5, 1, 0.5}));
    double to_slab = distance_to_box(point, (clv_vec3){1, 1, 0.5}, (clv_vec3){1, 1, 0.5});
    double to_notch = distance_to_box(point, (clv_vec3){11, 11, 0}, (clv_vec3){10, 10, 10});
    return to_bars > 0 ? to_bars : fmax(to_slab, -to_notch);
}

TEST(distances_to_an_ell_are_exact_on_both_sides) {
    clv_mesh ell = ell_solid();
    clv_distance_tree *tree;
    assert_succeeds(clv_distance_tree_create(&ell, &tree, &error));
    clv_random random = clv_random_stream(1, "points", 0);
    for (int i = 0; i < 20000; i++) {
        clv_vec3 point = clv_add_scaled((clv_vec3){1, 1, 0.5}, clv_random_direction(&random), i * 1e-4);
        if (i % 2) { /* on a lattice, so that points fall on faces, edges and their prolongations */
            point = (clv_vec3){round(4 * point.x) / 4, round(4 * point.y) / 4, round(4 * point.z) / 4};
        }
        clv_nearest nearest = clv_nearest_point(tree, point);
        assert_near(nearest.distance, distance_to_ell(point), 1e-12);
        assert_near(clv_length(nearest.normal), 1, 1e-9);
        assert_below(clv_distance(clv_add_scaled(nearest.point, nearest.normal, nearest.distance), point),
                     1e-12);
    }
    clv_distance_tree_free(tree);
    clv_mesh_free(&ell);
}

TEST(distances_to_a_fine_ball_are_those_to_its_sphere) {
    clv_mesh ball = ball_solid(5000);
    clv_distance_tree *tree;
    assert_succeeds(clv_distance_tree_create(&ball, &tree, &error));
    clv_random random = clv_random_stream(2, "points", 0);
    for (int i = 0; i < 1000; i++) {
        double radius = i * 2e-3;
        clv_nearest nearest = clv_nearest_point(tree, clv_scale(clv_random_direction(&random), radius));
        assert_near(nearest.distance, radius - 1, 1e-3); /* the sagitta of a facet 0.08 across is 8e-4 */
    }
    clv_distance_tree_free(tree);
    clv_mesh_free(&ball);
}

/* Pushing one corner of a ball past its neighbours turns triangles over, as decimation can. */
TEST(a_turned_triangle_does_not_turn_the_sign) {
    clv_mesh ball = ball_solid(200);
    clv_vec3 *corner = &ball.vertices[ball.triangles[0].corners[0]];
    clv_vec3 towards = clv_sub(clv_mesh_corner(&ball, 0, 1), *corner);
    *corner = clv_scale(clv_normalise(clv_add_scaled(*corner, towards, 2)), 1.02);
    clv_distance_tree *tree;
    assert_succeeds(clv_distance_tree_create(&ball, &tree, &error));
    for (unsigned long i = 0; i < 3000; i++) {
        assert_near(clv_nearest_point(tree, clv_scale(clv_spiral_direction(i, 3000), 1.3)).distance, 0.3,
                    0.1);
        assert_true(clv_is_inside(tree, clv_scale(clv_spiral_direction(i, 3000), 0.8)));
    }
    clv_distance_tree_free(tree);
    clv_mesh_free(&ball);
}

TEST(faces_that_are_flat_to_rounding_do_not_fold) {
    enum { COUNT = 5000 };
    static clv_vec3 points[COUNT];
    for (uint64_t seed = 0; seed < 8; seed++) {
        clv_random random = clv_random_stream(seed, "x", 0);
        for (size_t i = 0; i < COUNT; i++) {
            clv_vec3 way = clv_spiral_direction(i, COUNT);
            clv_vec3 on_cube = clv_scale(way, 1 / fmax(fabs(way.x), fmax(fabs(way.y), fabs(way.z))));
            points[i] = clv_add_scaled(on_cube, clv_random_direction(&random), 1e-14);
        }
        clv_mesh hull;
        assert_succeeds(clv_convex_hull(points, COUNT, &hull, &error));
        assert_closed_outwards(&hull);
        for (size_t i = 0; i < hull.triangle_count; i++) {
            assert_true(clv_dot(clv_triangle_area_vector(&hull, i), clv_triangle_centre(&hull, i)) > -1e-9);
        }
        clv_mesh_free(&hull);
    }
}

static double hull_volume(const clv_vec3 *points, size_t count) {
    double volume = NAN;
    assert_succeeds(clv_hull_volume(points, count, &volume, &error));
    return volume;
}

TEST(the_quick_volume_is_exact_for_a_lattice_and_nothing_for_its_layer_or_row) {
    clv_vec3 points[2 * 125];
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        const size_t row = i / 5 % 5, layer = i / 25 % 5;
        points[i] = (clv_vec3){(double)(i % 5), 2 * (double)row, 3 * (double)layer};
    }
    assert_relative(hull_volume(points, 2 * 125), 4 * 8 * 12, 1e-8);
    for (size_t count = 0; count <= 25; count++) {
        assert_true(hull_volume(points, count) == 0);
    }
}

TEST(the_quick_volume_is_that_of_qhull) {
    clv_random random = clv_random_stream(1, "test", 0);
    clv_vec3 points[200];
    for (size_t count = 8; count <= 200; count += 8) {
        for (size_t i = 0; i < count; i++) {
            points[i] = clv_random_direction(&random);
            points[i].z = fmin(points[i].z, 0.3 * points[i].x);
        }
        clv_mesh hull;
        assert_succeeds(clv_convex_hull(points, count, &hull, &error));
        assert_near(hull_volume(points, count), clv_mass_of(&hull).volume, 3e-8);
        clv_mesh_free(&hull);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_volume_is_exact_for_a_lattice_and_nothing_for_its_layer_or_row),
        cmocka_unit_test(the_quick_volume_is_that_of_qhull),
        cmocka_unit_test(the_hull_of_a_lattice_is_its_box),
        cmocka_unit_test(the_hull_of_an_ell_fills_half_its_notch),
        cmocka_unit_test(flat_points_have_no_hull),
        cmocka_unit_test(distances_to_an_ell_are_exact_on_both_sides),
        cmocka_unit_test(distances_to_a_fine_ball_are_those_to_its_sphere),
        cmocka_unit_test(a_turned_triangle_does_not_turn_the_sign),
        cmocka_unit_test(faces_that_are_flat_to_rounding_do_not_fold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
