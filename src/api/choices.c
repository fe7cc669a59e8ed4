#include "api/choices.h"

#include <string.h>

#include "base/memory.h"

/* A difference cannot be set against the scatter of fewer. */
enum { SEEDS_FOR_SCATTER = 3 };

static bool wants_all_shapes(const clv_options *options) {
    const clv_value *shape = &options->values[CLV_OPTION_SHAPE];
    return shape->given && strcmp(shape->text, "all") == 0;
}

/* The flag beats the keys. That is its use against a file's, while one set beside it is a contradiction. */
static void warn_of_beaten_shapes(const clv_options *options, const bool engines[CLV_ENGINE_COUNT],
                                  const clv_settings *settings) {
    static const clv_key keys[] = {CLV_KEY_SHAPE, CLV_KEY_BULLET_SHAPE, CLV_KEY_DEM_SHAPE};
    const char *shape = options->values[CLV_OPTION_SHAPE].text;
    clv_notes warnings = {0};
    if (!engines[CLV_BULLET] && !engines[CLV_DEM]) {
        clv_notes_add(&warnings, "--shape has no effect, as the automaton runs no grains");
    }
    for (size_t i = 0; i < CLV_COUNT_OF(keys); i++) {
        const clv_parameter *key = &clv_keys[keys[i]];
        const clv_value *value = clv_setting(settings, keys[i]);
        bool is_read = (engines[CLV_BULLET] && clv_is_used_by(key, CLV_BULLET)) ||
                       (engines[CLV_DEM] && clv_is_used_by(key, CLV_DEM));
        if (is_read && value->given && value->line == 0 && strcmp(value->text, shape) != 0) {
            clv_notes_add(&warnings, "--shape %s replaces %s=%s", shape, key->name, value->text);
        }
    }
    clv_options_warn(options, &warnings, NULL);
    clv_notes_free(&warnings);
}

bool clv_choose_shape(const clv_options *options, bool takes_all, clv_settings *settings, clv_error *error) {
    const clv_value *shape = &options->values[CLV_OPTION_SHAPE];
    bool engines[CLV_ENGINE_COUNT] = {0};
    if (!clv_options_engines(options, engines, error)) {
        return false;
    }
    if (!shape->given) {
        return true;
    }
    warn_of_beaten_shapes(options, engines, settings);
    if (wants_all_shapes(options)) {
        return takes_all ||
               clv_refuse(error, "--shape all is for `colluvia compare`; sweep with --vary grains.shape=A,B");
    }
    if (engines[CLV_DEM] && strcmp(shape->text, "parts") == 0) {
        return clv_refuse(error, "--shape: only Bullet runs parts; use --set bullet.shape=parts");
    }
    return (!engines[CLV_BULLET] || clv_settings_set(settings, "bullet.shape", shape->text, 0, error)) &&
           (!engines[CLV_DEM] || clv_settings_set(settings, "dem.shape", shape->text, 0, error));
}

bool clv_choose_runs(const clv_options *options, const clv_model *model, clv_study_options *study,
                     clv_error *error) {
    const clv_value *seeds = &options->values[CLV_OPTION_SEEDS];
    study->all_shapes = wants_all_shapes(options);
    study->converge = clv_options_flag(options, CLV_OPTION_CONVERGE);
    study->leaves_out_engines = !options->values[CLV_OPTION_ENGINES].given;
    study->threads = clv_options_threads(options);
    study->seeds = study->all_shapes || study->converge ? SEEDS_FOR_SCATTER : 1;
    study->seeds = seeds->given ? (size_t)seeds->number : study->seeds;
    if (clv_options_leave_engine_open(options) && model->network.grain_total == 0) {
        study->engines[CLV_CA] = true; /* the only one that runs an experiment without grains */
        return true;
    }
    return clv_options_engines(options, study->engines, error);
}
