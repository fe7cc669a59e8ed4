#include "verify/land.h"

#include "base/memory.h"

bool clv_land_sample(clv_land *land) {
    clv_ground_view_free(&land->view);
    return clv_trial_ok(land->trial) && clv_ca_view_ground(land->engine, &land->view, &land->trial->error);
}

bool clv_land_lay(clv_land *land, clv_landscape ground, clv_height_function *bed,
                  clv_height_function *loose) {
    clv_trial *trial = land->trial;
    size_t cells = ground.columns * ground.rows;
    land->world.ca.angle_deg = CLV_LAND_ANGLE_DEG;
    land->world.threads = 1;
    double *layers = clv_trial_ok(trial) ? clv_allocate(2 * cells, sizeof(double), &trial->error) : NULL;
    const clv_grid plan = {ground.columns, ground.rows, ground.west, ground.south, ground.cell, NULL};
    for (size_t i = 0; layers && i < cells; i++) {
        double x = clv_grid_x(&plan, i % plan.columns), y = clv_grid_y(&plan, i / plan.columns);
        layers[i] = bed(x, y);
        layers[cells + i] = loose(x, y);
    }
    ground.bed = layers;
    ground.loose = layers ? layers + cells : NULL;
    land->engine = layers ? trial->type->create(&land->world, &trial->error) : NULL;
    bool ok =
        land->engine &&
        trial->type->apply(land->engine, &(clv_action){CLV_ADD_GROUND, .landscape = &ground}, &trial->error);
    free(layers);
    return ok;
}

bool clv_land_work(clv_land *land, clv_earthwork job, size_t steps) {
    clv_trial *trial = land->trial;
    return clv_trial_ok(trial) &&
           trial->type->apply(land->engine, &(clv_action){CLV_WORK_GROUND, .work = job}, &trial->error) &&
           trial->type->advance(land->engine, steps, &trial->error) &&
           clv_report_progress(trial->progress, clv_engine_names[trial->engine], -1, &trial->error);
}

void clv_land_leave(clv_land *land) {
    clv_ground_view_free(&land->view);
    if (land->engine) {
        land->trial->type->destroy(land->engine);
    }
}

double clv_zero_height(double x, double y) {
    (void)x, (void)y;
    return 0;
}
