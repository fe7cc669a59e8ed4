/* The operators that lay out a coast and erode it. */

#include "base/memory.h"
#include "io/ascii_grid.h"
#include "io/projection.h"
#include "scenario/coast_rasters.h"
#include "scenario/stages/arguments.h"

enum { SIDE_MIN = 16, SIDE_MAX = 1 << 20, USUAL_DEPTH = 512, USUAL_BUDGET = 10000, BUDGET_MAX = 100000000 };

static void read_sources(clv_use *use, clv_coast_sources *sources) {
    bool has_raster = false;
    for (size_t i = 0; i < CLV_RASTER_COUNT; i++) {
        const char *key = clv_coast_raster_names[i];
        clv_one_or_other(use, "width", key);
        clv_one_or_other(use, "depth", key);
        if (clv_is_given(use, key)) {
            clv_path path = clv_path_of(use, key);
            has_raster =
                !use->in->failed &&
                clv_use_check(use, key,
                              clv_read_ascii_grid(path.string, &sources->rasters[i], use->in->error));
            if (has_raster && !sources->projection) {
                sources->projection = clv_read_projection(path.string);
            }
        }
    }
    if (!has_raster) {
        sources->width = clv_count_of(use, "width", SIDE_MIN, SIDE_MAX);
        sources->depth =
            clv_is_given(use, "depth") ? clv_count_of(use, "depth", SIDE_MIN, SIDE_MAX) : USUAL_DEPTH;
    }
    sources->periodic = clv_flag_of(use, "periodic");
    if (clv_is_given(use, "periodic") && !sources->periodic && !clv_is_given(use, "land") &&
        !clv_is_given(use, "thickness")) {
        clv_use_fault(use, "periodic", "a straight coast is always periodic; one from 'land' need not be");
    }
    clv_goes_with(use, "reference_thickness", "thickness");
    clv_goes_with(use, "reference_latitude", "latitude");
    sources->reference_thickness = clv_number_or(use, "reference_thickness", CLV_LENGTH, CLV_POSITIVE, 1);
    sources->reference_latitude = clv_number_or(use, "reference_latitude", CLV_ANGLE, CLV_ANY_SIGN, 0);
    if (fabs(sources->reference_latitude) >= 90) {
        clv_use_fault(use, "reference_latitude", "it must lie between the poles");
    }
}

static void coast(clv_use *use) {
    clv_network *network = use->in->network;
    if (network->coast) {
        clv_use_fault(use, NULL, "an experiment has one coast");
    }
    clv_coast_sources sources = {0};
    read_sources(use, &sources);
    if (!use->in->failed) {
        const char *culprit = NULL;
        network->coast = clv_allocate(1, sizeof *network->coast, use->in->error);
        bool ok = network->coast && clv_plan_coast(&sources, network->coast, &culprit, use->in->error);
        if (clv_use_check(use, culprit, ok) && ok) {
            network->coast->projection = sources.projection;
            sources.projection = NULL;
        }
    }
    for (size_t i = 0; i < CLV_RASTER_COUNT; i++) {
        clv_grid_free(&sources.rasters[i]);
    }
    free(sources.projection);
    clv_add_engine_gauges(use, network->stage_count);
    clv_add_stage(use, CLV_STAGE_REMARK);
}

static void read_radius(clv_use *use, const clv_coast_plan *plan, clv_erosion *erosion) {
    if (erosion->shelter == CLV_SHELTER_GLOBAL) {
        if (clv_is_given(use, "radius")) {
            clv_use_fault(use, "radius", "this goes with 'method: distance' or 'method: counting'");
        }
        return;
    }
    erosion->radius = (int32_t)clv_count_of(use, "radius", 1, CLV_SHELTER_RADIUS_MAX);
    if (plan->periodic && 2 * (size_t)erosion->radius >= plan->columns) {
        clv_use_fault(use, "radius", "it must be under half of the coast's width of %zu cells",
                      plan->columns);
    }
}

static void erode(clv_use *use) {
    static const char *const methods[] = {[CLV_SHELTER_GLOBAL] = "global",
                                          [CLV_SHELTER_DISTANCE] = "distance",
                                          [CLV_SHELTER_COUNTING] = "counting",
                                          NULL};
    if (!use->in->network->coast) {
        clv_use_fault(use, NULL, "there is no coast by then; put a stage `coast` before it");
        return;
    }
    clv_erosion erosion = {.force = clv_number_of(use, "force", CLV_PLAIN, CLV_POSITIVE)};
    erosion.damping = clv_number_of(use, "damping", CLV_PLAIN, CLV_NOT_NEGATIVE);
    erosion.shelter = (uint32_t)clv_choice_or(use, "method", methods, CLV_SHELTER_GLOBAL);
    read_radius(use, use->in->network->coast, &erosion);
    erosion.budget = clv_is_given(use, "budget") ? clv_count_of(use, "budget", 1, BUDGET_MAX) : USUAL_BUDGET;
    clv_add_action(use, (clv_action){.kind = CLV_SET_EROSION, .erosion = erosion});
    clv_text_free(&use->description);
    clv_text_printf(&use->description, ": to rest, or for %zu sweeps", erosion.budget);
    clv_stage *stage = clv_add_stage(use, CLV_STAGE_RUN);
    if (stage) {
        stage->wait.for_rest = true;
        stage->activity = clv_duplicate_string("eroding", use->in->error);
        clv_use_check(use, NULL, stage->activity != NULL);
    }
}

static bool suits_coast(const clv_network *network, const clv_stage *stage) {
    if (stage->kind == CLV_STAGE_RUN) {
        return stage > network->stages && clv_stage_does(stage - 1, CLV_SET_EROSION);
    }
    for (const clv_gauge *gauge = network->gauges; gauge < network->gauges + network->gauge_count; gauge++) {
        if ((gauge->kind == CLV_COUNTER || gauge->kind == CLV_SINK) &&
            network->stages + gauge->from == stage) {
            return false;
        }
    }
    return clv_stage_does(stage, CLV_SET_EROSION) || stage->kind == CLV_STAGE_START ||
           stage->kind == CLV_STAGE_NOTE ||
           (stage->kind == CLV_STAGE_REMARK && !clv_starts_with(stage->description, "periodic "));
}

/* A resolved scenario gives the size that goes with the default grains. */
static void warn_of_idle_keys(clv_model *model) {
    for (clv_key key = 0; key < CLV_KEY_TOTAL; key++) {
        if (key != CLV_KEY_SEED && !clv_is_in_section(key, "output") && key != CLV_KEY_SIZE &&
            clv_is_changed(model->settings, key)) {
            clv_note_no_effect(&model->warnings, clv_keys[key].name, " on a coast");
        }
    }
}

void clv_check_coast_stages(clv_expander *in) {
    const clv_network *network = in->network;
    clv_notes_free(&in->model->notes); /* they speak of grains */
    warn_of_idle_keys(in->model);
    for (size_t i = 0; i < network->stage_count && !in->failed; i++) {
        if (!suits_coast(network, &network->stages[i])) {
            (void)clv_refuse(in->error,
                             "a coast has no grains, walls or heaps; it takes `erode`, `watch`, `note` "
                             "and `report`");
            clv_blame_stage(in->model, &network->stages[i], in->error);
            in->failed = in->located = true;
        }
    }
}

const clv_operator clv_coast_operators[] = {
    {"coast", coast,
     "width depth land fixed resistance thickness latitude reference_thickness reference_latitude periodic"},
    {"erode", erode, "force damping method radius budget"},
    {0},
};
