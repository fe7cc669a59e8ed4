/* Two bodies whose boxes overlap, and their contacts.
 *
 * Most such pairs do not touch. Each gap that has been measured is therefore stored as a reading of the
 * pair's odometer, which bounds the relative motion of the outlines, and is measured again only when enough
 * of it could have been used up. Grains of many pieces keep a list of the near ones in the same way. */
#pragma once

#include "shim/checkpoint/tables.h"
#include "shim/collision/collector.h"

namespace clv {

constexpr double FORESEEN_DEPTH =
    0.005; /* of the smaller size: looking ahead passes over shallower overlaps */

class Pair {
public:
    Pair(const Body &one, const Body &other);

    /* Finds the points with gaps up to `range`, after a relative motion of at most `motion`. */
    void update(double range, double motion, Collector &collector);

    /* With both bodies where their velocities would take them, adds the points at which they would then
     * overlap. Returns the deepest, over the smaller size. */
    double look_ahead(Collector &collector);

    /* All but the contacts. */
    void save(clv_shim_pair_row &row, std::vector<clv_shim_near_row> &near_rows) const;
    void load(const clv_shim_pair_row &row, Reader<clv_shim_near_row> &near_rows);

    void prefetch() const {
        for (const Body *body : {a, b}) {
            clv::prefetch(&body->getLinearVelocity(), sizeof(btVector3));
            clv::prefetch(&body->moved, 3 * sizeof(btVector3));
        }
        clv::prefetch(contacts.data(), contacts.size() * sizeof(Contact));
    }

    const Body *a, *b;
    std::vector<Contact> contacts;

private:
    struct Near {
        uint32_t piece_a, piece_b;
        double clear_until;
        Simplex simplex;
    };

    double collide(Collector &collector, double motion);
    double collide_pieces(Collector &collector, Near &near, const btTransform &place_a,
                          const btTransform &place_b) const;
    void list_near_pieces(double range);

    double odometer_ = 0;
    double clear_until_ = -BT_LARGE_FLOAT;
    double listed_until_ = -BT_LARGE_FLOAT;
    std::vector<Near> near_;
};

} // namespace clv
