/* The operators of free water. */
#include "scenario/stages/arguments.h"

/* A run with water has these from its first stage on. */
static void add_water_gauges(clv_call *call) {
    static const clv_powers mass = {.mass = 1}, energy = {.length = 2, .time = -2, .mass = 1};
    static const char *const names[CLV_WATER_GAUGE_COUNT] = {
        [CLV_WATER_ADDED] = "water_added_kg",
        [CLV_WATER_FREE] = "water_free_kg",
        [CLV_WATER_ABSORBED] = "water_absorbed_kg",
        [CLV_WATER_LEFT] = "water_left_kg",
        [CLV_WATER_KINETIC] = "water_kinetic_energy_j",
        [CLV_WATER_DISSIPATED] = "water_dissipated_energy_j",
        [CLV_WATER_ENERGY_ERROR] = "water_energy_error_j",
    };
    for (int i = 0; i < CLV_WATER_GAUGE_COUNT; i++) {
        bool is_mass = i <= CLV_WATER_LEFT;
        clv_gauge *gauge = clv_add_gauge(call, names[i], CLV_OF_WATER, is_mass ? mass : energy);
        if (gauge) {
            gauge->from = 0;
            gauge->axis = i;
        }
        if (gauge && is_mass) {
            clv_report_gauge(call, NULL, gauge);
        }
    }
}

/* Takes over the action's region. */
static void add_water_action(clv_call *call, clv_action action) {
    if (!call->in->network->has_water) {
        add_water_gauges(call);
    }
    call->in->network->has_water = true;
    clv_stage *stage = clv_add_stage(call, CLV_STAGE_ACT);
    if (stage) {
        stage->action = action;
    } else if (action.kind == CLV_FLOOD || action.kind == CLV_OPEN_DRAIN) {
        clv_region_free(&action.region);
    }
}

static void open_outlet(clv_call *call, clv_outlet outlet) {
    clv_expander *in = call->in;
    clv_grains_reach_up_to(in, outlet.centre.z);
    in->network->throw_speed = fmax(in->network->throw_speed, clv_length(outlet.velocity));
    add_water_action(call, (clv_action){.kind = CLV_OPEN_OUTLET, .outlet = outlet});
}

static void rainfall(clv_call *call) {
    clv_outlet outlet = {.intensity = clv_number_of(call, "intensity", CLV_SPEED, CLV_POSITIVE)};
    if (!clv_is_given(call, "at")) {
        clv_call_fault(call, NULL, "'at' is needed: the middle of the level patch from which the rain falls");
    }
    clv_patch patch = clv_patch_of(call);
    outlet.centre = patch.centre;
    outlet.radius = patch.radius;
    outlet.length = patch.length;
    outlet.width = patch.width;
    outlet.velocity = clv_vector_or_zero(call, "velocity", CLV_SPEED);
    open_outlet(call, outlet);
}

static void inflow(clv_call *call) {
    clv_outlet outlet = {.centre = clv_vector_of(call, "at", CLV_LENGTH)};
    outlet.radius = clv_number_of(call, "radius", CLV_LENGTH, CLV_POSITIVE);
    outlet.velocity = clv_vector_of(call, "velocity", CLV_SPEED);
    if (clv_length(outlet.velocity) == 0) {
        clv_call_fault(call, "velocity", "water that stands still does not flow in");
    }
    open_outlet(call, outlet);
}

static void shut(clv_call *call) {
    if (!clv_network_does(call->in->network, CLV_OPEN_OUTLET)) {
        clv_call_fault(call, NULL, "no `rainfall` or `inflow` comes before it");
    }
    add_water_action(call, (clv_action){.kind = CLV_SHUT_OUTLETS});
}

static void flood(clv_call *call) {
    clv_region region = clv_region_of(call);
    clv_vec3 low = {0}, high = {0};
    if (!call->in->failed && !clv_region_bounds(&region, &low, &high)) {
        clv_call_fault(call, NULL, "water needs a region that has an end");
    }
    clv_grains_reach_up_to(call->in, high.z);
    clv_grains_reach_down_to(call->in, low.z);
    add_water_action(call, (clv_action){.kind = CLV_FLOOD, .region = region});
}

static void drain(clv_call *call) {
    clv_region region = clv_region_of(call);
    clv_grains_reach_down_into(call->in, &region);
    add_water_action(call, (clv_action){.kind = CLV_OPEN_DRAIN, .region = region});
}

const clv_operator clv_water_operators[] = {
    {"rainfall", rainfall, "intensity at radius length width velocity"},
    {"inflow", inflow, "at radius velocity"},
    {"shut", shut, ""},
    {"flood", flood, CLV_REGION_KEYS},
    {"drain", drain, CLV_REGION_KEYS},
    {0},
};
