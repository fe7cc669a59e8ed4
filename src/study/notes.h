/* What a reader must be told about a study, to read its figures rightly. */
#pragma once

#include "study/study.h"

void clv_note_plan(const clv_study *study, clv_comparison *comparison);

/* Gathers the runs' warnings, naming the seeds that had each. */
void clv_note_runs(clv_comparison *comparison);

void clv_note_shared_cores(const clv_run_result *run, clv_notes *notes);
bool clv_has_warning(const clv_run_result *run, const char *warning);

void clv_note_ignored_keys(const clv_settings *settings, clv_engine_id engine, clv_notes *notes);
