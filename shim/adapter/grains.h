/* The grains of a scene, numbered in the order of adding. Bullet keeps pointers to them, so none ever moves
 * in memory, and a new one takes the place of one that has left. */
#pragma once

#include <deque>

#include "shim/adapter/body.h"

namespace clv {

class Grains {
public:
    struct Iterator {
        Body *const *at;

        Body &operator*() const {
            return **at;
        }
        void operator++() {
            at++;
        }
        bool operator!=(const Iterator &other) const {
            return at != other.at;
        }
    };

    Iterator begin() const {
        return {present_.data()};
    }
    Iterator end() const {
        return {present_.data() + present_.size()};
    }
    size_t size() const {
        return present_.size();
    }
    Body &operator[](size_t number) const {
        return *present_[number];
    }

    Body &add(const clv_shim_grain &grain, const Geometry &shape);

    /* Lets go of those that are marked as leaving, and numbers the rest afresh. */
    void close_ranks();

private:
    std::deque<Body> storage_;
    std::vector<Body *> present_, spare_;
};

} // namespace clv
