/* The three kinds of study, each from a request that is new or resumed. */
#pragma once

#include "study/request/request.h"

typedef bool clv_study_function(clv_study_request *request, clv_results **results, clv_error *error);

clv_study_function clv_carry_out_comparison, clv_carry_out_sweep, clv_carry_out_calibration;

/* What can be checked before a folder is made. */
bool clv_read_sweep(clv_study_request *request, clv_error *error);
bool clv_check_calibration(clv_study_request *request, clv_error *error);

/* Describes the stages, and needs no folder. */
clv_study_function clv_explain;
