#include "shim/adapter/grains.h"

namespace clv {

Body &Grains::add(const clv_shim_grain &grain, const Geometry &shape) {
    if (spare_.empty()) {
        return *present_.emplace_back(&storage_.emplace_back(grain, shape, size()));
    }
    Body *body = present_.emplace_back(spare_.back());
    spare_.pop_back();
    body->~Body();
    return *new (body) Body(grain, shape, size() - 1);
}

void Grains::close_ranks() {
    spare_.reserve(storage_.size());
    size_t kept = 0;
    for (Body *grain : present_) {
        if (grain->leaving) {
            spare_.push_back(grain);
        } else {
            grain->take_number(kept);
            present_[kept++] = grain;
        }
    }
    present_.resize(kept);
}

} // namespace clv
