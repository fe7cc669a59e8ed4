/* What a world holds, whichever solver steps it. */
#pragma once

#include <deque>
#include <list>

#include "shim/adapter/grains.h"
#include "shim/adapter/wall.h"
#include "shim/collision/contact.h"

namespace clv {

struct Scene {
    explicit Scene(const clv_shim_settings &given);

    const clv_shim_coefficients &coefficients(const Body &a, const Body &b) const {
        return (b.is_wall() ? on_wall : on_grain)[a.material * settings.material_count + b.material];
    }
    bool resists_rolling() const;

    /* Returns the energy that it took. */
    double damp();

    /* Call before the contacts act. */
    void note_velocities();

    /* Call once they have, and before the bodies move. */
    void take_tally();

    void move_walls();
    bool diverged() const;

    clv_shim_settings settings;
    const Kernels &kernels;
    std::vector<clv_shim_coefficients> on_grain, on_wall;
    double undamped = 1; /* the share of a velocity that a step leaves */

    /* Bullet keeps pointers to these, so they must not move. */
    std::deque<Geometry> geometries;
    Grains grains;
    std::list<Wall> walls;

    std::vector<Touch> touches; /* of the last step */
    clv_shim_tally tally = {};
};

} // namespace clv
