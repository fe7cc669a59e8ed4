/* The points that Bullet's own narrowphase keeps from step to step, with their warm starts. */
#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>

#include "shim/checkpoint/tables.h"

namespace clv {

void save_manifolds(const btCollisionDispatcher &dispatcher, const BodyIndex &body_index,
                    clv_shim_state &state);

/* Bullet's algorithms own the manifolds, so they must have made them again. This gives them their points and
 * their order. */
void load_manifolds(btCollisionDispatcher &dispatcher, const BodyIndex &body_index,
                    const clv_shim_state &state);

} // namespace clv
