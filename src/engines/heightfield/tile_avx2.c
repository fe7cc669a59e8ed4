#include "engines/heightfield/tile_rule.h"

const clv_tile_kernels clv_tile_avx2 = {.assess = assess_tile, .move = move_tile};
