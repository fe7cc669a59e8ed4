/* The walls that the automaton can stand for, and the column that they must fit. It has none of its own: a
 * floor, a back wall and sides are the edges of its grid, and a tube or gate only keeps the sweeps from
 * starting. */
#pragma once

#include "engine/engine.h"

typedef enum clv_wall_role {
    CLV_ROLE_TUBE,
    CLV_ROLE_GATE,
    CLV_ROLE_BACK,
    CLV_ROLE_SOUTH,
    CLV_ROLE_NORTH,
    CLV_ROLE_FLOOR,
    CLV_ROLE_NONE
} clv_wall_role;

typedef struct clv_enclosing_wall {
    bool stands, has_left;
    uint32_t id;
    double place; /* a tube's radius, or a plane's x or y */
} clv_enclosing_wall;

/* Start it as {0}, or with a period. */
typedef struct clv_enclosure {
    clv_enclosing_wall walls[CLV_ROLE_FLOOR];
    double period;                /* along y, in place of sides */
    double radius, length, width; /* of the column, which has the first or the other two */
    clv_vec3 axis;                /* where a round one stands */
} clv_enclosure;

clv_support_check clv_check_enclosing_wall(const clv_wall *wall);

/* Walls and the column may come in any order, and each is refused if it does not fit what is there. */
bool clv_enclosure_add(clv_enclosure *enclosure, const clv_wall *wall, clv_error *error);
bool clv_enclosure_fill(clv_enclosure *enclosure, const clv_action *bulk, clv_error *error);

/* Takes away the tube or the gate. */
bool clv_enclosure_open(clv_enclosure *enclosure, uint32_t id, clv_error *error);

/* Refuses a box that could also slump backwards or sideways. */
bool clv_enclosure_check_channel(const clv_enclosure *enclosure, clv_error *error);

static inline bool clv_enclosure_is_empty(const clv_enclosure *enclosure) {
    return enclosure->radius == 0 && enclosure->length == 0;
}

static inline bool clv_enclosure_is_shut(const clv_enclosure *enclosure) {
    return enclosure->walls[CLV_ROLE_TUBE].stands || enclosure->walls[CLV_ROLE_GATE].stands;
}

static inline bool clv_enclosure_is_unused(const clv_enclosure *enclosure) {
    bool unused = clv_enclosure_is_empty(enclosure) && enclosure->period == 0;
    for (clv_wall_role role = 0; role < CLV_ROLE_FLOOR; role++) {
        unused = unused && !enclosure->walls[role].stands;
    }
    return unused;
}
