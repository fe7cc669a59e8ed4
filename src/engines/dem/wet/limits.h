/* What wet and cemented soil asks of a world, of its rebuilds and of its time step. */
#pragma once

#include "model/world.h"

bool clv_dem_check_soil(const clv_world *world, clv_error *error);

/* How far a bond or bridge can reach beyond each of its grains, over that grain's size. */
double clv_dem_cohesion_range(const clv_world *world);

/* The greatest pull of a bridge on the smallest grain, in N. */
double clv_dem_bridge_pull(const clv_world *world);

/* In N/m, between two of the smallest grains; 0 without bonds. */
double clv_dem_bond_stiffness(const clv_world *world);
