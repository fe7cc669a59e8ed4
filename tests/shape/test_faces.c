/* Polygons must give triangles of their own area, however they are listed and however they lie. */
#include "support/support.h"

#include "base/memory.h"
#include "base/random.h"
#include "shape/import/import.h"
#include "support/command.h"
#include "support/mesh_files.h"

typedef struct polygon {
    size_t size;
    double corners[24][2];
} polygon;

/* An L, a T, a U with corners in line, stairs, a dart, a spiral, a frame with a seam to its hole, and an L
 * that repeats a corner. */
static const polygon hollow[] = {
    {6, {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}},
    {8, {{1, 0}, {2, 0}, {2, 1}, {3, 1}, {3, 2}, {0, 2}, {0, 1}, {1, 1}}},
    {11, {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}},
    {8, {{0, 0}, {3, 0}, {3, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 3}, {0, 3}}},
    {4, {{0, 0}, {4, 1}, {0, 2}, {3, 1}}},
    {12, {{0, 0}, {5, 0}, {5, 5}, {1, 5}, {1, 2}, {3, 2}, {3, 3}, {2, 3}, {2, 4}, {4, 4}, {4, 1}, {0, 1}}},
    {10, {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}},
    {7, {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}}},
};

static double shoelace_area(const polygon *flat) {
    double twice = 0;
    for (size_t i = 0; i < flat->size; i++) {
        const double *from = flat->corners[i], *to = flat->corners[(i + 1) % flat->size];
        twice += from[0] * to[1] - from[1] * to[0];
    }
    return twice / 2;
}

typedef struct listing {
    size_t start;
    bool backwards, as_ply;
    clv_quat turn;
} listing;

static bool import_face(const polygon *flat, listing how, clv_import *import, clv_error *error) {
    clv_text text = {0};
    if (how.as_ply) {
        clv_text_printf(
            &text,
            "ply\nformat ascii 1.0\nelement vertex %zu\nproperty float x\nproperty float y\n"
            "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n",
            flat->size);
    }
    for (size_t i = 0; i < flat->size; i++) {
        clv_vec3 point = clv_rotate(how.turn, (clv_vec3){flat->corners[i][0], flat->corners[i][1], 1});
        clv_text_printf(&text, "%s%.6f %.6f %.6f\n", how.as_ply ? "" : "v ", point.x, point.y, point.z);
    }
    clv_text_printf(&text, how.as_ply ? "%zu" : "f", flat->size);
    for (size_t i = 0; i < flat->size; i++) {
        clv_text_printf(&text, " %zu",
                        (how.start + (how.backwards ? flat->size - i : i)) % flat->size + !how.as_ply);
    }
    clv_text_printf(&text, "\n");
    bool ok = clv_import_mesh(how.as_ply ? "face.ply" : "face.obj", (clv_bytes){text.bytes, text.length},
                              import, error);
    clv_text_free(&text);
    return ok;
}

static void assert_covered(const polygon *flat, listing how) {
    clv_import import;
    assert_succeeds(import_face(flat, how, &import, &error));
    assert_relative(clv_mesh_area(&import.mesh), shoelace_area(flat), 1e-5);
    clv_vec3 normal = clv_rotate(how.turn, (clv_vec3){0, 0, how.backwards ? -1 : 1});
    for (size_t i = 0; i < import.mesh.triangle_count; i++) {
        assert_below(-1e-4, clv_dot(clv_triangle_area_vector(&import.mesh, i), normal));
    }
    clv_import_free(&import);
}

TEST(hollow_faces_keep_their_area_from_any_corner_in_any_pose) {
    clv_random random = clv_random_stream(1, "poses", 0);
    for (const polygon *flat = hollow; flat < hollow + CLV_COUNT_OF(hollow); flat++) {
        for (size_t i = 0; i < 8 * flat->size; i++) {
            assert_covered(flat,
                           (listing){i / 8, i & 1, i & 2, i & 4 ? clv_random_turn(&random) : CLV_NO_TURN});
        }
    }
}

/* Bars of whole heights on one base have many corners in line. */
TEST(random_skylines_keep_their_area) {
    clv_random random = clv_random_stream(2, "skylines", 0);
    for (size_t trial = 0; trial < 200; trial++) {
        size_t bars = 2 + clv_random_below(&random, 10);
        polygon flat = {2 + 2 * bars, {{0, 0}, {(double)bars, 0}}};
        for (size_t i = 0; i < 2 * bars; i++) {
            size_t side = bars - (i + 1) / 2;
            flat.corners[2 + i][0] = (double)side;
            flat.corners[2 + i][1] =
                i % 2 ? flat.corners[1 + i][1] : 1 + (double)clv_random_below(&random, 4);
        }
        assert_covered(&flat, (listing){trial, trial & 1, trial & 2,
                                        trial & 4 ? clv_random_turn(&random) : CLV_NO_TURN});
    }
}

TEST(a_face_that_crosses_itself_is_refused_by_name) {
    static const polygon crossed[] = {
        {4, {{0, 0}, {1, 1}, {1, 0}, {0, 1}}},
        {4, {{0, 0}, {3, 3}, {3, 0}, {0, 1}}},
        {5, {{0, 5}, {-3, -4}, {5, 2}, {-5, 2}, {3, -4}}},
        {6, {{0, 0}, {1, 1}, {3, 3}, {3, -1}, {1, 1}, {0, 2}}},
    };
    for (size_t i = 0; i < 2 * CLV_COUNT_OF(crossed); i++) {
        clv_import import;
        assert_refuses(
            import_face(&crossed[i / 2], (listing){.as_ply = i % 2, .turn = CLV_NO_TURN}, &import, &error),
            "face 1, with");
        clv_import_free(&import);
    }
}

#define ELL_AT(z) "v 0 0 " z "\nv 2 0 " z "\nv 2 1 " z "\nv 1 1 " z "\nv 1 2 " z "\nv 0 2 " z "\n"

TEST(a_grain_with_hollow_faces_has_its_true_surface) {
    clv_scan scan = imported(typed_file(
        "ell.obj",
        ELL_AT("0") ELL_AT("1") "f 1 6 5 4 3 2\nf 7 8 9 10 11 12\nf 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\n"
                                "f 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n"));
    assert_relative(clv_mesh_area(&scan.surface) * scan.size * scan.size, 2 * 3 + 8, 1e-12);
    clv_scan_free(&scan);
}

TEST(a_ball_falls_through_the_notch_of_a_shelf) {
    scratch_file("shelf.obj", ELL_AT("1") "f 1 2 3 4 5 6\n");
    scratch_file("ball.csv", "x,y,z,radius\n1.2,1.2,1.2,0.05\n");
    scratch_file("shelf.yaml", "grains: {source: sphere, size: 100 mm}\nmaterial: {young: 5 MPa}\nstages:\n"
                               "  - plane: floor\n  - mesh: {name: shelf, file: shelf.obj, unit: m}\n"
                               "  - load: ball.csv\n  - run: 3 s\n  - report: {rests_m: com_z}\n");
    const outcome *result = colluvia("compare shelf.yaml --engines dem,bullet --threads 1 --json");
    for (size_t i = 0; i < 2; i++) {
        assert_near(number_in(run_in(result, i), "rests_m"), 0.05, 0.001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hollow_faces_keep_their_area_from_any_corner_in_any_pose),
        cmocka_unit_test(random_skylines_keep_their_area),
        cmocka_unit_test(a_face_that_crosses_itself_is_refused_by_name),
        cmocka_unit_test(a_grain_with_hollow_faces_has_its_true_surface),
        cmocka_unit_test(a_ball_falls_through_the_notch_of_a_shelf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
