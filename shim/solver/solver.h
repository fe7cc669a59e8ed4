/* The contact solver: non-smooth contact dynamics, by projected Gauss-Seidel iteration on the impulses.
 *
 * Each contact point has a normal row and two tangent rows, and two more where it resists rolling. A pass
 * visits every point, corrects its impulse and projects that onto Coulomb's cone. The cone is round and the
 * two tangent rows share one effective mass, so friction does not depend on the choice of tangents. Each step
 * is warm-started from the last step's impulses, without which a deep pile would not converge.
 *
 * Contacts are speculative: one that is still open may close its gap in the step and no more, so grains meet
 * at their surfaces whatever the phase of the step. An impact therefore takes two steps. The first closes the
 * gap and notes the speed of approach, and the second parts the grains at that speed times the restitution.
 * Overlap is removed by split impulses, which move grains without giving them kinetic energy.
 *
 * The unknowns are the changes of velocity within the step, so single precision suffices and eight contacts
 * fit one vector (kernels.h). The order of the contacts comes from schedule.h, and not from the threads. */
#pragma once

#include "shim/adapter/scene.h"
#include "shim/solver/schedule.h"

namespace clv {

class Solver {
public:
    explicit Solver(Scene &scene) : scene_(scene) {}

    /* Builds the rows of the scene's constraints, from the velocities with which the step began. */
    void start();

    /* Makes at most this many passes, fewer once they change nothing, and gives the grains their velocities.
     */
    void iterate(int passes);

    /* Gives the constraints their impulses. A new start goes on from these. */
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
    Sweep sweep(size_t slab, std::vector<DeltaVelocity> &changes);
    double prepare_bodies();
    void build_rows();
    void fill_slab(size_t index, bool rolling);
    void store_slab(size_t index);
    void update_velocities();

    Scene &scene_;
    std::vector<btMatrix3x3> to_turn_; /* for each slot, from an angular impulse to DeltaVelocity::turn */
    std::vector<DeltaVelocity> changes_, pushes_;
    std::vector<ContactEdge> edges_;
    std::vector<uint64_t> colours_;
    std::vector<std::vector<int32_t>> lanes_; /* for each slab, the constraint in each lane */
    std::vector<Slab> slabs_;
    double tolerance_ = 0; /* of the sum of squared corrections in a pass */
    bool converged_ = false;
};

} // namespace clv
