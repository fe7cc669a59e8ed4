/* A free grain that spins near its middle axis turns over and over, at a period that theory gives. */
#include "verify/cases.h"
#include "verify/rig.h"

static const double SIZE = 0.03;
static const double DURATION = 5;
static const double SAMPLE_INTERVAL = 0.005;
static const clv_vec3 FIRST_SPIN = {4, 15, 3};

typedef struct top {
    clv_vec3 spin;     /* in the body's frame */
    clv_vec3 momentum; /* in the world's */
    double energy;
} top;

static top top_of(const clv_grain *grain, const clv_shape *shape) {
    clv_vec3 inertia = clv_grain_inertia(grain, shape);
    clv_vec3 spin = clv_rotate_back(grain->orientation, grain->spin);
    clv_vec3 momentum = {inertia.x * spin.x, inertia.y * spin.y, inertia.z * spin.z};
    return (top){spin, clv_rotate(grain->orientation, momentum), clv_dot(momentum, spin) / 2};
}

static double arithmetic_geometric_mean(double a, double b) {
    for (int i = 0; i < 10; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return a;
}

/* Landau and Lifshitz, equation 37.12, with Gauss's form of the elliptic integral. In that form it holds on
 * both sides of the separatrix. */
static double tumbling_period(const top *start, clv_vec3 inertia) {
    double momentum_squared = clv_dot(start->momentum, start->momentum);
    double about_least = (inertia.z - inertia.y) * (momentum_squared - 2 * start->energy * inertia.x);
    double about_most = (inertia.y - inertia.x) * (2 * start->energy * inertia.z - momentum_squared);
    double mean =
        arithmetic_geometric_mean(sqrt(fmax(about_least, about_most)), sqrt(fabs(about_least - about_most)));
    return 2 * M_PI * sqrt(inertia.x * inertia.y * inertia.z) / mean;
}

/* The times at which the spin about the middle axis changes sign, which is twice a period. */
typedef struct flips {
    int count;
    double first, last;
} flips;

static void note_flip(flips *seen, double time) {
    seen->first = seen->count++ == 0 ? time : seen->first;
    seen->last = time;
}

static void watch(clv_rig *rig, const clv_shape *shape) {
    clv_grain grain = clv_rig_grain(rig, 0);
    const top start = top_of(&grain, shape);
    clv_worst momentum = {0}, energy = {0};
    flips seen = {0};
    for (top before = start; clv_trial_ok(rig->trial) && clv_rig_time(rig) < DURATION;) {
        double interval = clv_rig_wait(rig, SAMPLE_INTERVAL);
        grain = clv_rig_grain(rig, 0);
        top now = top_of(&grain, shape);
        double drift = clv_distance(now.momentum, start.momentum) / clv_length(start.momentum);
        clv_worst_add(&momentum, clv_reading_of(0, 100 * drift, "%", clv_within(0.1)));
        clv_worst_add(&energy,
                      clv_reading_of(0, 100 * (now.energy / start.energy - 1), "%", clv_within(0.1)));
        if ((now.spin.y < 0) != (before.spin.y < 0)) {
            note_flip(&seen, clv_rig_time(rig) - interval * now.spin.y / (now.spin.y - before.spin.y));
        }
        before = now;
    }
    double period = seen.count > 1 ? 2 * (seen.last - seen.first) / (seen.count - 1) : NAN;
    double expected = tumbling_period(&start, clv_grain_inertia(&grain, shape));
    clv_trial_check(rig->trial, momentum.reading, "change of angular momentum in 5 s");
    clv_trial_check(rig->trial, energy.reading, "change of energy in 5 s");
    clv_trial_check(rig->trial, clv_reading_of(expected, period, "s", clv_within_percent(1)), "period");
}

void clv_verify_tumbling(clv_trial *trial) {
    clv_shape slab = clv_make_shape(trial, CLV_SHAPE_CLUMP);
    clv_rig rig;
    /* The speed gives the time step of a collapse of such grains. */
    clv_rig_start(&rig, trial,
                  &(clv_rig_scene){&slab, 1, {clv_soft_stone()}, .size_min = SIZE, .speed_max = 2.5});
    clv_rig_add(&rig, (clv_grain){.size = SIZE, .spin = FIRST_SPIN});
    watch(&rig, &slab);
    clv_rig_stop(&rig);
    clv_shape_free(&slab);
}
