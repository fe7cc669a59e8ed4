/* Drives the automaton through a column collapse. The column's radius is 1 m. */
#pragma once

#include "engines/heightfield/heightfield.h"

enum { TUBE_ID = 7 };

/* An engine with a floor, a tube and the column inside it. */
void *stand_column(clv_ca_options options, double height);

clv_snapshot view_column(const void *engine);
clv_snapshot slumped_column(clv_ca_options options, double height);
double volume_under(const clv_grid *grid);

void *engine_after(const clv_world *world, const clv_action *actions, size_t count);

/* Destroys the engine, and gives the one that its checkpoint makes. */
void *saved_and_loaded(void *engine, const clv_world *world);
