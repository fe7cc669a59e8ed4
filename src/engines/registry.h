/* The engines that there are. This is the only header of src/engines that higher rooms include. */
#pragma once

#include "engine/engine.h"

/* In the order in which they are shown, and then NULL. */
extern const clv_engine_type *const clv_engine_types[];

/* What that id means for any experiment but a coast. */
const clv_engine_type *clv_engine_of(clv_engine_id id);

/* What it means for these stages. That engine may still refuse them. */
const clv_engine_type *clv_engine_for(clv_engine_id id, const clv_network *network);

/* `name` is one of clv_engine_names. */
const clv_engine_type *clv_engine_named(const char *name);

/* Whether any of the chosen engines moves grains. */
bool clv_any_has_grains(const bool engines[CLV_ENGINE_COUNT]);

/* The engine of a run for which the user chose none. `network` may be NULL while the stages are unknown. */
const clv_engine_type *clv_default_engine(const clv_network *network);
