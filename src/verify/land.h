/* Ground in the automaton, driven through the engine interface. Once the trial has failed, each call does
 * nothing. */
#pragma once

#include "engines/heightfield/heightfield.h"
#include "verify/cases.h"

#define CLV_LAND_ANGLE_DEG 30.0

/* Set the trial and the world's rule. */
typedef struct clv_land {
    clv_trial *trial;
    clv_world world;
    void *engine;
    clv_ground_view view; /* of the last sample */
} clv_land;

typedef double clv_height_function(double x, double y);
clv_height_function clv_zero_height;

/* `ground` has its cells and its edges, and no layers. */
bool clv_land_lay(clv_land *land, clv_landscape ground, clv_height_function *bed, clv_height_function *loose);
bool clv_land_work(clv_land *land, clv_earthwork job, size_t steps);
bool clv_land_sample(clv_land *land);
void clv_land_leave(clv_land *land);
