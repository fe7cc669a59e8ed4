/* The two-layer model of Bouchaud, Cates, Ravi Prakash and Edwards (BCRE), in two dimensions as equation (2)
 * of Pla-Castells et al. has it. A rolling layer of thickness r runs over a standing layer of height s:
 *
 *     r_t = v div(r grad s) - gamma (alpha - |grad s|) r        s_t = gamma (alpha - |grad s|) r
 *
 * Here v is ca.speed, gamma is ca.exchange and alpha is the threshold's slope. Rolling material erodes a
 * steeper slope, and comes to stand on a flatter one.
 *
 * The scheme is explicit and in finite volumes. Both the flux and the slope are taken downhill, which is
 * upwind. Every transfer is a whole number of quanta that one cell or layer loses and another gains, so mass
 * is exact. A step is split into as many substeps as stability asks at the time, so that the clock stays true
 * on a cliff. The equations neither start from r = 0 nor ever reach it, so a slope that is too steep is
 * seeded with a rolling layer, and a very thin layer is stopped. */
#include "engines/heightfield/ground/cells.h"
#include "engines/heightfield/ground/rules.h"
#include "engines/heightfield/slump.h"

static const double COURANT = 0.9;
static const double PARTS_MAX = 0x1p20;

/* In quanta: a millionth of a cell. A layer only decays, so one this thin is taken to have stopped. */
static const double THIN = 1024;

/* In quanta a cell. */
typedef struct descent {
    double drops[CLV_AXES];
    double slope, sum;
} descent;

static descent descent_of(const clv_neighbourhood *around) {
    descent down = {0};
    for (int axis = 0; axis < CLV_AXES; axis++) {
        down.drops[axis] = clv_at_least(around->drops[axis], 0);
        down.sum += down.drops[axis];
    }
    double along_x = clv_at_least(down.drops[CLV_E], down.drops[CLV_W]);
    double along_y = clv_at_least(down.drops[CLV_N], down.drops[CLV_S]);
    down.slope = sqrt(along_x * along_x + along_y * along_y);
    return down;
}

/* Of the ways in which a cell changes: rolling off, exchange, and the standing layer's wave uphill. 1/s. */
static double fastest_rate(const clv_ground *ground, const clv_ca_options *options) {
    double fastest = 0;
    for (size_t i = 0; i < ground->awake.count; i++) {
        int32_t cell = ground->awake.cells[i];
        if (ground->rolling[cell] > 0) {
            clv_neighbourhood around;
            clv_read_neighbourhood(ground, cell, &around);
            descent down = descent_of(&around);
            double rolling = options->speed / ground->plan.cell * (down.sum + around.threshold);
            double exchange = fabs(around.threshold - down.slope) + M_SQRT2 * (double)ground->rolling[cell];
            fastest = clv_at_least(fastest, rolling + options->exchange * exchange);
        }
    }
    return fastest / CLV_QUANTA;
}

/* What comes to stand, which is negative in erosion. The equations cannot start from r = 0, so a slope that
 * is too steep is given a layer, though never so much that it ends under the threshold. */
static double deposit_of(const clv_ground *ground, int32_t cell, const clv_ca_options *options, double dt,
                         double excess, bool is_steep) {
    double rolling = (double)ground->rolling[cell];
    double deposit = -options->exchange * dt * excess / CLV_QUANTA * rolling;
    if (is_steep) {
        double seed = clv_at_least(options->layer / ground->plan.cell * CLV_QUANTA, 2 * THIN);
        deposit = clv_at_most(deposit, -clv_at_most(seed - rolling, excess / 2));
    } else if (rolling <= THIN) {
        deposit = rolling;
    }
    return clv_at_most(clv_at_least(deposit, (double)(ground->bed[cell] - ground->top[cell])), rolling);
}

static void step_cell(clv_ground *ground, int32_t cell, const clv_ca_options *options, double dt) {
    clv_neighbourhood around;
    clv_read_neighbourhood(ground, cell, &around);
    descent down = descent_of(&around);
    int64_t rolling = ground->rolling[cell];
    bool is_steep = down.slope > (1 + CLV_REST_TOLERANCE) * around.threshold;
    if (rolling == 0 && !is_steep) {
        return;
    }
    int64_t deposit = (int64_t)deposit_of(ground, cell, options, dt, down.slope - around.threshold, is_steep);
    ground->top_change[cell] += deposit;
    ground->rolling_change[cell] -= deposit;
    clv_list_once(ground, &ground->touched, CLV_CELL_TOUCHED, cell);

    /* The last of a layer on steep bare bed leaves at once, as its fluxes would round to nothing. */
    double share =
        (double)rolling > THIN ? options->speed * dt / ground->plan.cell * (double)rolling / CLV_QUANTA : 1;
    double fluxes[CLV_AXES];
    for (int axis = 0; axis < CLV_AXES; axis++) {
        fluxes[axis] = share * down.drops[axis];
        fluxes[axis] = fluxes[axis] > 0 ? clv_at_least(fluxes[axis], 1) : 0;
    }
    clv_transfer_to_neighbours(ground, cell, &around, fluxes, CLV_AXES, rolling - (deposit > 0 ? deposit : 0),
                               ground->rolling_change);
}

double clv_step_bcre(clv_ground *ground, const clv_ca_options *options) {
    double moved = 0;
    for (double left = options->dt; left > 0 && ground->awake.count > 0;) {
        double parts = ceil(left * fastest_rate(ground, options) / COURANT);
        /* With nothing rolling yet, the first part only lays the seed. */
        double dt = parts > 0 ? clv_at_least(left / parts, clv_at_most(options->dt / PARTS_MAX, left)) : 0;
        for (size_t i = 0; i < ground->awake.count; i++) {
            int32_t cell = ground->awake.cells[i];
            if (clv_ground_surface(ground, cell) > ground->bed[cell]) {
                step_cell(ground, cell, options, dt);
            }
        }
        moved += (double)clv_end_sweep(ground);
        left -= dt;
    }
    return moved;
}
