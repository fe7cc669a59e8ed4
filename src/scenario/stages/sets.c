/* The operators for grains that have their places already: those of a table, and Rönkkö's sets of spheres. */
#include <stdio.h>
#include <string.h>

#include "base/decode.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "io/specimen_table.h"
#include "scenario/stages/arguments.h"

enum { DRAWING_BYTES_MAX = 1000 * 1000, SYMBOLS_MAX = 64, SEGMENTS_MAX = 10000 };

/* NULL after a fault. */
static clv_particle_set *set_of(clv_use *use, const char *key, bool may_be_new) {
    clv_expander *in = use->in;
    const char *name = clv_name_of(use, key);
    clv_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < in->set_count && !in->failed; i++) {
        if (strcmp(in->sets[i].name.string, name) == 0) {
            return &in->sets[i];
        }
        clv_suggestion_offer(&suggestion, in->sets[i].name.string, in->sets[i].name.string);
    }
    if (!may_be_new && !in->failed) {
        clv_use_fault(use, key, "no set named '%s' has been made by then", name);
        clv_suggest_for_fault(in, suggestion.best);
    } else if (in->set_count == CLV_SETS_MAX) {
        clv_use_fault(use, key, "there may be at most %d sets", CLV_SETS_MAX);
    }
    if (in->failed) {
        return NULL;
    }
    clv_particle_set *set = &in->sets[in->set_count++];
    snprintf(set->name.string, sizeof set->name.string, "%s", name);
    return set;
}

static void finish(clv_use *use, const clv_particle_set *set, bool ok) {
    if (clv_use_check(use, NULL, ok)) {
        use->in->effort += set->particles.count / 16;
        clv_text_printf(&use->description, " (%zu spheres)", set->particles.count);
        clv_add_stage(use, CLV_STAGE_REMARK);
    }
}

static size_t read_symbols(clv_use *use, double pitch, clv_symbol symbols[SYMBOLS_MAX]) {
    const clv_node *radii = clv_argument(use, "radii");
    if (radii && (radii->kind != CLV_MAPPING || radii->count == 0 || radii->count > SYMBOLS_MAX)) {
        clv_use_fault(use, "radii", "up to %d characters are needed, each with a radius: {'@': 1.4 mm}",
                      SYMBOLS_MAX);
    }
    size_t count = 0;
    for (; radii && count < radii->count && !use->in->failed; count++) {
        const clv_node *symbol = &radii->children[count];
        double radius =
            clv_number_in(use, "radii", (clv_source_of_value){symbol, use->scope, CLV_KEY_TOTAL}, CLV_LENGTH);
        if (strlen(symbol->key) != 1 || radius <= 0) {
            clv_use_fault(use, "radii", "'%s' must be one plain character, with a radius above 0",
                          symbol->key);
        }
        symbols[count] = (clv_symbol){symbol->key[0], radius / pitch};
    }
    return count;
}

static void profile(clv_use *use) {
    clv_expander *in = use->in;
    clv_particle_set *set = set_of(use, "set", true);
    double pitch = clv_number_of(use, "pitch", CLV_LENGTH, CLV_POSITIVE);
    clv_symbol symbols[SYMBOLS_MAX];
    size_t symbol_count = read_symbols(use, pitch, symbols);
    clv_one_or_other(use, "drawing", "file");
    const char *key = clv_is_given(use, "drawing") ? "drawing" : "file";
    clv_text file = {0};
    clv_path path = key[0] == 'f' ? clv_path_of(use, key) : (clv_path){""};
    if (!in->failed && path.string[0]) {
        clv_use_check(use, key, clv_read_text_file(path.string, DRAWING_BYTES_MAX, &file, in->error));
    }
    const char *drawing = key[0] == 'f' ? clv_text_string(&file) : clv_text_of(use, key);
    size_t before = set ? set->particles.count : 0;
    if (set && !in->failed &&
        clv_use_check(use, key,
                      clv_particles_profile(&set->particles, drawing, symbols, symbol_count, in->error))) {
        for (clv_sphere *sphere = set->particles.items + before;
             sphere < set->particles.items + set->particles.count; sphere++) {
            *sphere = (clv_sphere){clv_scale(sphere->centre, pitch), sphere->radius * pitch};
        }
        set->pitch = pitch;
        finish(use, set, true);
    }
    clv_text_free(&file);
}

static void rotate(clv_use *use) {
    clv_particle_set *set = set_of(use, "set", false);
    double angle = clv_number_of(use, "angle", CLV_ANGLE, CLV_ANY_SIGN);
    if (!use->in->failed) {
        clv_particles_rotate(&set->particles, clv_radians(angle));
        finish(use, set, true);
    }
}

static void grow_by(clv_use *use, bool turned) {
    clv_particle_set *other = set_of(use, "with", false);
    clv_particle_set *set = set_of(use, "set", true);
    double angle = turned ? clv_number_of(use, "angle", CLV_ANGLE, CLV_ANY_SIGN) : 0;
    if (!use->in->failed) {
        set->pitch = other->pitch;
        other->used |= other != set;
        finish(use, set,
               turned ? clv_particles_grow(&set->particles, &other->particles, clv_radians(angle),
                                           use->in->error)
                      : clv_particles_merge(&set->particles, &other->particles, use->in->error));
    }
}

static void grow(clv_use *use) {
    grow_by(use, true);
}

static void merge(clv_use *use) {
    grow_by(use, false);
}

static void prune(clv_use *use) {
    clv_particle_set *set = set_of(use, "set", false);
    double distance = clv_number_of(use, "distance", CLV_LENGTH, CLV_POSITIVE);
    if (!use->in->failed) {
        finish(use, set, clv_particles_prune(&set->particles, distance, use->in->error));
    }
}

static void spin(clv_use *use) {
    clv_particle_set *set = set_of(use, "set", false);
    size_t segments =
        clv_is_given(use, "segments") ? clv_count_of(use, "segments", 1, SEGMENTS_MAX) : CLV_SPIN_SEGMENTS;
    double distance = clv_number_or(use, "distance", CLV_LENGTH, CLV_POSITIVE, 0);
    if (!use->in->failed) {
        distance = distance > 0 ? distance : CLV_SPIN_DISTANCE * set->pitch;
        finish(use, set, clv_particles_spin(&set->particles, segments, distance, use->in->error));
    }
}

/* Gives spheres the shape and the material of the scenario's spheres. */
static void make_spheres(clv_use *use, clv_grain *grains, size_t count) {
    const clv_model *model = use->in->model;
    size_t source = 0;
    while (source < model->source_count && model->sources[source].kind != CLV_FROM_SPHERES) {
        source++;
    }
    if (source == model->source_count) {
        clv_use_fault(use, NULL,
                      "these are spheres, so grains.source, or an item of its mixture, must be `sphere`");
    }
    for (clv_grain *grain = grains; !use->in->failed && grain < grains + count; grain++) {
        grain->shape = (uint32_t)model->sources[source].first_scan;
        grain->material = (uint32_t)(CLV_FIRST_GRAIN_MATERIAL + source);
        grain->mass = model->materials[grain->material].density * clv_grain_volume(grain->size);
    }
}

static void check_fit_of_column(clv_expander *in, const clv_specimen_extent *column, clv_vec3 shift) {
    in->model->revised_default |= column->foot.z > 0;
    for (const clv_standing_wall *tube = in->walls; tube < in->walls + in->network->wall_count; tube++) {
        if (tube->stands && tube->holds && tube->wall.axis.z == 1) {
            clv_warn_of_loose_fit(in->model, column, shift, &tube->wall);
        }
    }
}

/* Takes over the grains. `column` is where they are known to stand, or NULL. */
static void add_placed(clv_use *use, clv_grain *grains, size_t count, const clv_specimen_extent *column) {
    clv_expander *in = use->in;
    clv_vec3 shift = clv_vector_or_zero(use, "at", CLV_LENGTH);
    bool fixed = clv_flag_of(use, "fixed");
    clv_vec3 velocity = clv_throw_of(use, fixed);
    if (count == 0 || (double)count + (double)in->next_id > 2.0 * CLV_GRAINS_MAX) {
        clv_use_fault(use, NULL, "%zu grains are too %s", count, count == 0 ? "few" : "many");
    }
    clv_text_printf(&use->description, " (%zu grains)", count);
    clv_stage *stage = clv_add_stage(use, CLV_STAGE_ACT);
    if (!stage) {
        free(grains);
        return;
    }
    stage->action = (clv_action){.kind = CLV_ADD_GRAINS, .grains = {grains, count}};
    if (column) {
        stage->supply.height = column->height;
        check_fit_of_column(in, column, shift);
    }
    for (clv_grain *grain = grains; grain < grains + count; grain++) {
        grain->id = in->next_id++;
        grain->fixed = fixed;
        grain->position = clv_length(shift) > 0 ? clv_add(grain->position, shift) : grain->position;
        grain->velocity = velocity;
        clv_grains_reach_up_to(in, fixed    ? 0
                                   : column ? column->height + 2 * column->foot.z + shift.z
                                            : grain->position.z);
        clv_grains_reach_down_to(in, grain->position.z);
    }
    in->network->throw_speed = fmax(in->network->throw_speed, clv_length(velocity));
    in->has_grains = in->has_grains || !fixed;
    in->model->grain_count += fixed ? 0 : count;
}

static void place(clv_use *use) {
    clv_particle_set *set = set_of(use, "set", false);
    clv_grain *grains = set ? clv_allocate(set->particles.count, sizeof *grains, use->in->error) : NULL;
    if (!grains) {
        use->in->failed = true;
        return;
    }
    for (size_t i = 0; i < set->particles.count; i++) {
        const clv_sphere *sphere = &set->particles.items[i];
        grains[i] =
            (clv_grain){.size = 2 * sphere->radius, .position = sphere->centre, .orientation = CLV_NO_TURN};
    }
    set->used = true;
    make_spheres(use, grains, set->particles.count);
    add_placed(use, grains, set->particles.count, NULL);
}

static void load_table(clv_use *use, const char *path) {
    clv_expander *in = use->in;
    clv_table table;
    if (!clv_use_check(use, "file", clv_open_specimen_table(path, &table, in->error))) {
        return;
    }
    clv_grain *grains = NULL;
    if (!clv_specimen_is_spheres(&table) && in->model->source_count > 1) {
        clv_use_fault(use, "file", "a table that names shapes cannot go with a mixture");
    } else if (clv_use_check(use, "file", clv_read_grain_table(&table, in->model, &grains, in->error)) &&
               clv_specimen_is_spheres(&table)) {
        make_spheres(use, grains, table.row_count);
    }
    add_placed(use, grains, table.row_count, NULL);
    clv_table_free(&table);
}

static void load(clv_use *use) {
    clv_expander *in = use->in;
    const clv_model *model = in->model;
    clv_path path = clv_path_of(use, "file");
    if (in->failed) {
        return;
    }
    if (clv_follow(in, clv_argument(use, "file"), use->scope).key != CLV_KEY_SPECIMEN) {
        load_table(use, path.string);
        return;
    }
    clv_grain *grains = clv_duplicate(model->specimen, model->specimen_count, sizeof *grains, in->error);
    in->failed = !grains;
    add_placed(use, grains, model->specimen_count, &in->specimen);
}

const clv_operator clv_set_operators[] = {
    {"load", load, "file at fixed velocity"},
    {"profile", profile, "set file drawing pitch radii"},
    {"rotate", rotate, "set angle"},
    {"merge", merge, "set with"},
    {"grow", grow, "set with angle"},
    {"prune", prune, "set distance"},
    {"spin", spin, "set segments distance"},
    {"place", place, "set at fixed velocity"},
    {0},
};
