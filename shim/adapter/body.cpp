#include "shim/adapter/body.h"

#include "shim/adapter/wall.h"

namespace clv {
namespace {

void box_grain(const Body &grain, const btMatrix3x3 &basis, btVector3 &low, btVector3 &high) {
    low.setValue(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
    high = -low;
    for (const Ball &ball : grain.geometry->balls) {
        const btVector3 centre = basis * ball.centre;
        const btVector3 extent(ball.radius, ball.radius, ball.radius);
        low.setMin(centre - extent);
        high.setMax(centre + extent);
    }
    low *= grain.size;
    high *= grain.size;
}

} // namespace

void BroadphaseShape::getAabb(const btTransform &pose, btVector3 &low, btVector3 &high) const {
    if (body_.is_wall()) {
        wall_of(body_).find_box(low, high);
    } else {
        box_grain(body_, pose.getBasis(), low, high);
    }
    low += pose.getOrigin();
    high += pose.getOrigin();
}

Body::Body(const clv_shim_grain &grain, const Geometry &shape, size_t grain_number)
    : btRigidBody(grain.mass, nullptr, nullptr, to_bullet(grain.inertia)), geometry(&shape), size(grain.size),
      material(grain.material) {
    take_number(grain_number);
    const double *q = grain.motion.orientation;
    if (grain.mass > 0) {
        setLinearVelocity(to_bullet(grain.motion.velocity));
        setAngularVelocity(to_bullet(grain.motion.spin));
        setActivationState(DISABLE_DEACTIVATION);
    }
    setCenterOfMassTransform(
        btTransform(btQuaternion(q[1], q[2], q[3], q[0]), to_bullet(grain.motion.position)));
}

Body::Body(const clv_shim_wall &description)
    : btRigidBody(0, nullptr, nullptr), material(description.material), number(description.id) {
    setCenterOfMassTransform(btTransform(btMatrix3x3::getIdentity(), to_bullet(description.origin)));
    setCollisionFlags(CF_KINEMATIC_OBJECT);
    setActivationState(DISABLE_DEACTIVATION);
}

} // namespace clv
