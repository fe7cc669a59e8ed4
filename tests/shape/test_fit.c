#include "base/memory.h"
#include "base/random.h"
#include "shape/fit.h"
#include "shape/fit/union.h"
#include "shape/synthetic.h"
#include "support/solids.h"
#include "support/support.h"

static clv_fit_options options_for(clv_shape_kind kind) {
    return (clv_fit_options){.kind = kind, .hull_vertices = 32, .parts = 4, .triangles = 120, .spheres = 12};
}

static clv_shape fitted(const clv_scan *scan, clv_fit_options options) {
    clv_shape shape;
    assert_succeeds(clv_fit_shape(scan, &options, &shape, &error));
    return shape;
}

static clv_scan table_of(const clv_sphere *spheres, size_t count) {
    clv_scan scan;
    assert_succeeds(clv_scan_from_spheres("table", spheres, count, &scan, &error));
    return scan;
}

static clv_mesh rough_grain(uint64_t index) {
    clv_mesh grain;
    assert_succeeds(
        clv_synthetic_grain(&(clv_synthetic_options){0.7, 0.6, 0.8, 600}, 5, index, &grain, &error));
    return grain;
}

/* Two unit spheres at x = -1/2 and 1/2. Slices of radius^2 = 1 - (|x| - 1/2)^2 give the volume 9 pi / 4, the
 * integral of y^2 as 153 pi / 320 and that of x^2 as 189 pi / 160. */
TEST(two_spheres_count_their_lens_once) {
    const clv_vec3 axes[] = {{1, 0, 0}, {0, 0, 1}, {0.6, 0.8, 0}};
    const double volume = 9 * M_PI / 4, across = 153 * M_PI / 320, along = 189 * M_PI / 160;
    for (size_t i = 0; i < CLV_COUNT_OF(axes); i++) {
        const clv_vec3 middle = {100, -200, 300};
        const clv_sphere pair[] = {{clv_add_scaled(middle, axes[i], 0.5), 1},
                                   {clv_add_scaled(middle, axes[i], -0.5), 1}};
        clv_scan scan = table_of(pair, 2);
        double scale = volume * scan.size * scan.size;
        assert_relative(CLV_UNIT_VOLUME * pow(scan.size, 3), volume, 1e-4);
        assert_below(clv_distance(scan.centre, middle), 1e-4);
        assert_relative(scan.inertia.x * scale, 2 * across, 1e-4);
        assert_relative(scan.inertia.z * scale, across + along, 1e-4);
        assert_near(fabs(scan.spheres[0].centre.x) * scan.size, 0.5, 1e-4);
        clv_scan_free(&scan);
    }
}

TEST(buried_and_repeated_spheres_add_nothing) {
    const clv_sphere spheres[] = {{{1.5, 0, 0}, 0.5}, {{1, 0, 0}, 2}, {{1, 0, 0}, 2}, {{2, 0, 0}, 1}};
    clv_scan scan = table_of(spheres, 4);
    assert_relative(scan.size, 4, 1e-6);
    assert_relative(scan.inertia.y, 0.1, 1e-4);
    clv_scan_free(&scan);
}

TEST(the_distance_to_a_union_is_to_its_exposed_surface) {
    const clv_sphere pair[] = {{{-0.5, 0, 0}, 1}, {{0.5, 0, 0}, 1}};
    assert_near(clv_distance_to_union(pair, 2, (clv_vec3){2, 0, 0}), 0.5, 1e-12);
    assert_near(clv_distance_to_union(pair, 2, (clv_vec3){1.25, 0, 0}), 0.25, 1e-12);
    assert_relative(clv_distance_to_union(pair, 2, (clv_vec3){0, 0.8, 0}), sqrt(0.75) - 0.8, 0.2);
}

TEST(a_table_is_kept_as_a_clump_and_wrapped_as_a_hull) {
    const clv_sphere pair[] = {{{-0.5, 0, 0}, 1}, {{0.5, 0, 0}, 1}};
    clv_scan scan = table_of(pair, 2);
    clv_shape clump = fitted(&scan, options_for(CLV_SHAPE_CLUMP));
    assert_int_equal(clump.sphere_count, 2);
    assert_memory_equal(clump.spheres, scan.spheres, sizeof pair);
    assert_relative(clump.reach * scan.size, 1.5, 1e-4);

    clv_shape hull = fitted(&scan, (clv_fit_options){.kind = CLV_SHAPE_HULL, .hull_vertices = 2000});
    double capsule_size = cbrt((4 * M_PI / 3 + M_PI) / CLV_UNIT_VOLUME);
    assert_relative(hull.reach, 1.5 / capsule_size, 3e-3);

    clv_shape none;
    clv_fit_options mesh = options_for(CLV_SHAPE_MESH);
    assert_refuses(clv_fit_shape(&scan, &mesh, &none, &error), "table of spheres");
    clv_shape_free(&clump);
    clv_shape_free(&hull);
    clv_scan_free(&scan);
}

TEST(a_box_is_its_own_hull_mesh_and_only_part) {
    clv_scan box = scan_of_solid(box_solid((clv_vec3){3, 2, 1}));
    for (clv_shape_kind kind = CLV_SHAPE_HULL; kind <= CLV_SHAPE_PARTS; kind++) {
        clv_shape shape = fitted(&box, options_for(kind));
        assert_int_equal(shape.mesh_count, 1);
        assert_int_equal(shape.meshes[0].vertex_count, 8);
        assert_relative(shape.reach * box.size, sqrt(14) / 2, 1e-12);
        assert_below(shape.fit.surface_max + shape.fit.inertia, 1e-12);
        clv_shape_free(&shape);
    }
    clv_scan_free(&box);
}

/* The cube of the unit sphere's volume: its corners stand furthest out, and its moments are a^2 / 6. */
TEST(a_sphere_misses_a_cube_by_the_known_amounts) {
    clv_scan cube = scan_of_solid(box_solid((clv_vec3){1, 1, 1}));
    clv_shape sphere = fitted(&cube, options_for(CLV_SHAPE_SPHERE));
    double side = cbrt(CLV_UNIT_VOLUME);
    assert_near(sphere.fit.surface_max, side * sqrt(3) / 2 - 0.5, 1e-12);
    assert_near(sphere.fit.inertia, 1 - 0.1 / (side * side / 6), 1e-3);

    /* One face, and the sixth of the sphere over it, by the midpoint rule. */
    enum { STEPS = 200 };
    double from_cube = 0, from_sphere = 0;
    for (int i = 0; i < STEPS * STEPS; i++) {
        int row = i / STEPS, column = i % STEPS;
        clv_vec3 point = clv_scale((clv_vec3){(row + 0.5) / STEPS, (column + 0.5) / STEPS, 1}, side / 2);
        double radius = clv_length(point);
        double solid_angle = pow(side / 2 / radius, 3);
        from_cube += pow(radius - 0.5, 2) / (STEPS * STEPS);
        from_sphere += pow(0.5 * point.z / radius - side / 2, 2) * solid_angle / (STEPS * STEPS) / (M_PI / 6);
    }
    assert_relative(sphere.fit.surface_rms, sqrt((from_cube + from_sphere) / 2), 0.01);
    clv_shape_free(&sphere);
    clv_scan_free(&cube);
}

TEST(an_ell_splits_exactly_in_two) {
    clv_scan ell = scan_of_solid(ell_solid());
    clv_shape parts = fitted(&ell, options_for(CLV_SHAPE_PARTS));
    assert_int_equal(parts.mesh_count, 2);
    assert_below(parts.fit.surface_max + parts.fit.inertia, 1e-8);
    clv_shape_free(&parts);
    clv_scan_free(&ell);
}

/* A smooth surface offers more vertices than a part may have, and none may be saved at the seams. */
TEST(parts_of_a_smooth_grain_leave_no_channel) {
    clv_mesh lobed = ball_solid(6000);
    for (size_t i = 0; i < lobed.vertex_count; i++) {
        clv_vec3 p = lobed.vertices[i];
        lobed.vertices[i] = clv_scale(p, 1 + 0.12 * sin(5 * p.x + 1) * cos(4 * p.y) + 0.05 * sin(6 * p.z));
    }
    clv_scan scan = scan_of_solid(lobed);
    clv_shape hull = fitted(&scan, options_for(CLV_SHAPE_HULL));
    clv_shape parts = fitted(&scan, (clv_fit_options){CLV_SHAPE_PARTS, .hull_vertices = 32, .parts = 8});
    assert_below(parts.fit.surface_rms, hull.fit.surface_rms);
    clv_shape_free(&hull);
    clv_shape_free(&parts);
    clv_scan_free(&scan);
}

TEST(a_ball_needs_one_sphere) {
    clv_scan ball = scan_of_solid(ball_solid(3000));
    clv_shape clump = fitted(&ball, options_for(CLV_SHAPE_CLUMP));
    assert_int_equal(clump.sphere_count, 1);
    assert_near(clump.spheres[0].radius, 0.5, 1e-9);
    clv_shape_free(&clump);
    clv_scan_free(&ball);
}

/* By counting the points of a lattice, which shares nothing with the way the union is measured. */
static void assert_centred_unit_clump(const clv_shape *clump) {
    enum { STEPS = 80 };
    double cell = 2 * clump->reach / STEPS, volume = 0;
    clv_vec3 moment = {0};
    for (int i = 0; i < STEPS * STEPS * STEPS; i++) {
        int x = i % STEPS, y = i / STEPS % STEPS, z = i / STEPS / STEPS;
        clv_vec3 point = clv_scale((clv_vec3){x - 39.5, y - 39.5, z - 39.5}, cell);
        bool inside = false;
        for (size_t j = 0; j < clump->sphere_count && !inside; j++) {
            inside = clv_sphere_is_nearer(&clump->spheres[j], point, 0);
        }
        volume += inside ? cell * cell * cell : 0;
        moment = clv_add_scaled(moment, point, inside ? cell * cell * cell : 0);
    }
    assert_relative(volume, CLV_UNIT_VOLUME, 3e-3);
    assert_below(clv_length(moment) / volume, 1e-3);
}

static void assert_centred_unit_meshes(const clv_shape *shape) {
    double volume = 0;
    clv_vec3 moment = {0};
    for (size_t i = 0; i < shape->mesh_count; i++) {
        assert_closed_outwards(&shape->meshes[i]);
        assert_in_range(shape->meshes[i].triangle_count, 4, shape->kind == CLV_SHAPE_MESH ? 120 : 2 * 32 - 4);
        clv_mass mass = clv_mass_of(&shape->meshes[i]);
        volume += mass.volume;
        moment = clv_add_scaled(moment, mass.centre, mass.volume);
    }
    assert_relative(volume, CLV_UNIT_VOLUME, 1e-12);
    assert_below(clv_length(moment), 1e-12);
}

TEST(every_representation_has_the_scans_volume_centre_and_inertia) {
    for (uint64_t index = 0; index < 3; index++) {
        clv_scan scan = scan_of_solid(rough_grain(index));
        for (clv_shape_kind kind = CLV_SHAPE_CLUMP; kind < CLV_SHAPE_KIND_COUNT; kind++) {
            clv_shape shape = fitted(&scan, options_for(kind));
            assert_int_equal(shape.kind, kind);
            assert_memory_equal(&shape.inertia, &scan.inertia, sizeof scan.inertia);
            (kind == CLV_SHAPE_CLUMP ? assert_centred_unit_clump : assert_centred_unit_meshes)(&shape);
            clv_shape_free(&shape);
        }
        clv_scan_free(&scan);
    }
}

static void disguise(clv_mesh *mesh, clv_random *random) {
    clv_quat turn = clv_random_turn(random);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i] = clv_add_scaled((clv_vec3){40, -7, 12}, clv_rotate(turn, mesh->vertices[i]), 25);
    }
    for (size_t i = 1; i < mesh->triangle_count; i++) {
        size_t other = clv_random_below(random, i);
        clv_triangle held = mesh->triangles[other];
        mesh->triangles[other] = mesh->triangles[i];
        mesh->triangles[i] = (clv_triangle){{held.corners[1], held.corners[2], held.corners[0]}};
    }
}

TEST(moving_turning_scaling_and_reordering_change_no_clump_or_hull) {
    for (uint64_t index = 0; index < 3; index++) {
        clv_random random = clv_random_stream(3, "disguise", index);
        clv_mesh moved = rough_grain(index);
        disguise(&moved, &random);
        clv_scan first = scan_of_solid(rough_grain(index)), second = scan_of_solid(moved);
        for (clv_shape_kind kind = CLV_SHAPE_SPHERE; kind <= CLV_SHAPE_HULL; kind++) {
            clv_shape a = fitted(&first, options_for(kind)), b = fitted(&second, options_for(kind));
            assert_near(a.reach, b.reach, 1e-8);
            assert_near(a.fit.inertia, b.fit.inertia, 1e-8);
            assert_near(a.fit.surface_rms, b.fit.surface_rms, 1e-8);
            clv_shape_free(&a);
            clv_shape_free(&b);
        }
        clv_scan_free(&first);
        clv_scan_free(&second);
    }
}

TEST(plates_and_needles_get_every_representation) {
    const clv_vec3 sides[] = {{30, 20, 1}, {30, 1, 1}};
    for (size_t i = 0; i < CLV_COUNT_OF(sides); i++) {
        clv_scan scan = scan_of_solid(box_solid(sides[i]));
        clv_shape sphere = fitted(&scan, options_for(CLV_SHAPE_SPHERE));
        for (clv_shape_kind kind = CLV_SHAPE_CLUMP; kind < CLV_SHAPE_KIND_COUNT; kind++) {
            clv_shape shape = fitted(&scan, options_for(kind));
            assert_below(shape.fit.surface_rms, sphere.fit.surface_rms / 2);
            assert_near(shape.fit.volume, 0, 2e-3);
            clv_shape_free(&shape);
        }
        clv_shape_free(&sphere);
        clv_scan_free(&scan);
    }
}

TEST(bad_options_and_tables_are_refused) {
    clv_scan scan = scan_of_solid(ell_solid()), table;
    clv_shape shape;
    const char *const causes[] = {NULL, "spheres in a clump", "vertices of a hull", "triangles", "parts"};
    for (clv_shape_kind kind = CLV_SHAPE_CLUMP; kind < CLV_SHAPE_KIND_COUNT; kind++) {
        assert_refuses(clv_fit_shape(&scan, &(clv_fit_options){.kind = kind}, &shape, &error), causes[kind]);
    }
    clv_fit_options no_number = {.kind = CLV_SHAPE_CLUMP, .clump_tolerance = NAN};
    assert_refuses(clv_fit_shape(&scan, &no_number, &shape, &error), "tolerance");
    const clv_sphere spheres[] = {{{0, 0, 0}, 1}, {{1, 0, 0}, 0}, {{0, 0, 0}, 1e200}};
    assert_refuses(clv_scan_from_spheres("table", spheres, 2, &table, &error), "sphere 2");
    assert_refuses(clv_scan_from_spheres("table", spheres, 0, &table, &error), "has 0");
    assert_refuses(clv_scan_from_spheres("table", spheres + 2, 1, &table, &error), "too large");
    clv_scan_free(&scan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_spheres_count_their_lens_once),
        cmocka_unit_test(buried_and_repeated_spheres_add_nothing),
        cmocka_unit_test(the_distance_to_a_union_is_to_its_exposed_surface),
        cmocka_unit_test(a_table_is_kept_as_a_clump_and_wrapped_as_a_hull),
        cmocka_unit_test(a_box_is_its_own_hull_mesh_and_only_part),
        cmocka_unit_test(a_sphere_misses_a_cube_by_the_known_amounts),
        cmocka_unit_test(an_ell_splits_exactly_in_two),
        cmocka_unit_test(parts_of_a_smooth_grain_leave_no_channel),
        cmocka_unit_test(a_ball_needs_one_sphere),
        cmocka_unit_test(every_representation_has_the_scans_volume_centre_and_inertia),
        cmocka_unit_test(moving_turning_scaling_and_reordering_change_no_clump_or_hull),
        cmocka_unit_test(plates_and_needles_get_every_representation),
        cmocka_unit_test(bad_options_and_tables_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
