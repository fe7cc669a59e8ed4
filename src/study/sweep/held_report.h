/* What a run set says of the walls and the floor that it held while it varied the grains. */
#pragma once

#include "io/json.h"
#include "study/sweep/run_set.h"

/* An object of each held key and its value. NULL without memory. */
json_t *clv_held_json(const clv_run_set *set);

/* Appends the same in sentences, each after a space. Nothing where no coefficient of the grains is varied. */
void clv_describe_held(const clv_run_set *set, clv_text *text);

/* For a study that version 1.0.0 began. */
void clv_warn_of_unheld(const clv_run_set *set, clv_notes *warnings);
