/* What a run sees of the water in the grains, and of their bonds and bridges. */
#include "engines/dem/wet/bonds.h"
#include "engines/dem/wet/soil.h"

void clv_dem_soil_activity(const dem_state *dem, clv_engine_gauges *activity) {
    if (!dem->soil.active) {
        return;
    }
    for (const dem_block *block = dem->blocks; block < dem->blocks + dem->block_count; block++) {
        for (size_t i = 0; i < block->neighbours.count; i++) {
            activity->bonds += dem_counts_bond(dem, block, i);
            activity->bridges += clv_dem_cohesion_value(dem, &block->neighbours, i, COHESION_PULL) > 0 &&
                                 dem_owns(block, block->neighbours.items[i].a);
        }
    }
    activity->broken_bonds = (double)dem->soil.bonds_made - activity->bonds;
    activity->water_work_j = dem->soil.work_j;
    for (size_t i = 0; i < dem->count; i++) {
        activity->water_work_j += dem->soil.grains[i].work_j;
    }
}

void clv_dem_view_soil(const dem_state *dem, clv_grain *grains) {
    for (size_t k = 0; dem->soil.bonded && k < dem->block_count; k++) {
        const dem_block *block = &dem->blocks[k];
        for (size_t i = 0; i < block->neighbours.count; i++) {
            if (dem_counts_bond(dem, block, i)) {
                grains[dem->bodies[block->neighbours.items[i].a].id_order].bonds++;
                grains[dem->bodies[block->neighbours.items[i].b].id_order].bonds++;
            }
        }
    }
    for (size_t i = 0; dem->soil.active && i < dem->count; i++) {
        const dem_soil_grain *grain = &dem->soil.grains[i];
        grains[i].broken_bonds = grain->bonds_made - grains[i].bonds;
    }
}
