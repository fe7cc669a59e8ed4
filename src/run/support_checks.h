/* What an engine will make of a case and of each of its stages, known before anything runs. */
#pragma once

#include "run/case.h"

/* What `--explain` prints of the stages. Start it as {0}, and free its lines. */
typedef struct clv_stage_verdicts {
    clv_text lines; /* one for each stage that is approximated, ignored or refused */
    bool refuses;
} clv_stage_verdicts;

/* Refuses what the engine cannot run, notes what it will only approximate, and warns of too long a step.
 * Where `verdicts` is not NULL, what the engine makes of the stages goes there, and no stage is refused. */
bool clv_check_case(const clv_case *spec, clv_notes *approximations, clv_notes *warnings,
                    clv_stage_verdicts *verdicts, clv_error *error);
