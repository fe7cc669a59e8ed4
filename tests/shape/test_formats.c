/* The forms in which programs save a sound mesh, and the ways a file gets damaged. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "shape/import/words.h"
#include "support/mesh_files.h"
#include "support/solids.h"
#include "support/support.h"

static const mesh_form text_forms[] = {TEXT_STL, TEXT_PLY, TEXT_OBJ};

/* A prism of height 2 on a notched pentagon of area 8, which a fan from its first corner would overlap. */
#define PRISM_POINTS(v)                                                                                      \
    v "0 3 0\n" v "0 0 0\n" v "4 0 0\n" v "4 3 0\n" v "2 1 0\n" v "0 3 2\n" v "0 0 2\n" v "4 0 2\n" v        \
      "4 3 2\n" v "2 1 2\n"
static const double PRISM_VOLUME = 16;

static mesh_file prism_obj(void) {
    return typed_file("prism.obj", PRISM_POINTS("v ") "f 1 5 4 3 2\nf 6 7 8 9 10\nf 1 2 7 6\nf 2 3 8 7\n"
                                                      "f 3 4 9 8\nf 4 5 10 9\nf 5 1 6 10\n");
}

static mesh_file ell(mesh_form form) {
    return saved_as(form, fine_ell());
}

static void assert_clean(mesh_file file) {
    assert_imports(file, ELL_VOLUME, NULL);
}

static mesh_file with_count(mesh_file stl, size_t count) {
    for (int i = 0; i < 4; i++) {
        stl.contents.bytes[80 + i] = (char)(count >> 8 * i);
    }
    return stl;
}

static mesh_file titled_solid(mesh_file stl) {
    return replaced(stl, "synthetic", "solid abc");
}

TEST(every_form_gives_the_same_bits) {
    clv_scan first = imported(ell(BINARY_STL));
    for (mesh_form form = 0; form < FORM_COUNT; form++) {
        assert_clean(ell(form));
        clv_scan scan = imported(ell(form));
        assert_int_equal(scan.surface.vertex_count, scan.surface.triangle_count / 2 + 2);
        assert_memory_equal(scan.surface.vertices, first.surface.vertices,
                            first.surface.vertex_count * sizeof(clv_vec3));
        clv_scan_free(&scan);
    }
    clv_scan_free(&first);
}

TEST(survey_coordinates_and_sand_in_metres_keep_their_precision) {
    for (mesh_form form = 0; form < FORM_COUNT; form++) {
        clv_mesh sand = {0};
        add_part(&sand, fine_ell(), 0x1p-18, (clv_vec3){0});
        assert_imports(saved_as(form, sand), ELL_VOLUME * 0x1p-54, NULL);

        clv_mesh far = {0};
        add_part(&far, fine_ell(), form == BINARY_STL ? 4 : 0x1p-6, (clv_vec3){888600, 6671300, 250});
        if (form == BINARY_STL) {
            assert_import_refused(saved_as(form, far), "32-bit coordinates are rounded to 0.5");
        } else {
            assert_imports(saved_as(form, far), ELL_VOLUME * 0x1p-18, NULL);
        }
    }
}

static mesh_file in_upper_case(mesh_file file) {
    for (size_t i = 0; i < file.contents.length; i++) {
        file.contents.bytes[i] = (char)toupper(file.contents.bytes[i]);
    }
    return file;
}

static mesh_file in_utf16(mesh_file file, bool big_endian) {
    mesh_file wide = typed_file(file.name, big_endian ? "\xfe\xff" : "\xff\xfe");
    for (size_t i = 0; i < file.contents.length; i++) {
        char unit[2] = {0};
        unit[big_endian] = file.contents.bytes[i];
        clv_text_append(&wide.contents, unit, 2);
    }
    clv_text_free(&file.contents);
    return wide;
}

TEST(text_reads_alike_however_it_was_saved) {
    static const char *const changes[][2] = {{"\n", "\r\n"}, {"\n", "\r"},      {"\n", " \n\n\t "},
                                             {" ", "\t "},   {"e+00", "D+000"}, {"e-01", "E-001"}};
    for (size_t i = 0; i < CLV_COUNT_OF(text_forms); i++) {
        mesh_form form = text_forms[i];
        for (size_t k = 0; k < CLV_COUNT_OF(changes); k++) {
            assert_clean(replaced(ell(form), changes[k][0], changes[k][1]));
        }
        assert_clean(wrapped("\xef\xbb\xbf", ell(form), ""));
        assert_clean(wrapped("\n  ", ell(form), "\x1a"));
        assert_clean(in_upper_case(ell(form)));
        assert_clean(in_utf16(ell(form), true));
        assert_clean(in_utf16(ell(form), false));
        assert_imports(replaced(ell(form), ".", ","), ELL_VOLUME, "commas as decimal points");
    }
}

TEST(numbers_are_rounded_as_by_strtod) {
    clv_random random = clv_random_stream(1, "numbers", 0);
    for (int trial = 0; trial < 20000; trial++) {
        char text[80];
        double value = clv_random_normal(&random) * pow(10, clv_random_between(&random, -25, 25));
        snprintf(text, sizeof text, trial % 2 ? "%.*f" : "%+.*e", (int)clv_random_below(&random, 18), value);
        clv_words words = clv_words_of((clv_bytes){text, strlen(text)});
        double read = 0;
        assert_succeeds(clv_word_to_coordinate(&words, clv_next_word(&words), &read, &error));
        assert_near(read, strtod(text, NULL), 0);
    }
}

TEST(doubtful_numbers_are_refused) {
    assert_import_refused(replaced(prism_obj(), "v 4 ", "v 4,000 "), "decimals or thousands");
    assert_import_refused(replaced(replaced(prism_obj(), "v 4 ", "v 4,0 "), "v 2 ", "v 2.0 "),
                          "decimals or thousands");
    static const char *const numbers[] = {"nan", "-inf",    "1.#QNAN", "1e999", "0x4",  "4mm",
                                          "4,",  "1,000.5", "--4",     "4.0e",  "4.0.0"};
    for (size_t i = 0; i < CLV_COUNT_OF(numbers); i++) {
        mesh_file file = replaced(replaced(prism_obj(), "v 4 0 0", "v 4 0 @"), "@", numbers[i]);
        assert_import_refused(file, "line 3 has '");
    }
    for (mesh_form form = 0; form < FORM_COUNT; form++) {
        clv_mesh mesh = fine_ell();
        mesh.vertices[7].y = NAN;
        bool is_text = form == TEXT_STL || form == TEXT_PLY || form == TEXT_OBJ;
        assert_import_refused(saved_as(form, mesh), is_text ? "'nan' where a finite number" : "NaN");
    }
    assert_import_refused(replaced(prism_obj(), "v 4 ", "v 4e200 "), "beyond 1e+30");
}

TEST(a_binary_stl_is_read_by_its_size) {
    clv_mesh mesh = fine_ell();
    size_t count = mesh.triangle_count;
    clv_mesh_free(&mesh);
    const size_t wrong_counts[] = {0, count - 10, count + 1, UINT32_MAX};
    for (size_t i = 0; i < CLV_COUNT_OF(wrong_counts); i++) {
        assert_imports(with_count(ell(BINARY_STL), wrong_counts[i]), ELL_VOLUME, "where the header declares");
    }
    assert_clean(titled_solid(ell(BINARY_STL)));
    assert_clean(replaced(ell(BINARY_STL), "synthetic", "ply scan "));
    assert_imports(wrapped("", titled_solid(ell(BINARY_STL)), "\r\n"), ELL_VOLUME,
                   "bytes after the last facet (2)");
}

TEST(a_text_stl_may_have_any_normals_names_and_solids) {
    assert_clean(replaced(ell(TEXT_STL), "normal 0 0 0", "normal -1.#IND00 nan 0"));
    assert_clean(replaced(ell(TEXT_STL), "facet normal 0 0 0", "facet"));
    assert_clean(replaced(ell(TEXT_STL), " grain", " Gr\xc3\xa8s 7 facet vertex"));
    assert_clean(replaced(ell(TEXT_STL), " grain", ""));
    assert_clean(replaced(ell(TEXT_STL), "end", "end "));
    assert_clean(replaced(ell(TEXT_STL), "endfacet\n", "endfacet\nendsolid\nsolid next\n"));
    assert_imports(replaced(ell(TEXT_STL), "endsolid grain\n", ""), ELL_VOLUME, "endsolid");
    assert_import_refused(replaced(ell(TEXT_STL), "endloop", "endlop"), "line 7 has 'endlop'");
}

static mesh_file prism_ply(void) {
    return typed_file(
        "prism.ply",
        "ply\nformat ascii 1.0\nmade by a scanner\nelement face 7\ncomment\nobj_info mm\n"
        "property list uint8 int32 vertex_index\nproperty list uchar float texcoord\nelement vertex 10\n"
        "property uchar red\nproperty float x\nproperty float y\nproperty float z\nelement material 1\n"
        "property float shine\nend_header\n5 0 4 3 2 1 0\n5 5 6 7 8 9 2 0.5 0.5\n4 0 1 6 5 0\n4 1 2 7 6 0\n"
        "4 2 3 8 7 0\n4 3 4 9 8 0\n4 4 0 5 9 0\n" PRISM_POINTS("255 ") "0.5\n");
}

TEST(a_ply_follows_its_header) {
    assert_imports(prism_ply(), PRISM_VOLUME, NULL);
    assert_import_refused(replaced(prism_ply(), "float z", "float w"), "x, y and z");
    assert_import_refused(replaced(prism_ply(), "vertex_index", "corners"), "vertex_indices");
    assert_import_refused(replaced(prism_ply(), "float x", "real x"), "'real' where a PLY type");
    assert_import_refused(replaced(prism_ply(), "material 1", "material 0"), "more than its header declares");
    assert_import_refused(replaced(prism_ply(), "255 4 0 0", "255 4 000 0 0"), "more values than the header");
    assert_import_refused(replaced(prism_ply(), "4 4 0 5 9", "4 4 0 5 10"), "does not exist");
    assert_import_refused(replaced(prism_ply(), "4 4 0 5 9", "4 4 -1 5 9"), "does not exist");
    assert_import_refused(replaced(prism_ply(), "element face", "element tristrips"), "triangle strips");
    assert_import_refused(replaced(prism_ply(), "face 7", "face 0"), "point cloud, with 10 points");
    assert_import_refused(replaced(replaced(ell(LITTLE_PLY), "uchar int", "char int"), "\x03", "\xfd"),
                          "negative length");
    assert_clean(wrapped("", ell(LITTLE_PLY), "\n"));
    assert_imports(wrapped("", ell(BIG_PLY), "end"), ELL_VOLUME, "bytes after the last record (3)");
}

TEST(binary_ply_records_may_begin_with_a_line_feed) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < CLV_COUNT_OF(line_ends); i++) {
        clv_mesh mesh = box_solid((clv_vec3){1, 2, 3});
        mesh.vertices[0].x *= 1 + 10 * 0x1p-52;
        mesh_file body = saved_as(LITTLE_PLY, mesh);
        char *records = strstr(body.contents.bytes, "end_header\n") + strlen("end_header\n");
        assert_int_equal(*records, '\n');
        mesh_file file = {.name = body.name};
        size_t header_size = (size_t)(records - body.contents.bytes);
        clv_text_append(&file.contents, body.contents.bytes, header_size);
        file = replaced(file, "\n", line_ends[i]);
        clv_text_append(&file.contents, records, body.contents.length - header_size);
        clv_text_free(&body.contents);
        assert_imports(file, 6, NULL);
    }
}

TEST(an_obj_may_have_polygons_groups_and_extras) {
    static const char *const changes[][2] = {
        {"f 1 2 7 6", "f -10 -9 -4 -5"},
        {"f 1 2 7 6", "f 1/1/1 2//1 7/2 6/"},
        {"f 1 2 7 6", "f 1 2 \\\n7\\\r\n 6"},
        {"f 1 2 7 6", "g other\nusemtl stone\nf 1 2 7 6 # side"},
        {"v 0 3 0", "mtllib absent.mtl\nvt 0 0\nvn 0 0 1\nv 0 3 0 0.5 0.4 0.3"},
        {"f 5 1 6 10\n", "f 5 1 6 10"},
        {"v 0 0 0", "# C:\\scans\\\nv -0 +0 .0 1"},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(changes); i++) {
        assert_imports(replaced(prism_obj(), changes[i][0], changes[i][1]), PRISM_VOLUME, NULL);
    }
    assert_imports(wrapped("", prism_obj(), "l 1 2\np 3\nf 1 2\n"), PRISM_VOLUME,
                   "stray lines and points (3)");
    assert_import_refused(replaced(prism_obj(), "v 2 1 2\n", ""), "it needs 10, and the file has 9");
    assert_import_refused(replaced(prism_obj(), "f 1 2", "f 0 2"), "line 13 uses vertex 0");
    assert_import_refused(replaced(prism_obj(), "f 1 2", "f -11 2"), "does not exist");
    assert_import_refused(typed_file("cut.obj", "v 1 2 3\nv 4 5 6"), "point cloud or was cut short");
    assert_import_refused(typed_file("cloud.obj", PRISM_POINTS("v ")), "point cloud");
}

TEST(hollow_polygons_are_triangulated_without_overlap) {
    clv_scan scan = imported(prism_obj());
    double area = 0;
    for (size_t i = 0; i < scan.surface.triangle_count; i++) {
        area += clv_length(clv_triangle_area_vector(&scan.surface, i)) * scan.size * scan.size;
    }
    assert_relative(area, 2 * 8 + 2 * (10 + 4 * sqrt(2)), 1e-12);
    clv_scan_free(&scan);
}

TEST(a_face_with_many_corners_in_line_is_split) {
    enum { STEPS = 64 };
    mesh_file pyramid = typed_file("pyramid.obj", "v 0 0 64\n");
    for (int i = 0; i < 4 * STEPS; i++) {
        clv_vec3 point = {STEPS / 2.0, i % STEPS - STEPS / 2.0, 0};
        for (int turn = 0; turn < i / STEPS; turn++) {
            point = (clv_vec3){-point.y, point.x, 0};
        }
        clv_text_printf(&pyramid.contents, "v %g %g 0\nf 1 %d %d\n", point.x, point.y, 2 + i,
                        2 + (i + 1) % (4 * STEPS));
    }
    clv_text_printf(&pyramid.contents, "f");
    for (int i = 4 * STEPS + 1; i > 1; i--) {
        clv_text_printf(&pyramid.contents, " %d", i);
    }
    assert_imports(wrapped("", pyramid, "\n"), pow(STEPS, 3) / 3, NULL);
}

/* An OBJ that is cut between two lines cannot be told from one with a hole. */
TEST(a_file_that_lost_its_last_faces_is_not_patched_up) {
    for (mesh_form form = 0; form < FORM_COUNT; form++) {
        mesh_file file = ell(form);
        size_t least_loss = form == TEXT_STL ? sizeof "\nendsolid grain\n" : 2;
        for (size_t loss = least_loss; loss <= file.contents.length; loss += loss < 250 ? 1 : loss / 20) {
            size_t size = file.contents.length - loss;
            clv_scan scan;
            if (form != TEXT_OBJ || size == 0 || file.contents.bytes[size - 1] != '\n') {
                assert_refuses(clv_scan_from_bytes(file.name, file.contents.bytes, size, &scan, &error), "");
            }
        }
        file.contents.length -= 100;
        file.contents.length -= file.contents.bytes[file.contents.length - 1] == '\n';
        assert_import_refused(file, "cut short");
    }
    assert_import_refused(typed_file("a.ply", "ply\nformat ascii 1.0\nelement vertex 8\n"),
                          "inside the header");
}

TEST(what_is_no_mesh_is_named) {
    assert_import_refused(typed_file("a.stl", ""), "empty");
    assert_import_refused(typed_file("a.obj", " \r\n"), "empty");
    assert_import_refused(typed_file("a.stl", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
    assert_import_refused(typed_file("a.ply", "<!DOCTYPE html>"), "web page");
    assert_import_refused(typed_file("a.stl", "PK\x03\x04"), "zip");
    assert_import_refused(typed_file("a.step", "ISO-10303-21;\n"), "no STL, PLY or OBJ");
}

TEST(the_contents_count_for_more_than_the_extension) {
    for (mesh_form form = 0; form < TEXT_OBJ; form++) {
        mesh_file file = ell(form);
        file.name = "misnamed.obj";
        assert_clean(file);
    }
}

TEST(declared_sizes_are_not_trusted) {
    assert_import_refused(replaced(prism_ply(), "face 7", "face 10000001"), "limit of 10000000 triangles");
    assert_import_refused(replaced(prism_ply(), "vertex 10", "vertex 999999999999"),
                          "limit of 30000000 vertices");
    assert_import_refused(replaced(prism_ply(), "material 1", "material 999999999999"), "cut short");
    assert_imports(replaced(prism_ply(), "end_header", "element void 999999999999\nend_header"), PRISM_VOLUME,
                   NULL);
    mesh_file file = wrapped("", prism_obj(), "f");
    for (int i = 0; i < 1025; i++) {
        clv_text_printf(&file.contents, " 1");
    }
    assert_import_refused(file, "limit of 1024 corners");
}

TEST(a_file_whose_end_was_never_written_is_not_patched_up) {
    for (mesh_form form = 0; form < FORM_COUNT; form++) {
        mesh_file file = ell(form);
        size_t loss = form == LITTLE_PLY || form == BIG_PLY ? 39 : 100;
        memset(file.contents.bytes + file.contents.length - loss, 0, loss);
        assert_import_refused(file, "cut short");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_bits),
        cmocka_unit_test(survey_coordinates_and_sand_in_metres_keep_their_precision),
        cmocka_unit_test(text_reads_alike_however_it_was_saved),
        cmocka_unit_test(numbers_are_rounded_as_by_strtod),
        cmocka_unit_test(doubtful_numbers_are_refused),
        cmocka_unit_test(a_binary_stl_is_read_by_its_size),
        cmocka_unit_test(a_text_stl_may_have_any_normals_names_and_solids),
        cmocka_unit_test(a_ply_follows_its_header),
        cmocka_unit_test(binary_ply_records_may_begin_with_a_line_feed),
        cmocka_unit_test(an_obj_may_have_polygons_groups_and_extras),
        cmocka_unit_test(hollow_polygons_are_triangulated_without_overlap),
        cmocka_unit_test(a_face_with_many_corners_in_line_is_split),
        cmocka_unit_test(a_file_that_lost_its_last_faces_is_not_patched_up),
        cmocka_unit_test(what_is_no_mesh_is_named),
        cmocka_unit_test(the_contents_count_for_more_than_the_extension),
        cmocka_unit_test(declared_sizes_are_not_trusted),
        cmocka_unit_test(a_file_whose_end_was_never_written_is_not_patched_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
