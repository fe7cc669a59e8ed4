/* The report as a reader meets it, in Chromium with no network. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "io/replay_files.h"
#include "report/page/assets.h"
#include "shape/builtin.h"
#include "shape/grain.h"
#include "support/browser.h"
#include "support/command.h"

enum { LAPTOP = 1280, PHONE = 360, PANELS = 3 };

#define AWKWARD "=<script>alert(1)<img src=x onerror=alert(2)>\"'&amp;<!--{{title}}"

static void write_inputs(void) {
    assert_succeeds(clv_make_folder(scratch_path("scans").string, &error));
    const clv_text grain = {.bytes = (char *)clv_builtin_files[0].bytes, .length = clv_builtin_files[0].size};
    assert_succeeds(clv_write_file(scratch_path("scans/good.stl").string, &grain, &error));
    scratch_file("scans/" AWKWARD ".stl", "solid nothing\n");
    clv_text profile = {0};
    clv_text_printf(&profile, "x,z\n");
    for (int i = 0; i <= 100; i++) {
        clv_text_printf(&profile, "%g,%g\n", 0.002 * i, fmax(0, 0.06 - 0.0008 * i));
    }
    scratch_file(AWKWARD ".csv", profile.bytes);
    clv_text_free(&profile);
}

static int set_up(void **state) {
    (void)state;
    write_inputs();
    const outcome *result = colluvia(
        "compare --grains scans --skip-bad --observed =*.csv --out out --threads 1 --set grains.count=24 "
        "--set experiment.radius=55mm --set dem.spheres=4 --set material.young=10MPa --set ca.cells=32");
    assert_int_equal(result->status, 0);
    start_browser();
    open_page(scratch_path("out/report.html").string, LAPTOP, "");
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    stop_browser();
    return 0;
}

/* Keeps each panel's pixels, and gives the least share of them that differ from those kept before. The first
 * call compares with white. */
static double least_change(size_t panels) {
    char script[800];
    snprintf(
        script, sizeof script,
        "Math.min(...[...document.querySelectorAll('#stages canvas')].map(it => {"
        "const copy = new OffscreenCanvas(it.width, it.height).getContext('2d'); copy.drawImage(it, 0, 0);"
        "const now = new Uint32Array(copy.getImageData(0, 0, it.width, it.height).data.buffer);"
        "const changed = now.filter((pixel, i) => pixel !== (it.kept ? it.kept[i] : 0xFFFFFFFF) && "
        "pixel).length;"
        "it.kept = now; return changed / now.length; }).slice(0, %zu))",
        panels);
    return page_number(script);
}

TEST(the_slider_changes_the_picture_of_every_engine) {
    assert_int_equal(page_number("document.querySelectorAll('#stages canvas').length"), PANELS);
    assert_below(0.05, least_change(PANELS));
    assert_true(least_change(PANELS) == 0);
    click_on("time", 0.3);
    assert_near(page_number("Number(document.getElementById('time').value)"), 300, 20);
    assert_below(0.03, least_change(PANELS));
    assert_string_equal(page_complaints(), "");
}

TEST(the_colouring_and_the_cut_change_the_grains) {
    page_number("{ const it = document.getElementById('colour'); it.value = 'speed'; return "
                "it.dispatchEvent(new Event('input')); }");
    assert_below(0.01, least_change(2));
    assert_contains(page_string("document.getElementById('key').textContent"), "Speed (m/s)");
    click_on("cut", 0.5);
    assert_below(0.005, least_change(2));
    assert_string_equal(page_complaints(), "");
}

TEST(the_viewer_puts_a_grain_where_it_was_recorded) {
    clv_replay replay;
    assert_succeeds(clv_read_replay(scratch_path("out/runs/bullet-hull-seed-1").string, &replay, &error));
    const clv_replay_frame *frame = &replay.frames[replay.frame_count / 4];
    clv_grain grain = {.size = replay.grains[7].size,
                       .position = clv_replay_place(&frame->grains[7]),
                       .orientation = clv_replay_turn(&frame->grains[7])};
    clv_vec3 corner = clv_grain_point(&grain, clv_mesh_corner(&replay.shapes[0].meshes[0], 0, 0));
    char script[900];
    snprintf(script, sizeof script,
             "{ const data = JSON.parse(document.getElementById('replay-data').textContent);"
             "const stage = new Stage(data.runs[0], data); stage.show(%.9g, {cut: false});"
             "const {position, place, turn} = stage.batches[0].attributes;"
             "return new THREE.Vector3().fromArray(position.array).multiplyScalar(place.getW(7))"
             ".applyQuaternion(new THREE.Quaternion().fromArray(turn.array, 4 * 7).normalize())"
             ".add(new THREE.Vector3().fromArray(place.array, 4 * 7)).distanceTo(new THREE.Vector3(%.9g, "
             "%.9g, %.9g)); }",
             frame->time, corner.x, corner.y, corner.z);
    assert_below(page_number(script), 0.02 * grain.size);
    clv_replay_free(&replay);
}

TEST(an_awkward_file_name_stays_plain_text) {
    assert_contains(page_string("document.getElementById('warnings').textContent"), AWKWARD ".stl");
    assert_contains(page_string("document.getElementById('answer').textContent"), AWKWARD ".csv");
    assert_contains(page_string("document.querySelector('#figure-observed img').alt"), AWKWARD ".csv");
    assert_int_equal(page_number("document.scripts.length"), 3);
    assert_int_equal(page_number("document.querySelectorAll('[onerror]').length"), 0);
    page_number("(window.drawings = [...document.querySelectorAll('img[src*=\"image/svg\"]')].map(it => new "
                "DOMParser()"
                ".parseFromString(decodeURIComponent(it.src.slice(it.src.indexOf(',') + 1)), "
                "'image/svg+xml'))).length");
    assert_true(
        page_number("drawings.some(it => it.documentElement.textContent.includes('<script>alert(1)'))"));
    assert_false(page_number("drawings.some(it => it.querySelector('script, img, parsererror') !== null)"));
}

TEST(without_webgl_a_phone_shows_every_figure) {
    open_page(scratch_path("out/report.html").string, PHONE,
              "HTMLCanvasElement.prototype.getContext = () => null;");
    assert_true(page_number("document.getElementById('no-replay').offsetHeight > 0"));
    assert_true(page_number("document.getElementById('player').offsetHeight === 0"));
    assert_below(25, page_number("document.images.length"));
    assert_true(page_number("[...document.images].every(it => it.naturalWidth > 0 && it.offsetWidth > 0)"));
    assert_true(page_number("document.documentElement.scrollWidth") <= PHONE);
    assert_string_equal(page_complaints(), "");
}

TEST(an_error_in_the_page_would_be_noticed) {
    page_number("setTimeout(() => { throw new Error('planted'); })");
    assert_contains(page_complaints(), "planted");
}

int main(void) {
    if (!have_browser() || !clv_three_js[0]) {
        puts("This needs Debian's chromium, and a build with libjs-three.");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slider_changes_the_picture_of_every_engine),
        cmocka_unit_test(the_colouring_and_the_cut_change_the_grains),
        cmocka_unit_test(the_viewer_puts_a_grain_where_it_was_recorded),
        cmocka_unit_test(an_awkward_file_name_stays_plain_text),
        cmocka_unit_test(without_webgl_a_phone_shows_every_figure),
        cmocka_unit_test(an_error_in_the_page_would_be_noticed),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
