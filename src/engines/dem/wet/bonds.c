#include "engines/dem/wet/bonds.h"

#include <string.h>

#include "engines/dem/geometry.h"
#include "engines/dem/links.h"
#include "engines/dem/wet/exchange.h"

static void *tie_number(const dem_state *dem, const dem_links *links, size_t link, size_t part) {
    return links->history.rows + dem_history_row(links, link) * dem->history_size +
           (dem->soil.tie_start + part) * dem->kernels->real_size;
}

double clv_dem_tie_value(const dem_state *dem, const dem_links *links, size_t link, size_t part) {
    if (dem_history_row(links, link) >= links->history.count) {
        return 0;
    }
    const void *number = tie_number(dem, links, link, part);
    return dem->kernels->real_size == sizeof(float) ? *(const float *)number : *(const double *)number;
}

static void set_tie_value(const dem_state *dem, dem_links *links, size_t link, size_t part, double value) {
    void *number = tie_number(dem, links, link, part);
    if (dem->kernels->real_size == sizeof(float)) {
        *(float *)number = (float)value;
    } else {
        *(double *)number = value;
    }
}

static bool give_history(const dem_state *dem, dem_links *links, size_t link, clv_error *error) {
    dem_history *history = &links->history;
    if (dem_history_row(links, link) < history->count) {
        return true;
    }
    if (!clv_dem_reserve_history(dem, history, history->count + 1, error)) {
        return false;
    }
    memset(history->rows + history->count * dem->history_size, 0, dem->history_size);
    links->tickets[link] = links->first_ticket + (uint32_t)history->count++;
    return true;
}

static clv_ball listed_ball(const dem_state *dem, uint32_t place, uint32_t number) {
    const dem_body *body = &dem->bodies[place];
    if (dem->round) {
        return (clv_ball){body->origin, body->size / 2};
    }
    const clv_sphere *sphere = &dem->world->shapes[body->shape].spheres[number];
    clv_vec3 arm = clv_scale(clv_rotate(dem->rotors[place].listed, sphere->centre), body->size);
    return (clv_ball){clv_add(body->origin, arm), sphere->radius * body->size};
}

static double gap_of(const dem_state *dem, dem_link link) {
    const clv_ball a = listed_ball(dem, link.a, link.feature >> 16U);
    const clv_ball b = listed_ball(dem, link.b, link.feature & UINT16_MAX);
    clv_vec3 apart = clv_nearest_image(&dem->world->periodic_cell, clv_sub(a.centre, b.centre));
    return clv_length(apart) - a.radius - b.radius;
}

/* The links of one pair of bodies, of which the nearest takes the bond. */
typedef struct pair_links {
    size_t end, nearest;
    double gap;
    bool bonded;
} pair_links;

static pair_links survey_pair(const dem_state *dem, const dem_links *links, size_t first) {
    const dem_link *items = links->items;
    pair_links pair = {.end = first, .nearest = first, .gap = INFINITY};
    while (pair.end < links->count && items[pair.end].a == items[first].a &&
           items[pair.end].b == items[first].b) {
        double gap = gap_of(dem, items[pair.end]);
        if (gap < pair.gap || (gap == pair.gap && items[pair.end].feature < items[pair.nearest].feature)) {
            pair.gap = gap;
            pair.nearest = pair.end;
        }
        pair.bonded = pair.bonded || dem_is_bonded(dem, links, pair.end);
        pair.end++;
    }
    return pair;
}

/* Cement does not set where it would have no strength. */
static bool can_bond(const dem_state *dem, dem_link link, double gap) {
    const clv_wet_soil *soil = &dem->world->soil;
    double size = (dem->bodies[link.a].size + dem->bodies[link.b].size) / 2;
    double content = (dem_soil_of(dem, link.a)->content + dem_soil_of(dem, link.b)->content) / 2;
    return gap <= (soil->bond_gap + 1e-9) * size && content < soil->bond_water_limit;
}

/* A bond is as strong as the weaker of its materials. */
static bool bond_pair(dem_state *dem, dem_block *block, const pair_links *pair, clv_error *error) {
    dem_links *links = &block->links;
    const dem_link link = links->items[pair->nearest];
    const clv_material *a = &dem->world->materials[dem->bodies[link.a].material];
    const clv_material *b = &dem->world->materials[dem->bodies[link.b].material];
    double strength = fmin(a->bond_strength, b->bond_strength);
    if (pair->bonded || strength == 0 || !can_bond(dem, link, pair->gap)) {
        return true;
    }
    if (!give_history(dem, links, pair->nearest, error)) {
        return false;
    }
    set_tie_value(dem, links, pair->nearest, TIE_REST, -pair->gap);
    set_tie_value(dem, links, pair->nearest, TIE_STRENGTH, strength);
    set_tie_value(dem, links, pair->nearest, TIE_SHEAR_STRENGTH,
                  fmin(clv_bond_shear_strength(a), clv_bond_shear_strength(b)));
    if (dem_owns(block, link.a)) {
        dem->soil.bonds_made++;
        dem_soil_of(dem, link.a)->bonds_made++;
        dem_soil_of(dem, link.b)->bonds_made++;
    }
    return true;
}

bool clv_dem_make_bonds(dem_state *dem, clv_error *error) {
    for (dem_block *block = dem->blocks; block < dem->blocks + dem->block_count; block++) {
        for (size_t i = 0; i < block->links.count;) {
            const dem_link link = block->links.items[i];
            if (link.b & DEM_WALL_BIT || link.a == link.b) {
                i++;
                continue;
            }
            const pair_links pair = survey_pair(dem, &block->links, i);
            if (!bond_pair(dem, block, &pair, error)) {
                return false;
            }
            i = pair.end;
        }
    }
    return true;
}
