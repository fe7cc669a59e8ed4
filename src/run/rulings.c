#include "run/rulings.h"

#include "run/coast.h"
#include "run/ground.h"

enum { TRIAL_CELLS = 32 };

static clv_wall last_tube(const clv_network *network, const clv_stage *before) {
    clv_wall tube = {0};
    for (const clv_stage *stage = network->stages; stage < before; stage++) {
        if (clv_stage_does(stage, CLV_ADD_WALL) && stage->action.wall.radius > 0) {
            tube = stage->action.wall;
        }
    }
    return tube;
}

bool clv_bulk_of(const clv_case *run, const clv_stage *stage, clv_action *bulk) {
    const clv_patch *patch = &stage->supply.patch;
    *bulk = (clv_action){.kind = CLV_ADD_BULK};
    bulk->bulk.height = run->bulk_height > 0 ? run->bulk_height : stage->supply.height;
    const clv_wall tube = stage->kind == CLV_STAGE_POUR ? (clv_wall){.radius = patch->radius}
                                                        : last_tube(&run->model->network, stage);
    bulk->bulk.radius = tube.radius;
    bulk->bulk.axis = tube.origin;
    bulk->bulk.length = patch->length;
    bulk->bulk.width = patch->width;
    bool is_at_origin =
        clv_distance(patch->centre, (clv_vec3){patch->length / 2, 0, 0}) <= 1e-9 * patch->length;
    return stage->supply.height > 0 && !stage->supply.heaped && is_at_origin &&
           (bulk->bulk.radius > 0 || patch->length > 0);
}

static const clv_gauge *gauge_of(const clv_network *network, const clv_stage *stage) {
    for (size_t i = 0; stage->kind == CLV_STAGE_REMARK && i < network->gauge_count; i++) {
        if (network->gauges[i].kind != CLV_STANDARD && network->gauges[i].kind != CLV_OF_WATER &&
            &network->stages[network->gauges[i].from] == stage) {
            return &network->gauges[i];
        }
    }
    return NULL;
}

/* An action of the kind that the stage will take, if it takes any. */
static bool action_of(const clv_case *run, const clv_world *world, const clv_stage *stage,
                      clv_action *action) {
    const clv_gauge *gauge = gauge_of(&run->model->network, stage);
    if (clv_stage_adds_grains(stage)) {
        if (run->shapes || !clv_bulk_of(run, stage, action)) {
            *action = (clv_action){.kind = CLV_ADD_GRAINS};
        }
    } else if (stage->kind == CLV_STAGE_ACT) {
        *action = stage->action;
    } else if (stage->kind == CLV_STAGE_TILT) {
        *action = (clv_action){.kind = CLV_SET_GRAVITY, .gravity = world->gravity};
    } else if (stage->kind == CLV_STAGE_TRIM || (gauge && gauge->kind == CLV_SINK)) {
        *action = (clv_action){.kind = CLV_REMOVE_GRAINS};
    } else {
        return false;
    }
    return true;
}

static clv_ruling rule_without_grains(const clv_case *run, const clv_stage *stage) {
    const clv_gauge *gauge = gauge_of(&run->model->network, stage);
    if (stage->kind == CLV_STAGE_ROUGHEN) {
        return (clv_ruling){CLV_IGNORED, "the automaton's floor is neither rough nor smooth"};
    }
    if ((stage->kind == CLV_STAGE_RUN || stage->kind == CLV_STAGE_MEASURE) &&
        clv_keeps_its_waits(run->model)) {
        return clv_rule_on_ground(run->model, stage);
    }
    if (stage->kind == CLV_STAGE_RUN && !stage->wait.for_rest) {
        return stage->wait.until.code
                   ? (clv_ruling){CLV_REFUSED, "the automaton can wait only for rest"}
                   : (clv_ruling){CLV_APPROXIMATED, "the automaton has no clock, and runs to rest"};
    }
    if (gauge && gauge->kind == CLV_COUNTER) {
        return (clv_ruling){CLV_IGNORED, "the automaton has no grains to count"};
    }
    return (clv_ruling){0};
}

/* What the automaton takes depends on what it has, so a small one is given each action in turn. */
static clv_ruling rule(const clv_case *run, const clv_world *world, const clv_stage *stage, void *automaton,
                       clv_error *refusal) {
    const clv_engine_type *type = clv_engine_of(run->engine);
    clv_ruling ruling = run->shapes ? (clv_ruling){0} : rule_without_grains(run, stage);
    clv_action action;
    if (ruling.support != CLV_HONOURED || !action_of(run, world, stage, &action)) {
        return ruling;
    }
    ruling = type->check_action(world, &action);
    if (action.kind == CLV_WORK_GROUND) {
        action.work.pace = CLV_AT_ONCE;
        action.work.drops = action.work.unrecorded = 0;
    }
    if (automaton && ruling.support != CLV_REFUSED && !type->apply(automaton, &action, refusal)) {
        return (clv_ruling){CLV_REFUSED, refusal->message};
    }
    return ruling;
}

/* Adds a sentence for each stage that is approximated or ignored, and refuses the first that cannot run.
 * `verdicts` may be NULL; otherwise it gets a line for each of the three, and nothing is refused. */
static bool judge_stages(const clv_case *run, const clv_world *world, clv_notes *approximations,
                         clv_text *verdicts, clv_error *error) {
    static const char *const verbs[] = {
        [CLV_APPROXIMATED] = "approximates", [CLV_IGNORED] = "ignores", [CLV_REFUSED] = "refuses"};
    const clv_network *network = &run->model->network;
    const clv_engine_type *type = clv_engine_of(run->engine);
    clv_world small = *world;
    small.ca = (clv_ca_options){.angle_deg = world->ca.angle_deg, .cells = TRIAL_CELLS};
    void *automaton = run->shapes ? NULL : type->create(&small, error);
    bool ok = run->shapes || automaton;
    for (size_t i = 0; ok && i < network->stage_count; i++) {
        const clv_stage *stage = &network->stages[i];
        clv_error refusal;
        clv_ruling ruling = rule(run, world, stage, automaton, &refusal);
        int length = clv_operator_length(stage);
        if (ruling.support != CLV_HONOURED && verdicts) {
            clv_text_printf(verdicts, "  %s %zu, %.*s: %s\n", verbs[ruling.support], i + 1, length,
                            stage->description, ruling.reason);
        } else if (ruling.support == CLV_REFUSED) {
            ok = clv_refuse(error, "%s", ruling.reason);
            clv_blame_stage(run->model, stage, error);
        } else if (ruling.support != CLV_HONOURED) {
            clv_notes_add(approximations, "The engine %s %s `%.*s`: %s.", clv_engine_names[run->engine],
                          verbs[ruling.support], length, stage->description, ruling.reason);
        }
    }
    if (automaton) {
        type->destroy(automaton);
    }
    return ok;
}

static void warn_of_long_step(clv_engine_id id, const clv_world *world, clv_notes *warnings) {
    const clv_engine_type *type = clv_engine_of(id);
    double dt = id == CLV_BULLET ? world->bullet.dt : world->dem.dt;
    if (type->longest_step && dt > type->longest_step(world)) {
        clv_notes_add(warnings, "%s.dt is %.3g s, and over %.3g s is too long for these grains: expect %s",
                      clv_engine_names[id], dt, type->longest_step(world),
                      id == CLV_BULLET ? "deep overlaps and a biased angle" : "chatter or a blow-up");
    }
}

bool clv_check_case(const clv_case *run, clv_notes *approximations, clv_notes *warnings, clv_text *verdicts,
                    clv_error *error) {
    if (run->model->network.coast) {
        return clv_check_coast(run, approximations, error);
    }
    if (run->model->network.ground && run->engine != CLV_CA) {
        return clv_refuse(error, "ground is a heightfield, which only the engine ca runs");
    }
    clv_setup setup;
    bool ok = clv_setup_make(run, &setup, error) &&
              clv_engine_of(run->engine)->check(&setup.world, approximations, error) &&
              judge_stages(run, &setup.world, approximations, verdicts, error);
    if (ok) {
        warn_of_long_step(run->engine, &setup.world, warnings);
    }
    clv_setup_free(&setup);
    return ok;
}
