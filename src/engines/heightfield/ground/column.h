/* A column on a level floor, for the rules that run only on ground. */
#pragma once

#include "engines/heightfield/enclosure.h"
#include "engines/heightfield/ground/terrain_state.h"

/* One row of cells stands for all of a channel's. */
bool clv_lay_column(clv_terrain_state *terrain, const clv_enclosure *column, double height, clv_error *error);
bool clv_view_terrain(const clv_terrain_state *terrain, const clv_enclosure *column, clv_grid *grid,
                      clv_error *error);

/* Fails once the deposit has reached the edge of the grid. */
bool clv_check_column(const clv_terrain_state *terrain, clv_error *error);
