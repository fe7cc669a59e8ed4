/* The operators that set forces, let time pass, and measure. */

#include "base/memory.h"
#include "scenario/stages/arguments.h"
#include "scenario/stages/soil.h"
#include "state/heap.h"

enum { STEPS_MAX = 1000000000 };

static void set_gravity(clv_use *use) {
    clv_vec3 gravity = clv_vector_of(use, "to", CLV_ACCELERATION);
    if (clv_length(gravity) > 1.001 * use->in->model->gravity) {
        clv_use_fault(
            use, "to",
            "%g m/s2 is more than the scenario's `gravity`, for which the time step is chosen; give the "
            "strongest there",
            clv_length(gravity));
    }
    clv_add_action(use, (clv_action){.kind = CLV_SET_GRAVITY, .gravity = gravity});
}

static void tilt(clv_use *use) {
    clv_tilt lean = {.angle = clv_number_or(use, "angle", CLV_ANGLE, CLV_ANY_SIGN, NAN)};
    lean.rate = clv_number_or(use, "speed", CLV_TURNING_SPEED, CLV_ANY_SIGN, 0);
    if (!clv_is_given(use, "angle") && !clv_is_given(use, "speed")) {
        clv_use_fault(use, NULL, "'angle' or 'speed' is needed");
    }
    clv_stage *stage = clv_add_stage(use, CLV_STAGE_TILT);
    if (stage) {
        stage->tilt = lean;
    }
}

static void damp(clv_use *use) {
    double rate = clv_number_of(use, "rate", CLV_FREQUENCY, CLV_NOT_NEGATIVE);
    clv_add_action(use, (clv_action){.kind = CLV_SET_DAMPING, .damping = rate});
}

static void periodic(clv_use *use) {
    clv_periodic_cell *period = &use->in->network->periodic_cell;
    double *lows[] = {&period->low.x, &period->low.y};
    double *lengths[] = {&period->length.x, &period->length.y};
    if (use->in->next_id > 0 || clv_is_periodic(period)) {
        clv_use_fault(use, NULL, "sides are made periodic once, before there are any grains");
    }
    for (size_t axis = 0; axis < 2; axis++) {
        const char *key = axis == 0 ? "x" : "y";
        if (clv_is_given(use, key) && clv_item_count(use, key) == 2) {
            *lows[axis] = clv_number_in(use, key, clv_item_of(use, key, 0), CLV_LENGTH);
            *lengths[axis] = clv_number_in(use, key, clv_item_of(use, key, 1), CLV_LENGTH) - *lows[axis];
            clv_text_printf(&use->description, " %s from %g m for %g m", key, *lows[axis], *lengths[axis]);
        }
        if (clv_is_given(use, key) && *lengths[axis] <= 0) {
            clv_use_fault(use, key, "two sides are needed, the lower first, as in [-20 mm, 20 mm]");
        }
    }
    if (!clv_is_periodic(period)) {
        clv_use_fault(use, NULL, "'x' or 'y' is needed");
    }
    clv_add_stage(use, CLV_STAGE_REMARK);
}

static void start(clv_use *use) {
    if (use->in->started) {
        clv_use_fault(use, NULL, "an experiment starts once");
    }
    clv_bond_if_due(use);
    use->in->started = true;
    use->in->network->start = use->in->network->stage_count;
    clv_add_stage(use, CLV_STAGE_START);
}

static char *sentence_or(clv_use *use, const char *key, const char *fallback) {
    clv_text text = {0};
    if (clv_is_given(use, key)) {
        clv_sentence_of(use, key, &text);
    } else if (fallback) {
        clv_text_printf(&text, "%s", fallback);
    }
    use->in->failed = use->in->failed || !clv_text_check(&text, use->in->error);
    return text.bytes;
}

static void read_condition(clv_use *use, clv_wait *wait) {
    clv_term condition = clv_formula_of(use, "until", &wait->until);
    if (!use->in->failed) {
        const clv_instruction *last = &wait->until.code[wait->until.length - 1];
        wait->for_rest = last->operation == CLV_GAUGE && last->gauge == CLV_GAUGE_REST;
        if (!condition.varies) {
            clv_use_fault(use, "until",
                          "nothing in this changes during the run, so it could never end the stage; "
                          "for a time, use 'for'");
        } else if (!wait->for_rest && last->operation < CLV_LESS && last->operation != CLV_NOT) {
            clv_use_fault(use, "until", "a condition is needed, such as 'rest' or 'grains < 100'");
        }
    }
    wait->budget = clv_number_or(use, "budget", CLV_TIME, CLV_POSITIVE, clv_usual_budget(use->in));
    if (!clv_is_given(use, "budget")) {
        clv_text_printf(&use->description, ", budget %.3g s", wait->budget);
    }
    wait->expected = wait->budget / 3;
}

static void run(clv_use *use) {
    clv_wait wait = {0};
    clv_one_or_other(use, "for", "until");
    clv_one_or_other(use, "steps", "until");
    clv_one_or_other(use, "steps", "for");
    if (clv_is_given(use, "until")) {
        read_condition(use, &wait);
    } else if (clv_is_given(use, "steps")) {
        wait.steps = (double)clv_count_of(use, "steps", 1, STEPS_MAX);
    } else if (clv_is_given(use, "for")) {
        wait.budget = clv_number_of(use, "for", CLV_TIME, CLV_POSITIVE);
    } else {
        clv_use_fault(use, NULL, "it would never end; give 'for', 'steps' or 'until'");
    }
    if (!wait.until.code && clv_is_given(use, "budget")) {
        clv_use_fault(use, "budget", "this goes with 'until'");
    }
    if (!wait.until.code && clv_is_given(use, "advice")) {
        clv_use_warn_no_effect(use, "advice", " without 'until'");
    }
    wait.every = clv_number_or(use, "every", CLV_TIME, CLV_POSITIVE, 0);
    clv_stage *stage = clv_add_stage(use, CLV_STAGE_RUN);
    if (!stage) {
        free(wait.until.code);
        return;
    }
    stage->wait = wait;
    stage->activity = sentence_or(use, "while", wait.for_rest ? "settling" : "running");
    stage->advice = sentence_or(use, "advice", NULL);
}

/* How far along an axis the still plane lies that faces that way and bounds the grains, or else 0. One behind
 * the origin counts only where no mesh wall or fixed grain could hold them in its place. */
static double bounding_plane(const clv_expander *in, clv_vec3 facing) {
    double place = -INFINITY;
    bool has_other = in->next_id > in->model->grain_count;
    for (const clv_standing_wall *next = in->walls; next < in->walls + in->network->wall_count; next++) {
        if (!next->stands || next->has_moved) {
            continue;
        }
        has_other = has_other || next->wall.kind == CLV_WALL_MESH;
        if (next->wall.kind == CLV_WALL_PLANE && clv_distance(next->wall.axis, facing) == 0) {
            place = fmax(place, clv_dot(next->wall.origin, facing));
        }
    }
    return isinf(place) || (place < 0 && has_other) || in->model->settings->first_defaults ? 0 : place;
}

/* The heap is measured from the walls that it lies against, wherever the stages put them. */
static void locate_heap(clv_use *use, clv_heap_spec *heap) {
    clv_expander *in = use->in;
    double back = heap->form == CLV_HEAP_WEDGE ? bounding_plane(in, (clv_vec3){1, 0, 0}) : 0;
    double floor_z = bounding_plane(in, (clv_vec3){0, 0, 1});
    heap->wall_x = clv_number_or(use, "wall_x", CLV_LENGTH, CLV_ANY_SIGN, back);
    heap->floor_z = clv_number_or(use, "floor_z", CLV_LENGTH, CLV_NOT_NEGATIVE, fmax(0, floor_z));
    in->model->revised_default |=
        (back != 0 && !clv_is_given(use, "wall_x")) || (floor_z > 0 && !clv_is_given(use, "floor_z"));
    /* A rough floor's plane lies a little under z = 0. */
    if (floor_z < -in->size / 2 && !clv_is_given(use, "floor_z")) {
        clv_use_fault(
            use, NULL,
            "the floor lies at z = %g m, and only what is above z = 0 is measured; raise the walls and "
            "the grains with 'at', or give floor_z: 0 to measure that part",
            floor_z);
    }
}

static void measure(clv_use *use) {
    static const char *const forms[] = {
        [CLV_HEAP_ROUND] = "heap", [CLV_HEAP_WEDGE] = "wedge", [CLV_HEAP_RIDGE] = "ridge", NULL};
    clv_heap_spec heap = {.form = clv_choice_or(use, "form", forms, CLV_HEAP_ROUND)};
    locate_heap(use, &heap);
    const clv_stage *earlier = clv_network_last(use->in->network, CLV_STAGE_MEASURE);
    if (earlier && earlier->heap.form != heap.form) {
        clv_use_warn(use, "form", "replaces that of an earlier `measure`: only the last one counts");
    }
    if (heap.form != CLV_HEAP_WEDGE && clv_is_given(use, "wall_x")) {
        clv_use_fault(use, "wall_x", "this goes with 'form: wedge'");
    } else if (!use->in->has_grains) {
        clv_use_fault(use, NULL, "there are no free grains to measure by then");
    }
    clv_stage *stage = clv_add_stage(use, CLV_STAGE_MEASURE);
    if (stage) {
        stage->heap = heap;
    }
}

static void title(clv_use *use) {
    clv_text *text = &use->in->network->title;
    clv_text_printf(text, "%s", text->length > 0 ? " " : "");
    clv_sentence_of(use, "text", text);
}

static void require(clv_use *use) {
    if (clv_number_of(use, "that", CLV_PLAIN, CLV_ANY_SIGN) == 0) {
        clv_text reason = {0};
        clv_sentence_of(use, "else", &reason);
        if (clv_flag_of(use, "warn")) {
            clv_notes_add(&use->in->model->warnings, "%s", clv_text_string(&reason));
        } else {
            clv_use_fault(use, clv_argument(use, "about") ? "about" : NULL, "%s", clv_text_string(&reason));
        }
        clv_text_free(&reason);
    }
}

const clv_operator clv_running_operators[] = {
    {"gravity", set_gravity, "to"},
    {"tilt", tilt, "angle speed"},
    {"damp", damp, "rate"},
    {"periodic", periodic, "x y"},
    {"start", start, ""},
    {"run", run, "for steps until budget every while advice"},
    {"measure", measure, "form wall_x floor_z"},
    {"title", title, "text"},
    {"require", require, "that else about warn"},
    {0},
};
