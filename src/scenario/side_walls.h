/* Side walls only cut a slice out of a wide bed, so they have no friction unless the scenario gives them one.
 */
#pragma once

#include "model/model.h"

/* Once the stages are expanded: gives the side walls their material, and the settings its values. */
void clv_finish_side_walls(clv_model *model);
