/* The files that a commission has read, as its output folder must know them. */
#pragma once

#include "api/commission.h"

/* Has the output spare each, tells the relocation of it, and writes `command` with the new spellings. */
bool clv_register_inputs(clv_commission *commission, clv_error *error);

/* Finds the observed heap of resumed work, which is not stored, where it has moved along with the folder. */
bool clv_follow_moved_inputs(clv_commission *commission, clv_error *error);
