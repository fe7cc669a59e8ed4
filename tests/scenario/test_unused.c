/* What a scenario gives and nothing reads is named, and what is read is not. */
#include <string.h>

#include "base/memory.h"
#include "support/scenarios.h"
#include "support/support.h"

#define SPHERES "grains: {source: sphere, size: 10 mm}\n"
#define STAGES SPHERES "stages:\n  - pour: {radius: 0.1, count: 9}\n"
#define GROUND "stages: [terrain: {from: [0, 0], to: [1, 1], cell: 0.1}]\n"
#define MIXTURE(second) SPHERES "grains.mixture: [{size: 9 mm, share: 50}, {" second "share: 50}]"

static void list(const clv_notes *notes, clv_text *text) {
    for (size_t i = 0; i < notes->count; i++) {
        if (strstr(notes->items[i], "no effect") || strstr(notes->items[i], "replaces")) {
            clv_text_printf(text, "%s\n", notes->items[i]);
        }
    }
}

/* `named` is NULL where nothing may be. */
static void check(const char *yaml, const char *named) {
    clv_model *model = model_of(yaml);
    clv_text said = {0};
    list(&model->warnings, &said);
    list(&model->notes, &said);
    if (named) {
        assert_contains(clv_text_string(&said), named);
    } else {
        assert_string_equal(clv_text_string(&said), "");
    }
    clv_text_free(&said);
    clv_model_destroy(model);
}

TEST(keys_are_named) {
    static const char *const cases[][2] = {
        {SPHERES "experiment: {duration: 1, budget: 2}", "experiment.budget has no effect"},
        {SPHERES "experiment: {budget: 2, release: 1, pour_time: 9, height: 0.1, radius: 0.05}", NULL},
        {SPHERES "experiment.pour_time: 0.1", "experiment.pour_time has no effect: it can only slow"},
        {SPHERES "experiment.type: poured-heap\nwall.friction: 0.1", "wall.friction has no effect"},
        {SPHERES "experiment.type: drum\nwall.friction: 0.1", NULL},
        {SPHERES "experiment.type: drum\nwall.friction: 0.1\nside_wall.friction: 0", "from side_wall"},
        {SPHERES "experiment.type: drum\nwall.rolling_friction: 0.1", "from side_wall"},
        {SPHERES "side_wall.friction: 0.1", "side_wall.friction has no effect"},
        {SPHERES "side_wall.friction: 0", NULL},
        {STAGES "floor.restitution: 0.1", "floor.restitution has no effect"},
        {MIXTURE("size: 8 mm, "), "grains.size has no effect: every item"},
        {MIXTURE(""), NULL},
        {MIXTURE("material: {diffusivity: 1}, "), "material.diffusivity has no effect without water"},
        {"grains.source: clump.csv\ndem.spheres: 5", "dem.spheres has no effect"},
        {SPHERES "grains.shape: sphere\nbullet.shape: sphere\ndem.shape: sphere",
         "grains.shape has no effect"},
        {SPHERES "dem: {law: linear, stiffness: 1e4}\nmaterial.young: 1 GPa", "material.young has no effect"},
        {SPHERES "output: {runs: none, vtk: replay}", "output.vtk has no effect"},
        {"specimen.file: clump.csv\ngrains.unit: mm",
         "grains.unit has no effect: specimen.file is in metres"},
        {GROUND "grains.size: 2 mm", "grains.size has no effect on ground"},
        {GROUND "grains.size: 2 mm\nca.rule: bcre", NULL},
    };
    scratch_file("clump.csv", "x,y,z,radius\n0,0,0.01,0.01\n");
    for (size_t i = 0; i < CLV_COUNT_OF(cases); i++) {
        check(cases[i][0], cases[i][1]);
    }
}

TEST(arguments_are_named) {
    static const char *const cases[][2] = {
        {STAGES "  - run: {for: 1, advice: wait}", "scenario.yaml:4: run: 'advice' has no effect"},
        {STAGES "  - run: {until: rest, advice: wait}", NULL},
        {STAGES "  - plane: gate\n  - collapse: {wall: gate, duration: 1, budget: 2}",
         ":5: collapse: 'budget' has no effect"},
        {STAGES "  - plane: gate\n  - collapse: {wall: gate, duration: 1, budget: none}", NULL},
        {STAGES "  - pour: {radius: 0.02, count: 99, over: 1 ms}", ":4: pour: 'over' has no effect"},
        {STAGES "  - profile: {set: cup, drawing: '#', pitch: 0.01}", "the set 'cup' has no effect"},
        {STAGES "  - profile: {set: cup, drawing: '#', pitch: 0.01}\n  - place: cup", NULL},
        {STAGES "  - measure: heap\n  - measure: ridge", "replaces that of an earlier `measure`"},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(cases); i++) {
        check(cases[i][0], cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_are_named),
                                       cmocka_unit_test(arguments_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
