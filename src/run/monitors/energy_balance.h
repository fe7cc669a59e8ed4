/* Keeps account of the grains' energy. */
#pragma once

#include "run/state.h"

/* Of the grains at the last sample, from z = 0 along gravity. */
double clv_mechanical_energy(const clv_simulation_run *run);

void clv_start_energy_balance(clv_simulation_run *run);

/* Before the engine takes it. A change of gravity or a removal needs a present sample. */
void clv_balance_action(clv_simulation_run *run, const clv_action *action);

/* Fills the columns of energy. */
void clv_write_energy_columns(const clv_simulation_run *run, clv_series_row *row);

/* What errors of energy are judged against: the most that the grains held or lost. For a collapse it is the
 * potential energy at release. */
double clv_energy_at_stake(const clv_simulation_run *run);
