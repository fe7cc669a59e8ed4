#include "engines/registry.h"

#include <string.h>

extern const clv_engine_type clv_bullet_engine, clv_dem_engine, clv_ca_engine, clv_coast_engine;

const clv_engine_type *const clv_engine_types[] = {
    &clv_bullet_engine, &clv_dem_engine, &clv_ca_engine, &clv_coast_engine, NULL,
};

static const clv_engine_type *find(clv_engine_id id, bool for_coast) {
    const clv_engine_type *const *type = clv_engine_types;
    while (*type && !((*type)->id == id && (*type)->can.coast == for_coast)) {
        type++;
    }
    return *type;
}

const clv_engine_type *clv_engine_of(clv_engine_id id) {
    return find(id, false);
}

const clv_engine_type *clv_engine_for(clv_engine_id id, const clv_network *network) {
    const clv_engine_type *type = find(id, network->coast != NULL);
    return type ? type : clv_engine_of(id);
}

const clv_engine_type *clv_engine_named(const char *name) {
    clv_engine_id id = 0;
    while (id + 1 < CLV_ENGINE_COUNT && strcmp(clv_engine_names[id], name) != 0) {
        id++;
    }
    return clv_engine_of(id);
}

bool clv_any_has_grains(const bool engines[CLV_ENGINE_COUNT]) {
    bool any = false;
    for (clv_engine_id id = 0; id < CLV_ENGINE_COUNT; id++) {
        any = any || (engines[id] && clv_engine_of(id)->can.grains);
    }
    return any;
}

const clv_engine_type *clv_default_engine(const clv_network *network) {
    bool needs_heights = network && (network->coast || network->ground || network->grain_total == 0);
    return needs_heights ? clv_engine_for(CLV_CA, network) : clv_engine_of(CLV_DEM);
}
