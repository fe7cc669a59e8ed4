/* Made heaps with noise and strays, off centre on a tilted table that lies far from the origin. */
#include "support/support.h"

#include "base/memory.h"
#include "base/random.h"
#include "measure/observed/observe.h"

static const double radius = 0.3;
static const clv_vec3 middle = {0.1, -0.06, 0};
static const clv_vec3 offset = {500000, 6000000, 120};

typedef struct scene {
    clv_heap_form form;
    double degrees;
    size_t count;
    double noise, stray_share, stray_spread;
    double bearing;   /* of the table's x axis */
    double east_edge; /* of the scan */
} scene;

static scene scene_of(clv_heap_form form, double degrees) {
    return (scene){.form = form,
                   .degrees = degrees,
                   .count = 20000,
                   .noise = 0.001,
                   .stray_share = 0.02,
                   .stray_spread = 1,
                   .bearing = 0.7,
                   .east_edge = 0.5};
}

static double height_at(const scene *s, double x, double y) {
    double distance = s->form == CLV_HEAP_ROUND ? hypot(x - middle.x, y - middle.y) : fabs(x - middle.x);
    return tan(clv_radians(s->degrees)) * fmax(0, radius - distance);
}

static clv_vec3 placed(const scene *s, clv_vec3 point) {
    point = clv_rotate(clv_quat_about((clv_vec3){0, 1, 0}, clv_radians(3)), point);
    return clv_add(offset, clv_rotate(clv_quat_about((clv_vec3){0, 0, 1}, s->bearing), point));
}

static clv_heap_record scan_of(const scene *s, clv_record_kind kind) {
    clv_heap_record record = {.kind = kind};
    clv_random random = clv_random_stream((uint64_t)fabs(s->degrees), "scene", 0);
    for (size_t i = 0; i < s->count; i++) {
        double x = clv_random_between(&random, s->form == CLV_HEAP_WEDGE ? middle.x : -0.5, s->east_edge);
        double y = kind == CLV_RECORD_PROFILE ? middle.y : clv_random_between(&random, -0.5, 0.5);
        clv_vec3 point = {x, y, height_at(s, x, y) + s->noise * clv_random_normal(&random)};
        if (clv_random_between(&random, 0, 1) < s->stray_share) {
            point =
                (clv_vec3){x * s->stray_spread, y * s->stray_spread, clv_random_between(&random, -0.1, 0.4)};
        }
        assert_succeeds(clv_record_point(&record, placed(s, point), &error));
    }
    return record;
}

static clv_observation seen;

/* Frees the record. The result lasts until the next call. */
static bool observe(clv_heap_record record, clv_geometry geometry, clv_error *error) {
    clv_observation_free(&seen);
    bool ok = clv_observe(&record, geometry, 0, &seen, error);
    clv_heap_record_free(&record);
    return ok;
}

static void assert_measured(const scene *s, clv_heap_record record) {
    assert_succeeds(
        observe(record, s->form == CLV_HEAP_ROUND ? CLV_GEOMETRY_ROUND : CLV_GEOMETRY_PLANAR, &error));
    print_message("%s of %g°: flank %+.3f°, cone %+.3f°\n", clv_heap_form_names[s->form], s->degrees,
                  seen.heap.angle_deg - s->degrees, seen.heap.cone_angle_deg - s->degrees);
    assert_int_equal(seen.heap.form, s->form);
    assert_near(seen.heap.angle_deg, s->degrees, 0.3);
    assert_near(seen.heap.cone_angle_deg, s->degrees, 0.3);
    assert_near(seen.table_tilt_deg, 3, 0.1);
    assert_relative(seen.heap.runout_m, 0.98 * radius, 0.02);
    assert_relative(seen.heap.height_m, height_at(s, middle.x, middle.y), 0.05);
}

TEST(cones_give_their_angle_and_their_place) {
    for (int degrees = 15; degrees <= 40; degrees += 5) {
        scene s = scene_of(CLV_HEAP_ROUND, degrees);
        assert_measured(&s, scan_of(&s, CLV_RECORD_CLOUD));
        assert_below(clv_distance(seen.origin_m, placed(&s, middle)), 0.002);
        assert_near(seen.left_out_share, s.stray_share, 0.012);
        assert_int_equal(seen.warnings.count, 0);
    }
}

TEST(heavy_noise_far_strays_and_a_million_points_change_little) {
    scene noisy = scene_of(CLV_HEAP_ROUND, 15), strewn = noisy, dense = noisy;
    noisy.noise = 0.004;
    assert_measured(&noisy, scan_of(&noisy, CLV_RECORD_CLOUD));
    strewn.stray_spread = 1000;
    assert_measured(&strewn, scan_of(&strewn, CLV_RECORD_CLOUD));
    dense.count = 1000000;
    dense.stray_share = 0.1;
    dense.stray_spread = 2;
    assert_measured(&dense, scan_of(&dense, CLV_RECORD_CLOUD));
}

TEST(loose_grains_beyond_the_toe_do_not_lengthen_the_run_out) {
    scene s = scene_of(CLV_HEAP_ROUND, 20);
    clv_heap_record record = {.kind = CLV_RECORD_CLOUD};
    clv_random random = clv_random_stream(1, "loose grains", 0);
    /* Blocks of 12 mm with 8 mm between them, from 10 mm beyond the toe. */
    for (int i = 0; i < 200000; i++) {
        clv_vec3 point = {clv_random_between(&random, -0.3, 0.5), clv_random_between(&random, -0.46, 0.34),
                          0};
        double beyond = clv_distance(point, middle) - radius;
        bool on_block = beyond > 0.01 && beyond < 0.05 && fmod(point.x + 1, 0.02) < 0.012 &&
                        fmod(point.y + 1, 0.02) < 0.012;
        point.z =
            height_at(&s, point.x, point.y) + (on_block ? 0.01 : 0) + 0.0002 * clv_random_normal(&random);
        assert_succeeds(clv_record_point(&record, placed(&s, point), &error));
    }
    assert_measured(&s, record);
}

TEST(planar_heaps_are_found_whichever_way_they_lie) {
    for (int i = 0; i < 4; i++) {
        scene s = scene_of(i < 3 ? CLV_HEAP_WEDGE : CLV_HEAP_RIDGE, 15 + 8 * i);
        s.bearing = 1.9 * i;
        assert_measured(&s, scan_of(&s, CLV_RECORD_CLOUD));
    }
}

TEST(profiles_are_levelled_and_may_be_spun) {
    for (int i = 0; i < 6; i++) {
        scene s = scene_of((clv_heap_form)(i % 3), 15 + 5 * i);
        s.count = 1000;
        s.east_edge = 0.7;
        s.bearing = i < 3 ? 0 : M_PI;
        assert_measured(&s, scan_of(&s, CLV_RECORD_PROFILE));
    }
}

TEST(a_coarse_mesh_is_sampled_between_its_vertices) {
    enum { SIDES = 128, CORNERS = 4 };
    scene s = scene_of(CLV_HEAP_ROUND, 33);
    clv_heap_record record = {.kind = CLV_RECORD_MESH, .triangle_count = SIDES + 2};
    assert_succeeds((record.triangles = clv_allocate(SIDES + 2, sizeof(clv_triangle), &error)) != NULL);
    for (uint32_t i = 0; i <= SIDES + CORNERS; i++) {
        double turn = 2 * M_PI * i / (i < SIDES ? SIDES : CORNERS);
        clv_vec3 point = clv_add_scaled(middle, (clv_vec3){cos(turn), sin(turn), 0},
                                        i < SIDES             ? radius
                                        : i < SIDES + CORNERS ? 0.7
                                                              : 0);
        point.z = height_at(&s, point.x, point.y);
        assert_succeeds(clv_record_point(&record, placed(&s, point), &error));
    }
    for (uint32_t i = 0; i < SIDES; i++) {
        record.triangles[i] = (clv_triangle){{i, SIDES + CORNERS, (i + 1) % SIDES}};
    }
    record.triangles[SIDES] = (clv_triangle){{SIDES, SIDES + 1, SIDES + 2}};
    record.triangles[SIDES + 1] = (clv_triangle){{SIDES, SIDES + 2, SIDES + 3}};
    assert_measured(&s, record);
}

/* A face-centred cubic packing of 8 mm spheres. */
static clv_heap_record particles_of(const scene *s) {
    clv_heap_record record = {.kind = CLV_RECORD_PARTICLES};
    double step = 0.008 / sqrt(2);
    int reach = (int)(radius / step) + 1;
    int width = s->form == CLV_HEAP_ROUND ? reach : 6;
    for (int i = s->form == CLV_HEAP_WEDGE ? 0 : -reach; i <= reach; i++) {
        for (int j = -width; j <= width; j++) {
            clv_vec3 site = {middle.x + (i + 0.5) * step, middle.y + j * step, 0};
            for (int k = abs(i + j) % 2; (k + 0.5) * step < height_at(s, site.x, site.y); k += 2) {
                site.z = (k + 0.5) * step;
                assert_succeeds(clv_record_particle(&record, placed(s, site), 0.004, &error));
            }
        }
    }
    assert_succeeds(clv_record_particle(&record, placed(s, (clv_vec3){0, 0, -50}), 0.004, &error));
    return record;
}

TEST(particles_are_stood_on_their_floor) {
    for (int i = 0; i < 4; i++) {
        scene s = scene_of((clv_heap_form)(i % 3), 30);
        s.form = i == 3 ? CLV_HEAP_WEDGE : s.form;
        s.bearing = i * M_PI / 2;
        assert_succeeds(observe(particles_of(&s), i == 0 ? CLV_GEOMETRY_ROUND : CLV_GEOMETRY_PLANAR, &error));
        assert_int_equal(seen.heap.form, s.form);
        assert_near(seen.heap.angle_deg, 30, 0.3);
        assert_near(seen.table_tilt_deg, 3, 0.01);
        assert_near(seen.heap.runout_m, 0.98 * radius, 0.008);
    }
}

TEST(what_is_no_whole_heap_on_a_table_is_refused) {
    scene flat = scene_of(CLV_HEAP_ROUND, 0), pit = scene_of(CLV_HEAP_ROUND, -30),
          cut = scene_of(CLV_HEAP_ROUND, 30);
    assert_refuses(observe(scan_of(&flat, CLV_RECORD_CLOUD), CLV_GEOMETRY_ROUND, &error), "no heap");
    assert_refuses(observe(scan_of(&pit, CLV_RECORD_CLOUD), CLV_GEOMETRY_ROUND, &error), "z must point up");
    flat.bearing = 0;
    assert_refuses(observe(scan_of(&flat, CLV_RECORD_PROFILE), CLV_GEOMETRY_PLANAR, &error), "no heap");
    clv_heap_record centres = particles_of(&cut);
    centres.kind = CLV_RECORD_CLOUD;
    assert_refuses(observe(centres, CLV_GEOMETRY_ROUND, &error), "radius");
    cut.east_edge = 0.25;
    assert_refuses(observe(scan_of(&cut, CLV_RECORD_CLOUD), CLV_GEOMETRY_ROUND, &error), "runs off the edge");
}

TEST(a_ridge_is_not_taken_for_a_round_heap) {
    scene s = scene_of(CLV_HEAP_RIDGE, 30);
    clv_heap_record record = scan_of(&s, CLV_RECORD_CLOUD);
    assert_refuses(observe(record, CLV_GEOMETRY_UNSTATED, &error), "--geometry planar");
    s.bearing = 0;
    assert_refuses(observe(particles_of(&s), CLV_GEOMETRY_UNSTATED, &error), "is not round");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cones_give_their_angle_and_their_place),
        cmocka_unit_test(heavy_noise_far_strays_and_a_million_points_change_little),
        cmocka_unit_test(loose_grains_beyond_the_toe_do_not_lengthen_the_run_out),
        cmocka_unit_test(planar_heaps_are_found_whichever_way_they_lie),
        cmocka_unit_test(profiles_are_levelled_and_may_be_spun),
        cmocka_unit_test(a_coarse_mesh_is_sampled_between_its_vertices),
        cmocka_unit_test(particles_are_stood_on_their_floor),
        cmocka_unit_test(what_is_no_whole_heap_on_a_table_is_refused),
        cmocka_unit_test(a_ridge_is_not_taken_for_a_round_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
