/* Every rule keeps its mass, on a bed with slopes of up to 60 degrees and a hole. */
#include "base/memory.h"
#include "model/keys.h"
#include "verify/land.h"

static double bumpy_bed(double x, double y) {
    return hypot(x - 2.2, y - 1.5) < 0.25 ? NAN : 0.3 * sin(2 * M_PI * x / 1.6) * cos(2 * M_PI * y / 1.2);
}

static double blanket(double x, double y) {
    return 0.05 + (x < 0.8 && y < 1 ? 0.8 : 0);
}

static double volume_of(const clv_grid *loose, double *thinnest) {
    double sum = 0;
    for (size_t i = 0; i < loose->columns * loose->rows; i++) {
        sum += isnan(loose->heights[i]) ? 0 : loose->heights[i];
        *thinnest = fmin(*thinnest, loose->heights[i]);
    }
    return sum * loose->cell * loose->cell;
}

static void keep_mass(clv_trial *trial, clv_ca_rule rule, clv_border border, clv_worst *mass,
                      double *thinnest) {
    enum { STEPS = 100000 };
    static const clv_vec3 path[] = {{0.3, 0.4, 0}, {1.5, 1.9, 0}, {2.9, 2.1, 0}};
    static const double poured = 0.5;
    const clv_earthwork jobs[] = {
        {CLV_TOOL_POUR, path, 3, .width = 0.3, .volume = poured},
        {CLV_TOOL_DIG, path, 1, .width = 0.5, .volume = 0.05, .level = -1},
        {CLV_TOOL_PUSH, path, 3, .width = 0.4, .level = 0, .pace = CLV_OVER_STEPS, .steps = 50},
        {CLV_TOOL_DUMP, &path[2], 1, .volume = INFINITY}};
    clv_land land = {
        trial, .world.ca = {
                   .rule = rule, .transfer = 0.2, .speed = 0.5, .exchange = 10, .layer = 0.005, .dt = 0.02}};
    const clv_landscape ground = {32, 24, .cell = 0.1, .borders = {border, border, border, border}};
    double before = clv_land_lay(&land, ground, bumpy_bed, blanket) && clv_land_sample(&land)
                        ? volume_of(&land.view.loose, thinnest)
                        : NAN;
    for (size_t i = 0; i < CLV_COUNT_OF(jobs); i++) {
        clv_land_work(&land, jobs[i], STEPS);
    }
    if (clv_land_sample(&land)) {
        clv_engine_gauges end = trial->type->gauges(land.engine);
        double spilled = border == CLV_BORDER_OPEN ? end.own[CLV_VOLUME_SPILLED] : 0;
        double after = end.stable ? volume_of(&land.view.loose, thinnest) + spilled : NAN;
        clv_worst_add(mass, clv_reading_of(before + poured, after, "m³", clv_within_percent(1e-9)));
    }
    clv_land_leave(&land);
}

void clv_verify_ground_mass(clv_trial *trial) {
    for (clv_ca_rule rule = CLV_RULE_ISOTROPIC; rule <= CLV_RULE_BCRE; rule++) {
        const char *name = clv_keys[CLV_KEY_CA_RULE].words[rule];
        clv_worst mass = {0};
        double thinnest = 0;
        for (clv_border border = CLV_BORDER_CLOSED; border <= CLV_BORDER_PERIODIC; border++) {
            keep_mass(trial, rule, border, &mass, &thinnest);
        }
        clv_trial_check(trial, mass.reading, "%s: volume at rest, with what spilled", name);
        clv_trial_check(trial, clv_reading_of(0, thinnest, "m", clv_within(1e-12)),
                        "%s: deepest cut into the bed", name);
    }
}
