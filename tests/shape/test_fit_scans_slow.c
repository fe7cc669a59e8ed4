/* Shape representations for real scans. With `--table FOLDER` this program prints the table of docs/shapes.md
 * instead.
 */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "base/number.h"
#include "shape/fit.h"
#include "support/solids.h"
#include "support/support.h"

typedef struct representation {
    const char *name;
    clv_fit_options options;
} representation;

enum { SPHERE, CLUMP_5, CLUMP_20, CLUMP_100, CLUMP_754, WITHIN_1_PERCENT, HULL, PARTS, MESH };

static const representation representations[] = {
    {"Sphere", {.kind = CLV_SHAPE_SPHERE}},
    {"Clump of 5", {CLV_SHAPE_CLUMP, .spheres = 5}},
    {"Clump of 20", {CLV_SHAPE_CLUMP, .spheres = 20}},
    {"Clump of 100", {CLV_SHAPE_CLUMP, .spheres = 100}},
    {"Clump of 754", {CLV_SHAPE_CLUMP, .spheres = 754}},
    {"Clump to 1%", {CLV_SHAPE_CLUMP, .clump_tolerance = 0.01}},
    {"Hull, 64 vertices", {CLV_SHAPE_HULL, .hull_vertices = 64}},
    {"8 parts", {CLV_SHAPE_PARTS, .hull_vertices = 64, .parts = 8}},
    {"Mesh, 500 triangles", {CLV_SHAPE_MESH, .triangles = 500}},
};

static clv_scan_set load(const char *path) {
    clv_scan_set set = {0};
    assert_succeeds(clv_scan_set_load(&set, path, 1, NULL, &error));
    assert_true(set.count > 0);
    return set;
}

static clv_shape fitted(const clv_scan *scan, size_t which) {
    clv_shape shape;
    assert_succeeds(clv_fit_shape(scan, &representations[which].options, &shape, &error));
    assert_near(shape.fit.volume, 0, 3e-3);
    return shape;
}

static double surface_error(const clv_scan *scan, size_t which) {
    clv_shape shape = fitted(scan, which);
    double rms = shape.fit.surface_rms;
    clv_shape_free(&shape);
    return rms;
}

TEST(finer_representations_fit_stones_better) {
    clv_scan_set stones = load(shared_path("scans/stones").string);
    for (size_t i = 0; i < stones.count; i += 22) {
        const clv_scan *stone = &stones.scans[i];
        double with_20 = surface_error(stone, CLUMP_20);
        assert_below(with_20, surface_error(stone, CLUMP_5));
        assert_below(surface_error(stone, CLUMP_100), with_20);
        assert_below(surface_error(stone, PARTS), surface_error(stone, HULL));
        assert_below(surface_error(stone, WITHIN_1_PERCENT), 0.01);
    }
    clv_scan_set_free(&stones);
}

TEST(a_tolerance_out_of_reach_is_refused_with_the_best_reached) {
    clv_scan_set stone = load(shared_path("scans/stones/stone_000.obj").string);
    clv_fit_options options = {CLV_SHAPE_CLUMP, .clump_tolerance = 1e-5};
    clv_shape shape;
    assert_refuses(clv_fit_shape(stone.scans, &options, &shape, &error), "the best reached 0.00");
    clv_scan_set_free(&stone);
}

TEST(a_rough_scan_decimates_without_folds) {
    clv_scan_set rough = load(shared_path("scans/eesd/1.stl").string);
    clv_shape shape = fitted(rough.scans, MESH);
    assert_closed_outwards(shape.meshes);
    assert_in_range(shape.meshes->triangle_count, 450, 500);
    clv_shape_free(&shape);
    clv_scan_set_free(&rough);
}

/* The rows under the header of a table of five columns. */
static size_t read_rows(const char *path, double rows[][5], size_t limit) {
    clv_text text;
    assert_succeeds(clv_read_file(path, 1 << 20, &text, &error));
    size_t count = 0;
    for (char *next = strchr(text.bytes, '\n'); count < limit && next[1]; count++) {
        for (int column = 0; column < 5; column++) {
            rows[count][column] = clv_strtod(next + 1, &next);
        }
    }
    clv_text_free(&text);
    return count;
}

/* The reference is itself good to about 0.1%: it gives four slightly different unions one mass. */
TEST(clump_tables_have_the_reference_masses) {
    double rows[80][5] = {0}, masses[4][5] = {0};
    assert_int_equal(read_rows(SOURCE_DIR "/benchmarks/peers/clump-template.csv", rows, 80), 80);
    assert_int_equal(read_rows(SOURCE_DIR "/benchmarks/peers/clump-mass.csv", masses, 4), 4);
    for (int shape = 0; shape < 4; shape++) {
        clv_sphere spheres[20];
        for (int i = 0; i < 20; i++) {
            const double *row = rows[20 * shape + i];
            spheres[i] = (clv_sphere){{row[1], row[2], row[3]}, row[4]};
        }
        clv_scan scan;
        assert_succeeds(clv_scan_from_spheres("template", spheres, 20, &scan, &error));
        double mass = 2650 * CLV_UNIT_VOLUME * pow(scan.size, 3);
        clv_vec3 inertia = clv_scale(scan.inertia, mass * scan.size * scan.size);
        assert_relative(mass, masses[shape][1], 2e-3);
        assert_relative(inertia.x, masses[shape][2], 2e-3);
        assert_relative(inertia.y, masses[shape][3], 2e-3);
        assert_relative(inertia.z, masses[shape][4], 2e-3);
        clv_scan_free(&scan);
    }
}

/* The finest clump takes seconds, so it is fitted to every eleventh scan. */
static void print_row(const clv_scan_set *set, size_t which) {
    clv_fit_error sum = {0}, worst = {0};
    double count = 0, spheres = 0;
    clock_t start = clock();
    for (size_t i = 0; i < set->count; i += which == CLUMP_754 ? 11 : 1) {
        clv_shape shape = fitted(&set->scans[i], which);
        count++;
        spheres += (double)shape.sphere_count;
        sum.surface_rms += shape.fit.surface_rms;
        sum.surface_max += shape.fit.surface_max;
        sum.inertia += shape.fit.inertia;
        worst.surface_rms = fmax(worst.surface_rms, shape.fit.surface_rms);
        worst.inertia = fmax(worst.inertia, shape.fit.inertia);
        worst.volume = fmax(worst.volume, fabs(shape.fit.volume));
        clv_shape_free(&shape);
    }
    double milliseconds = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC / count;
    printf("| %s | %.0f | %.0f | %.2f (%.2f) | %.1f | %.2f (%.1f) | %.2f | %.0f |\n",
           representations[which].name, count, spheres / count, 100 * sum.surface_rms / count,
           100 * worst.surface_rms, 100 * sum.surface_max / count, 100 * sum.inertia / count,
           100 * worst.inertia, 100 * worst.volume, milliseconds);
}

int main(int count, char **arguments) {
    if (count == 3 && strcmp(arguments[1], "--table") == 0) {
        clv_scan_set set = load(arguments[2]);
        for (size_t which = 0; which < CLV_COUNT_OF(representations); which++) {
            print_row(&set, which);
        }
        clv_scan_set_free(&set);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finer_representations_fit_stones_better),
        cmocka_unit_test(a_tolerance_out_of_reach_is_refused_with_the_best_reached),
        cmocka_unit_test(a_rough_scan_decimates_without_folds),
    };
    const struct CMUnitTest without_scans[] = {cmocka_unit_test(clump_tables_have_the_reference_masses)};
    if (cmocka_run_group_tests(without_scans, NULL, NULL) != 0) {
        return EXIT_FAILURE;
    }
    return have_shared() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
