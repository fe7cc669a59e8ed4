/* The work behind each command, which src/api exports. No argument is NULL, the thread is in the C locale,
 * and the options have been admitted. Results may be given on failure too. */
#pragma once

#include "study/request/request.h"
#include "study/results.h"

bool clv_start_study(clv_study_kind kind, const clv_settings *settings, const clv_options *options,
                     clv_results **results, clv_error *error);
bool clv_resume_study(const char *folder, const clv_options *options, clv_results **results,
                      clv_error *error);

/* A worker's part: one run of the sweep or the calibration that is stored in the folder. */
bool clv_do_job(const char *folder, const char *job, const clv_options *options, clv_error *error);

bool clv_report_grains(const char *const *paths, size_t path_count, const clv_options *options,
                       clv_results **results, clv_error *error);
bool clv_measure_file(const char *path, const clv_options *options, clv_results **results, clv_error *error);
bool clv_rebuild_report(const char *folder, const clv_options *options, clv_results **results,
                        clv_error *error);
bool clv_write_new_scenario(const clv_settings *settings, const char *path, const clv_options *options,
                            clv_results **results, clv_error *error);
