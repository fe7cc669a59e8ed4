/* The files that a request has read, as its output folder and its repeated command must name them. */
#pragma once

#include "study/request/request.h"

/* Has the output spare each, tells the relocation of it, and writes `command` with the new spellings. */
bool clv_register_inputs(clv_study_request *request, clv_error *error);

/* Finds the observed heap of resumed work, which is not stored, where it has moved along with the folder. */
bool clv_follow_moved_inputs(clv_study_request *request, clv_error *error);
