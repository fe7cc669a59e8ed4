#include "run/supply.h"

#include "base/memory.h"
#include "run/health.h"
#include "run/rulings.h"
#include "run/whereabouts.h"

/* Of the speed at the funnel's outlet. */
static const double STOPPED = 0.2;

static bool add(clv_runner *runner, const clv_grain *grains, size_t count, clv_error *error) {
    return count == 0 ||
           (clv_check_places(runner, grains, count, error) &&
            clv_runner_apply(runner, &(clv_action){.kind = CLV_ADD_GRAINS, .grains = {grains, count}},
                             error));
}

/* Grains that a table places may be pressed against a wall, but a region or a funnel must be clear of it. */
static bool add_drawn(clv_runner *runner, const clv_grain *grains, size_t count, clv_error *error) {
    for (size_t wall = 0; wall < runner->network->wall_count; wall++) {
        if (!clv_check_clear_of_wall(runner, wall, grains, count, error)) {
            return false;
        }
    }
    return add(runner, grains, count, error);
}

/* Gives the stage's grains from `first` on their places in its region, as far as they find room. */
static bool place(clv_runner *runner, const clv_stage *stage, size_t first, size_t count, size_t *placed,
                  clv_error *error) {
    const clv_supply *supply = &stage->supply;
    if (!clv_runner_look(runner, error)) {
        return false;
    }
    const clv_placing placing = {
        .grains = clv_duplicate(runner->setup->population.grains + supply->first + first, count,
                                sizeof(clv_grain), error),
        .count = count,
        .shapes = runner->world->shapes,
        .region = &supply->region,
        .present = runner->snapshot.grains,
        .present_count = runner->snapshot.grain_count,
        .random =
            clv_random_stream(runner->run->seed, "place", supply->first_id << 32 | runner->state.now.looks),
        .period = runner->world->period.length,
    };
    bool ok =
        placing.grains &&
        (stage->kind == CLV_STAGE_LATTICE ? clv_place_on_lattice(&placing, supply->lattice, placed, error)
         : stage->kind == CLV_STAGE_FILL  ? clv_place_by_filling(&placing, placed, error)
                                          : clv_place_by_scattering(&placing, placed, error));
    for (size_t i = 0; ok && i < *placed; i++) {
        placing.grains[i].fixed = supply->fixed;
        placing.grains[i].velocity = supply->velocity;
    }
    ok = ok && add_drawn(runner, placing.grains, *placed, error);
    free(placing.grains);
    return ok;
}

static bool fill(clv_runner *runner, const clv_stage *stage, clv_error *error) {
    size_t placed = 0;
    runner->state.now = (clv_stage_progress){0};
    if (!place(runner, stage, 0, stage->supply.count, &placed, error)) {
        return false;
    }
    if (placed == 0) {
        return clv_refuse(error, "no grain finds room in the region");
    }
    return placed == stage->supply.count || stage->supply.as_many_as_fit ||
           clv_refuse(error, "only %zu of %zu grains find room in the region", placed, stage->supply.count);
}

/* A patch wider than the periodic cell would lie on itself, so it is laid over one period about its middle.
 * The ids that are left over stay unused. */
static bool roughen(clv_runner *runner, const clv_stage *stage, clv_error *error) {
    const clv_patch *whole = &stage->supply.patch;
    clv_supply laid = stage->supply;
    bool is_cut = clv_cut_to_period(&laid.patch, runner->world->period.length);
    if (is_cut) {
        laid.count = (size_t)clv_rough_count(&laid.patch, clv_model_moment(runner->run->model, 1));
    }
    clv_grain *grains = clv_allocate(laid.count, sizeof *grains, error);
    if (!grains) {
        return false;
    }
    clv_lay_rough_floor(runner->run->model, &runner->setup->population, &laid, runner->run->seed, grains);
    size_t count = 0;
    for (size_t i = 0; i < laid.count && count < stage->supply.count; i++) {
        if (!is_cut || whole->radius == 0 ||
            clv_distance(grains[i].position, whole->centre) <= whole->radius) {
            grains[count] = grains[i];
            grains[count].id = laid.first_id + count;
            count++;
        }
    }
    bool ok = add(runner, grains, count, error);
    free(grains);
    return ok;
}

/* The overlaps that they are given show in the next step. */
static bool add_given(clv_runner *runner, const clv_grain *grains, size_t count, clv_error *error) {
    clv_placing_overlap *placing = &runner->state.placing;
    if (!clv_runner_look(runner, error)) {
        return false;
    }
    if (!placing->unseen) {
        double fastest = 0;
        for (size_t i = 0; i < runner->snapshot.grain_count; i++) {
            fastest = fmax(fastest, clv_length(runner->snapshot.grains[i].velocity));
        }
        placing->overlap_before =
            runner->state.now.overlap_max + 2 * fastest * runner->dt / runner->world->size_min;
    }
    placing->unseen = true;
    return clv_check_clear_of_images(runner, grains, count, error) && add(runner, grains, count, error);
}

bool clv_bring_at_once(clv_runner *runner, const clv_stage *stage, clv_error *error) {
    if (!runner->run->shapes) {
        clv_action bulk;
        return !clv_bulk_of(runner->run, stage, &bulk) || clv_runner_apply(runner, &bulk, error);
    }
    if (stage->kind == CLV_STAGE_ACT) {
        return add_given(runner, stage->action.grains.items, stage->action.grains.count, error);
    }
    return stage->kind == CLV_STAGE_ROUGHEN ? roughen(runner, stage, error) : fill(runner, stage, error);
}

/* The highest grain over the patch that has all but stopped. */
static double highest_at_rest(const clv_runner *runner, const clv_patch *patch) {
    double top = patch->centre.z;
    for (size_t i = 0; i < runner->snapshot.grain_count; i++) {
        const clv_grain *grain = &runner->snapshot.grains[i];
        clv_vec3 place =
            clv_least_offset(clv_sub(grain->position, patch->centre), runner->world->period.length);
        bool is_over = hypot(place.x, place.y) < patch->radius ||
                       (fabs(place.x) < patch->length / 2 && fabs(place.y) < patch->width / 2);
        if (is_over && !grain->fixed && clv_length(grain->velocity) < STOPPED * runner->funnel.speed) {
            top = fmax(top, grain->position.z);
        }
    }
    return top;
}

/* A level column is twice as high as its centre of mass, which a few bouncing grains hardly move. Under any
 * other pour much of the mass may be in the air, and a funnel that followed it would climb on its own stream.
 */
static double pile_top(const clv_runner *runner, const clv_supply *supply) {
    const clv_run_state *state = &runner->state;
    bool is_alone = state->grains_added - state->fixed_added == state->now.brought;
    if (supply->heaped || supply->outlet > 0 || !is_alone) {
        return highest_at_rest(runner, &supply->patch);
    }
    double foot = supply->patch.centre.z;
    return foot + (runner->motion.mass > 0 ? fmax(0, 2 * (runner->motion.com_height - foot)) : 0);
}

static bool pour(clv_runner *runner, const clv_supply *supply, double time, double interval,
                 clv_error *error) {
    clv_stage_progress *now = &runner->state.now;
    clv_funnel *funnel = &runner->funnel;
    if (!funnel->stream) {
        const clv_pour grains = {runner->setup->population.grains + supply->first,
                                 supply->count,
                                 supply->patch,
                                 supply->time,
                                 runner->run->seed,
                                 supply->first};
        if (!clv_funnel_open(&grains, runner->world, funnel, error)) {
            return false;
        }
    }
    now->outlet = fmax(time > 0 ? now->outlet : supply->patch.centre.z + supply->outlet,
                       pile_top(runner, supply) + funnel->clearance);
    size_t count = clv_funnel_release(funnel, now->brought, &runner->snapshot, time, interval, &now->outlet);
    now->brought += count;
    return add_drawn(runner, funnel->stream + now->brought - count, count, error);
}

bool clv_bring_due(clv_runner *runner, double time, double interval, clv_error *error) {
    const clv_stage *stage = clv_present_stage(runner);
    const clv_supply *supply = &stage->supply;
    if (stage->kind == CLV_STAGE_POUR) {
        return pour(runner, supply, time, interval, error);
    }
    size_t *brought = &runner->state.now.brought;
    size_t due = (size_t)ceil((double)supply->count * fmin(1, (time + interval) / supply->time));
    size_t placed = 0;
    bool ok = due <= *brought || place(runner, stage, *brought, due - *brought, &placed, error);
    *brought += placed;
    return ok;
}
