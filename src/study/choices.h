/* What the options choose of a scenario: its shape, its engines and its seeds. */
#pragma once

#include "study/options.h"
#include "study/study.h"

/* Turns --shape into keys. Only a comparison `takes_all` shapes. */
bool clv_choose_shape(const clv_options *options, bool takes_all, clv_settings *settings, clv_error *error);

/* All of the study's options but its store. */
bool clv_choose_runs(const clv_options *options, const clv_model *model, clv_study_options *study,
                     clv_error *error);
