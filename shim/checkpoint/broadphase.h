/* The boxes, trees and counters of Bullet's broadphase, which decide the order in which pairs come and go. */
#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include "shim/checkpoint/tables.h"

namespace clv {

/* The rows of the bodies must be there. */
void save_broadphase(const btDbvtBroadphase &broadphase, const BodyIndex &body_index, clv_shim_state &state);

/* Into one that has just been given the bodies, and has no pairs. */
void load_broadphase(btDbvtBroadphase &broadphase, const BodyIndex &body_index, const clv_shim_state &state);

} // namespace clv
