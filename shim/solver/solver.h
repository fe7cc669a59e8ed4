/* Contact dynamics: projected Gauss-Seidel on the impulses, with a round friction cone and a warm start.
 *
 * A contact that is still open may close its gap in the step and no more, so grains meet at their surfaces
 * whatever the phase of the step. An impact takes two steps: the first closes the gap and notes the speed of
 * approach, and the second parts the grains at Newton's share of it. Overlap is removed by split impulses,
 * which move grains without giving them speed. */
#pragma once

#include "shim/adapter/scene.h"
#include "shim/solver/schedule.h"

namespace clv {

class Solver {
public:
    explicit Solver(Scene &scene) : scene_(scene) {}

    /* Builds the rows of the scene's touches, from the velocities with which the step began. */
    void start();

    /* Makes at most this many passes, fewer once they change nothing, and gives the grains their velocities.
     */
    void iterate(int passes);

    /* Gives the touches their impulses. A new start goes on from these. */
    void store_impulses();

    /* Gives the grains their push and turn velocities. */
    void push_apart();

private:
    struct Slab {
        std::vector<Batch> batches;
        std::vector<RollingBatch> rolling;
        bool overlaps = false;
        float residual = 0;
    };

    template <class Task> void for_each_slab(const Task &task);
    Sweep sweep(size_t slab, std::vector<Change> &changes);
    double prepare_bodies();
    void build_rows();
    void fill_slab(size_t index, bool rolling);
    void store_slab(size_t index);
    void update_velocities();

    Scene &scene_;
    std::vector<btMatrix3x3> to_turn_; /* for each slot, from an angular impulse to Change::turn */
    std::vector<Change> changes_, pushes_;
    std::vector<Link> links_;
    std::vector<uint64_t> colours_;
    std::vector<std::vector<int32_t>> lanes_; /* for each slab, the touch in each lane */
    std::vector<Slab> slabs_;
    double tolerance_ = 0; /* of the sum of squared corrections in a pass */
    bool converged_ = false;
};

} // namespace clv
