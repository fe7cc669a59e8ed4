/* Stages are read, worked out and expanded, or refused with their line. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "scenario/build.h"
#include "scenario/reader.h"
#include "scenario/stages/expander.h"
#include "support/scenarios.h"

#define BEADS "grains: {source: sphere, size: 10 mm}\n"
#define SOME "  - lattice: {from: [0, 0, 0], to: [50 mm, 50 mm, 50 mm]}\n"
#define STAGES BEADS "stages:\n" SOME

static const clv_stage *last_stage(const clv_model *model) {
    return &model->network.stages[model->network.stage_count - 1];
}

TEST(formulas_follow_arithmetic_and_units) {
    static const struct {
        const char *text;
        double seconds;
    } cases[] = {
        {"250 ms", 0.25},
        {"1 + 2 * 3^2 - 4 / 8", 18.5},
        {"-2^2 + 2^3^2", 508},
        {"8 - 2 - 1", 5},
        {"(1 + 1) min", NAN},
        {"1 / rate", 0.05},
        {"drop / (2 cm/s)", 2},
        {"sqrt(2 * drop / gravity)", 0.0903047},
        {"bare / 1 m/s", 3},
        {"max(1 s, min(2 min, 3))", 3},
        {"360 deg / 30 rpm", 2},
        {"sin(30) + cos(pi * 1 rad) + tan(atan(2))", 1.5},
        {"if(word is slow and not rate < 1, 7, missing)", 7},
        {"if(grains.count is not none or 1 > 2, 1, 50 %)", 0.5},
        {"size / 1 mm/s", 10},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(cases); i++) {
        char yaml[512];
        snprintf(yaml, sizeof yaml,
                 "parameters: {rate: 20 Hz, drop: 4 * size, word: slow, bare: 3}\n" STAGES "  - run: %s\n",
                 cases[i].text);
        if (isnan(cases[i].seconds)) {
            assert_refuses(try_model(yaml, &error), ":5: run: for: ");
            continue;
        }
        clv_model *model = model_of(yaml);
        assert_relative(last_stage(model)->wait.budget, cases[i].seconds, 1e-6);
        clv_model_destroy(model);
    }
}

TEST(definitions_nest_and_repeat_with_their_own_arguments) {
    clv_model *model =
        model_of("parameters: {unit: 2 s}\n"
                 "define:\n"
                 "  pause: {parameters: {long: unit}, where: {twice: 2 * long}, stages: [run: twice]}\n"
                 "  both: [pause, pause: 5 s]\n" STAGES "  - both\n"
                 "  - repeat:\n"
                 "      times: 3\n"
                 "      as: long\n"
                 "      stages: [{pause: {long: long * unit}, when: not long == 2}]\n");
    const double expected[] = {4, 10, 4, 12};
    size_t count = 0;
    for (const clv_stage *stage = model->network.stages; stage <= last_stage(model); stage++) {
        if (stage->kind == CLV_STAGE_RUN) {
            assert_true(count < CLV_COUNT_OF(expected) && stage->wait.budget == expected[count]);
            count++;
        }
    }
    assert_int_equal(count, CLV_COUNT_OF(expected));
    clv_model_destroy(model);
}

static const char *const faults[][2] = {
    {STAGES "  - plane: floor\n  - remove: flor",
     ":5: remove: wall: no wall named 'flor' has been added by then; did you mean 'floor'?"},
    {STAGES "  - plane: a\n  - remove: a\n  - stop: a", ":6: stop: wall: the wall 'a' has been removed"},
    {STAGES "  - plane: a\n  - plane: a", ":5: plane: name: a wall named 'a' stands already"},
    {"define:\n  loop:\n    - loop\n" STAGES "  - loop", ":3: 'loop' refers to itself, so"},
    {"define:\n  a: [b]\n  b: [a]\n" STAGES "  - a", ":3: 'a' refers to itself through 'b'"},
    {"parameters:\n  a: 2 * a\n" STAGES "  - run: a", ":2: a: the value refers to itself"},
    {BEADS "stages: &all\n  - repeat: {times: 2, stages: *all}", "an alias refers to itself"},
    {STAGES "  - run", ":4: run: it would never end"},
    {STAGES "  - run: {until: 1 > 2}", ":4: run: until: nothing in this changes"},
    {STAGES "  - run: {until: grains}", "a condition is needed"},
    {STAGES "  - run: {until: 1 < grains < 5}", "join the two comparisons"},
    {STAGES "  - run: {until: rets}", "did you mean 'rest'?"},
    {STAGES "  - run: {for: 1 s, until: rest}", "not both"},
    {STAGES "  - run: {for: top}", "must be known before it"},
    {STAGES "  - run: {for: 5 mm}", "'5 mm' is not a time"},
    {STAGES "  - run: {for: 1 s + 5 mm}", "different kinds"},
    {STAGES "  - run: {for: 1 / 0}", "not a finite number"},
    {STAGES "  - run: {for: -1}", "must be above 0"},
    {STAGES "  - run: 0,5", "write a decimal point"},
    {STAGES "  - run: {for: 0,5}", "write decimal points"},
    {STAGES "  - run: {untl: rest}", ":4: run takes no 'untl'; did you mean 'until'?"},
    {STAGES "  - run:\n    for: 1 s", ":4: a stage is one operator"},
    {STAGES "  - por: {count: 3}", ":4: 'por' is neither an operator nor defined; did you mean 'pour'?"},
    {STAGES "  - repeat: {times: 1000, stages: [repeat: {times: 1000, stages: [run: 1]}]}",
     "past 100000 stages"},
    {STAGES "  - repeat: {times: 1.000, stages: [run: 1]}", "whole number"},
    {STAGES "  - start\n  - start", "starts once"},
    {STAGES "  - start: 1 s", "takes no value"},
    {STAGES "  - count: {name: mass, above: 0}", "the name 'mass' is taken"},
    {STAGES "  - count: {name: a, above: 0, radius: 1}", "does not go with"},
    {STAGES "  - report: {angle_deg: 30}", "measures a figure of this name itself"},
    {STAGES "  - report: {area: 100 cm^2}", "write 100 * (1 cm)^... or (100 cm)^..."},
    {STAGES "  - report: {top_mm: top}", ":4: report: top_mm: the name ends in _mm, and the value is in SI"},
    {STAGES "  - watch: {load_n: mass}",
     ":4: watch: load_n: the name ends in _n, and the value is of another"},
    {STAGES "  - fill: {radius: 1, count: 1, fixed: true, velocity: [1, 0, 0]}", "cannot be thrown"},
    {BEADS "experiment: {type: drum, radius: 100 mm, speed: 95 rpm}",
     ":2: experiment.speed: from 94.6 rpm on"},
    {BEADS "experiment: {type: hopper, height: 50 mm}", "would uncover the opening"},
    {STAGES "  - gravity: [0, 0, -20]", "give the strongest there"},
    {STAGES "  - periodic: {y: [0, 1]}", "before there are any grains"},
    {STAGES "  - plane: {name: a, at: [0, 0]}", "three values are needed"},
    {STAGES "  - mesh: {name: a, file: absent.stl, unit: mm}", ":4: mesh: file: "},
    {STAGES "  - spin: shell", "no set named 'shell'"},
    {STAGES "  - hopper:\n      opening: 1 mm", ":5: opening: grains of 10 mm cannot flow"},
    {STAGES "experiment.radius: 1", ":4: experiment.radius: this is for a named experiment"},
    {BEADS "stages:\n  - plane: floor", "none of them brings free grains"},
    {BEADS "stages: run", "a list of stages is needed"},
    {BEADS "stage:\n  - run: 1", "did you mean 'stages'?"},
    {BEADS "parameters: {a: 1}", "serves a scenario's own stages"},
    {BEADS "experiment: {type: drum, opening: 1}", ":2: experiment.opening: drum has no such setting"},
    {BEADS "experiment:\n  type: hopper\n  radius: 20 mm\n  opening: 50 mm",
     ":5: experiment.opening: it must be less"},
};

TEST(each_fault_is_named_with_its_line) {
    for (size_t i = 0; i < CLV_COUNT_OF(faults); i++) {
        assert_refuses(try_model(faults[i][0], &error), faults[i][1]);
    }
}

TEST(a_flag_that_is_false_conflicts_with_nothing) {
    clv_model *model =
        model_of(BEADS "stages:\n"
                       "  - cylinder: {name: a, radius: 1, height: 1, closed: top, holds: false}\n"
                       "  - fill: {radius: 1, count: 1, fixed: false, velocity: [2, 0, 0]}\n");
    assert_true(last_stage(model)->supply.velocity.x == 2);
    clv_model_destroy(model);
}

TEST(the_figures_of_ground_coasts_and_water_count_against_the_limit) {
    static const struct {
        const char *stages;
        int figures;
    } cases[] = {
        {"  - terrain: {loose: 0.1, from: [0, 0], to: [1, 1], cell: 0.1}\n", 7},
        {"  - coast: {width: 16, depth: 16}\n", 8},
        {SOME "  - flood: {from: [0, 0, 0], to: [50 mm, 50 mm, 50 mm]}\n", 4},
        {SOME "  - report: {again: 1}\n  - report: {again: 2}\n", 1},
    };
    for (size_t i = 0; i < 2 * CLV_COUNT_OF(cases); i++) {
        bool one_too_many = i % 2;
        clv_text yaml = {0};
        clv_text_printf(&yaml, BEADS "stages:\n");
        for (int own = cases[i / 2].figures; own < 24 + one_too_many; own++) {
            clv_text_printf(&yaml, "  - report: {own%d: 1}\n", own);
        }
        clv_text_printf(&yaml, "%s", cases[i / 2].stages);
        if (one_too_many) {
            assert_refuses(try_model(yaml.bytes, &error), "at most 24 figures");
        } else {
            clv_model *model = model_of(yaml.bytes);
            assert_int_equal(clv_reported_count(&model->network), 24);
            clv_model_destroy(model);
        }
        clv_text_free(&yaml);
    }
}

TEST(parameters_that_double_each_other_are_stopped) {
    clv_text yaml = {0};
    clv_text_printf(&yaml, STAGES "  - run: a40\nparameters:\n  a0: 1\n");
    for (int i = 1; i <= 40; i++) {
        clv_text_printf(&yaml, "  a%d: a%d + a%d\n", i, i - 1, i - 1);
    }
    assert_refuses(try_model(yaml.bytes, &error), "too often");
    clv_text_free(&yaml);
}

TEST(parameters_and_arguments_can_be_set_from_outside) {
    clv_path path =
        scratch_file("set.yaml", "parameters: {wait: 1 s, idle: 2}\n" STAGES "  - run: {for: wait}");
    clv_settings *settings = NULL;
    clv_model *model = NULL;
    assert_succeeds((settings = clv_settings_load(path.string, &error)) != NULL);
    assert_refuses(clv_settings_set(settings, "parameters.wiat", "3 s", 0, &error), "did you mean 'wait'?");
    assert_refuses(clv_settings_set(settings, "stages.3.run.for", "3 s", 0, &error), "1 to 2");
    assert_succeeds(
        clv_settings_set(settings, "parameters.wait", "3 s", 0, &error) &&
        clv_settings_set(settings, "stages.2.run.every", "wait / 6", 0, &error) &&
        clv_settings_set(settings, "stages.1.lattice.to", "[1 cm, 2 cm, max(3 cm, 0)]", 0, &error));
    assert_succeeds((model = clv_model_build(settings, 1, NULL, &error)) != NULL);
    assert_true(last_stage(model)->wait.budget == 3 && last_stage(model)->wait.every == 0.5);
    assert_true(model->network.stages[0].supply.region.high.z == 0.03);
    assert_contains(model->warnings.items[0], "parameters.idle has no effect");
    clv_model_destroy(model);
    clv_settings_destroy(settings);
}

TEST(spin_is_grow_repeated_and_then_prune) {
    clv_model *model = model_of(
        BEADS "stages:\n"
              "  - profile: {set: a, pitch: 1, drawing: \"-#\\n#-#\"}\n"
              "  - repeat: {times: 8, as: i, stages: [grow: {set: b, with: a, angle: 45 * (i - 1)}]}\n"
              "  - prune: {set: b, distance: 0.5}\n"
              "  - spin: {set: a, segments: 8}\n"
              "  - place: a\n"
              "  - place: b\n");
    const clv_given_grains *grown = &last_stage(model)->given, *spun = &last_stage(model)[-1].given;
    assert_int_equal(spun->count, 1 + 8 + 8);
    assert_int_equal(grown->count, spun->count);
    for (size_t i = 0; i < spun->count; i++) {
        assert_below(clv_distance(grown->items[i].position, spun->items[i].position), 1e-12);
    }
    clv_model_destroy(model);
}

static clv_model *example(const char *name) {
    clv_path path;
    clv_settings *settings = NULL;
    clv_model *model = NULL;
    assert_succeeds(clv_join_path(SOURCE_DIR "/examples", name, &path, &error) &&
                    (settings = clv_settings_load(path.string, &error)) != NULL &&
                    (model = clv_model_build(settings, 1, NULL, &error)) != NULL);
    clv_settings_destroy(settings);
    return model;
}

TEST(the_hourglass_has_the_papers_particles) {
    clv_model *model = example("hourglass.yaml");
    assert_int_equal(model->network.grain_total, 5621);
    clv_model_destroy(model);
}

TEST(each_named_experiment_has_defaults_and_an_example) {
    const char *const *types = clv_keys[CLV_KEY_EXPERIMENT].words;
    for (size_t i = 0; types[i]; i++) {
        char text[128];
        snprintf(text, sizeof text, "experiment.type: %s\nfloor.rough: %s", types[i],
                 i % 2 ? "true" : "false");
        clv_model *model = model_of(text);
        assert_true(model->grain_count > 100);
        clv_model_destroy(model);
        snprintf(text, sizeof text, "%s.yaml", i == 0 ? "collapse" : types[i]);
        model = example(text);
        assert_int_equal(clv_setting(model->settings, CLV_KEY_EXPERIMENT)->word, i);
        assert_int_equal(model->warnings.count, 0);
        clv_model_destroy(model);
    }
}

TEST(the_manual_has_every_operator_and_a_short_apparatus) {
    clv_text page = {0}, tapping = {0};
    assert_succeeds(clv_read_file(SOURCE_DIR "/docs/stages.md", 100000, &page, &error) &&
                    clv_read_file(SOURCE_DIR "/examples/tapping.yaml", 100000, &tapping, &error));
    assert_contains(page.bytes, tapping.bytes);
    size_t lines = 0;
    for (size_t i = 0; i < tapping.length; i++) {
        lines += tapping.bytes[i] == '\n';
    }
    assert_true(lines < 30);
    clv_model_destroy(example("tapping.yaml"));
    const clv_operator *const tables[] = {clv_wall_operators, clv_grain_operators,   clv_set_operators,
                                          clv_soil_operators, clv_running_operators, clv_gauge_operators};
    for (size_t i = 0; i < CLV_COUNT_OF(tables); i++) {
        for (const clv_operator *row = tables[i]; row->name; row++) {
            char cell[64];
            snprintf(cell, sizeof cell, "\n| `%s` |", row->name);
            assert_contains(page.bytes, cell);
        }
    }
    clv_text_free(&page);
    clv_text_free(&tapping);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_follow_arithmetic_and_units),
        cmocka_unit_test(definitions_nest_and_repeat_with_their_own_arguments),
        cmocka_unit_test(each_fault_is_named_with_its_line),
        cmocka_unit_test(a_flag_that_is_false_conflicts_with_nothing),
        cmocka_unit_test(the_figures_of_ground_coasts_and_water_count_against_the_limit),
        cmocka_unit_test(parameters_that_double_each_other_are_stopped),
        cmocka_unit_test(parameters_and_arguments_can_be_set_from_outside),
        cmocka_unit_test(spin_is_grow_repeated_and_then_prune),
        cmocka_unit_test(the_hourglass_has_the_papers_particles),
        cmocka_unit_test(each_named_experiment_has_defaults_and_an_example),
        cmocka_unit_test(the_manual_has_every_operator_and_a_short_apparatus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
