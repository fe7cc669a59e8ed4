#include <stdio.h>

#include "base/decode.h"
#include "base/memory.h"
#include "shape/apparatus/particles.h"
#include "shape/apparatus/placing.h"
#include "support/solids.h"
#include "support/support.h"

enum { COUNT = 2500 };

static const clv_shape shapes[] = {{.reach = 0.5}, {.reach = 0.8}};
static const clv_region cube = {CLV_REGION_BOX, .high = {1, 1, 1}};
static clv_grain grains[COUNT];

/* Spheres of size 0.1, or two shapes in sizes up to that. */
static clv_placing placing_in(const clv_region *region, bool mixed, uint64_t seed) {
    for (size_t i = 0; i < COUNT; i++) {
        grains[i] = (clv_grain){.shape = mixed && i % 2, .size = mixed ? 0.04 + 0.01 * (double)(i % 7) : 0.1};
    }
    return (clv_placing){grains, COUNT, shapes, region, .random = clv_random_stream(seed, "placing", 0)};
}

static void assert_apart_inside(const clv_region *region, size_t count) {
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        double reach = clv_grain_reach(&grains[i], shapes);
        assert_true(clv_region_holds(region, grains[i].position, reach - 1e-9));
        for (size_t j = 0; j < i; j++) {
            worst = fmax(worst, reach + clv_grain_reach(&grains[j], shapes) -
                                    clv_distance(grains[i].position, grains[j].position));
        }
    }
    assert_below(worst, 1e-9);
}

TEST(lattices_have_their_counts_and_neighbours) {
    clv_placing placing = placing_in(&cube, false, 1);
    size_t placed = 0;
    assert_succeeds(clv_place_on_lattice(&placing, (clv_lattice){CLV_LATTICE_CUBIC, 0, 0}, &placed, &error));
    assert_int_equal(placed, 1000);
    assert_apart_inside(&cube, placed);
    assert_succeeds(
        clv_place_on_lattice(&placing, (clv_lattice){CLV_LATTICE_CUBIC, 0, 0.0125}, &placed, &error));
    assert_int_equal(placed, 512);
    assert_apart_inside(&cube, placed);

    assert_succeeds(clv_place_on_lattice(&placing, (clv_lattice){CLV_LATTICE_CLOSE, 0, 0}, &placed, &error));
    assert_apart_inside(&cube, placed);
    size_t middle = 0, touching = 0;
    while (clv_distance(grains[middle].position, (clv_vec3){0.5, 0.5, 0.5}) > 0.1) {
        middle++;
    }
    for (size_t i = 0; i < placed; i++) {
        touching += fabs(clv_distance(grains[i].position, grains[middle].position) - 0.1) < 1e-9;
    }
    assert_int_equal(touching, 12);
    assert_refuses(clv_place_on_lattice(&placing, (clv_lattice){CLV_LATTICE_CUBIC, 0.09, 0}, &placed, &error),
                   "0.1 m or more");
}

/* Spheres thrown in at random, with no level to rise from, jam at 0.384 even without walls. */
TEST(filling_is_denser_than_random_addition_and_follows_its_seed) {
    size_t placed = 0;
    clv_vec3 hundredth[3];
    for (uint64_t run = 0; run < 3; run++) {
        clv_placing placing = placing_in(&cube, false, run / 2);
        assert_succeeds(clv_place_by_filling(&placing, &placed, &error));
        assert_below(0.384, (double)placed * clv_grain_volume(0.1));
        hundredth[run] = grains[99].position;
    }
    assert_apart_inside(&cube, placed);
    assert_near(clv_distance(hundredth[0], hundredth[1]), 0, 0);
    assert_below(1e-3, clv_distance(hundredth[0], hundredth[2]));
}

TEST(mixed_grains_fill_a_mesh_from_the_bottom) {
    clv_mesh ell = ell_solid();
    clv_region region;
    assert_succeeds(clv_region_of_mesh(&ell, &region, &error));
    clv_placing placing = placing_in(&region, true, 1);
    placing.count = 1000;
    size_t placed = 0;
    assert_succeeds(clv_place_by_filling(&placing, &placed, &error));
    assert_int_equal(placed, 1000);
    assert_apart_inside(&region, placed);
    assert_below(grains[999].position.z, 0.7);
    clv_region_free(&region);
    clv_mesh_free(&ell);
}

TEST(rain_is_even_and_keeps_clear_of_what_is_there) {
    clv_placing placing = placing_in(&cube, true, 1);
    size_t first = 0, second = 0;
    placing.count = 200;
    assert_succeeds(clv_place_by_scattering(&placing, &first, &error));
    assert_int_equal(first, 200);
    clv_vec3 mean = {0, 0, 0};
    for (size_t i = 0; i < first; i++) {
        mean = clv_add_scaled(mean, grains[i].position, 1.0 / 200);
    }
    assert_below(clv_distance(mean, (clv_vec3){0.5, 0.5, 0.5}), 4 / sqrt(12 * 200));

    placing =
        (clv_placing){grains + first, COUNT - first, shapes, &cube, grains, first, .random = placing.random};
    assert_succeeds(clv_place_by_scattering(&placing, &second, &error));
    assert_in_range(second, 1, placing.count - 1);
    assert_apart_inside(&cube, first + second);
}

TEST(regions_without_room_or_end_are_told) {
    clv_region region = {CLV_REGION_SPHERE, .axis = {0, 0, 1}, .radius = 0.04};
    clv_placing placing = placing_in(&region, false, 1);
    size_t placed = 1;
    assert_succeeds(clv_place_by_filling(&placing, &placed, &error));
    assert_int_equal(placed, 0);
    region.kind = CLV_REGION_HALF_SPACE;
    assert_refuses(clv_place_by_filling(&placing, &placed, &error), "without an end");
}

TEST(a_profile_is_read_from_the_top_and_the_axis) {
    const char *const drawings[] = {"-@\n\n#.-\n---", "-@\t\r\n\r\n#\r\n---\r\n\r\n"};
    clv_particles set = {0};
    for (size_t i = 0; i < CLV_COUNT_OF(drawings); i++) {
        assert_succeeds(clv_particles_profile(&set, drawings[i], NULL, 0, &error));
        assert_int_equal(set.count, 2);
        clv_particles_rotate(&set, M_PI / 2);
        assert_near(clv_distance(set.items[0].centre, (clv_vec3){0, 1, 3}), 0, 1e-12);
        assert_near(clv_distance(set.items[1].centre, (clv_vec3){0, 0, 1}), 0, 1e-12);
        assert_near(set.items[0].radius, 1.4, 0);
        assert_near(set.items[1].radius, 0.9, 0);
        clv_particles_free(&set);
    }
    assert_refuses(clv_particles_profile(&set, "--\n-x", NULL, 0, &error), "line 2, column 2");
    assert_refuses(clv_particles_profile(&set, "--\n", NULL, 0, &error), "no particles");
}

/* On a circle of radius 2, 8 of the 200 steps make the first chord above 0.5: 4 sin(7.2 degrees). */
TEST(a_spin_keeps_one_particle_on_the_axis_and_a_ring_off_it) {
    clv_particles set = {0};
    assert_succeeds(clv_particles_profile(&set, "o-o", &(clv_symbol){'o', 0.3}, 1, &error));
    assert_succeeds(clv_particles_merge(&set, &set, &error));
    assert_int_equal(set.count, 4);
    assert_succeeds(clv_particles_spin(&set, CLV_SPIN_SEGMENTS, CLV_SPIN_DISTANCE, &error));
    assert_int_equal(set.count, 1 + 200 / 8);
    assert_refuses(clv_particles_spin(&set, 1000000, 0.5, &error), "the limit");
    clv_particles_free(&set);
}

static size_t spun_count(const char *name) {
    char file[128];
    snprintf(file, sizeof file, "data/hourglass/hourglass_%s.txt", name);
    clv_text text = {0};
    clv_particles set = {0};
    assert_succeeds(clv_read_text_file(shared_path(file).string, 4096, &text, &error) &&
                    clv_particles_profile(&set, text.bytes, NULL, 0, &error) &&
                    clv_particles_spin(&set, CLV_SPIN_SEGMENTS, CLV_SPIN_DISTANCE, &error));
    size_t count = set.count;
    clv_particles_free(&set);
    clv_text_free(&text);
    return count;
}

TEST(the_hourglass_has_the_papers_particles) {
    if (!have_shared()) {
        skip();
    }
    assert_int_equal(spun_count("base_exterior") + spun_count("base_sand"), 5621);
    assert_int_equal(spun_count("wide_neck_exterior"), 4730);
    assert_int_equal(spun_count("wide_bulbs_exterior"), 5564);
    assert_int_equal(spun_count("wide_bulbs_sand"), 2341);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lattices_have_their_counts_and_neighbours),
        cmocka_unit_test(filling_is_denser_than_random_addition_and_follows_its_seed),
        cmocka_unit_test(mixed_grains_fill_a_mesh_from_the_bottom),
        cmocka_unit_test(rain_is_even_and_keeps_clear_of_what_is_there),
        cmocka_unit_test(regions_without_room_or_end_are_told),
        cmocka_unit_test(a_profile_is_read_from_the_top_and_the_axis),
        cmocka_unit_test(a_spin_keeps_one_particle_on_the_axis_and_a_ring_off_it),
        cmocka_unit_test(the_hourglass_has_the_papers_particles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
