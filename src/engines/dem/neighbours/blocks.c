#include "engines/dem/neighbours/blocks.h"

#include "base/memory.h"
#include "base/thread_pool.h"
#include "engines/dem/geometry.h"
#include "engines/dem/neighbours/candidate_pairs.h"
#include "neighbours/partition.h"

/* More blocks even out by themselves, and in the order of space each finds its neighbours' rows in the cache.
 */
enum { ORDERED_BLOCKS_MAX = 32 };

/* A body and a contact each cost about as much as four tests of a candidate pair. */
static size_t cost_of(const dem_block *block) {
    return 4 * (block->count + block->neighbours.history.count + block->resident_count) +
           block->neighbours.count + (size_t)block->upkeep;
}

static int dearest_first(const void *a, const void *b) {
    const dem_block *one = a;
    const dem_block *other = b;
    if (cost_of(one) != cost_of(other)) {
        return cost_of(one) > cost_of(other) ? -1 : 1;
    }
    return (one->first > other->first) - (one->first < other->first);
}

void clv_dem_order_blocks(dem_state *dem) {
    if (dem->block_count > 2 && dem->block_count <= ORDERED_BLOCKS_MAX) {
        qsort(dem->blocks, dem->block_count, sizeof *dem->blocks, dearest_first);
    }
}

static void empty_block(const dem_state *dem, dem_block *block) {
    clv_dem_neighbour_list_free(&block->neighbours);
    free(block->wall_loads);
    block->wall_loads = NULL;
    free(block->runs);
    block->runs = NULL;
    if (block->lists) {
        dem->geometry->free_lists(block->lists);
        block->lists = NULL;
    }
}

void clv_dem_free_blocks(const dem_state *dem, dem_block *blocks, size_t count) {
    for (size_t i = 0; blocks && i < count; i++) {
        empty_block(dem, &blocks[i]);
    }
    free(blocks);
}

/* Where a body goes. */
typedef struct destination {
    uint32_t body, block;
} destination;

typedef struct block_partition {
    dem_block *blocks;
    size_t block_count;
    clv_spot *spots;           /* the old place of each new one */
    destination *destinations; /* the new place of each old one */
} block_partition;

static void choose_destinations(const dem_state *dem, const block_partition *plan) {
    for (size_t i = 0; i < dem->count; i++) {
        clv_vec3 at = clv_add(dem->bodies[i].origin, dem->motions[i].shift);
        plan->spots[i] = (clv_spot){{(float)at.x, (float)at.y, (float)at.z}, (uint32_t)i};
    }
    clv_partition(plan->spots, dem->count, plan->block_count, clv_dem_thread_count(dem, plan->block_count));
    for (size_t k = 0; k < plan->block_count; k++) {
        size_t first = clv_part_start(dem->count, plan->block_count, k);
        size_t end = clv_part_start(dem->count, plan->block_count, k + 1);
        plan->blocks[k].first = (uint32_t)first;
        plan->blocks[k].count = (uint32_t)(end - first);
        for (size_t i = first; i < end; i++) {
            plan->destinations[plan->spots[i].index] = (destination){(uint32_t)i, (uint32_t)k};
        }
    }
}

/* Hands each touching candidate pair to the new blocks of both its bodies. */
static bool migrate_history(const dem_state *dem, const dem_block *old, const block_partition *plan,
                            clv_error *error) {
    for (size_t i = 0; i < old->neighbours.count; i++) {
        dem_candidate_pair candidate = old->neighbours.items[i];
        size_t row = dem_history_row(&old->neighbours, i);
        if (row >= old->neighbours.history.count || !dem_owns(old, candidate.a)) {
            continue;
        }
        const void *history = old->neighbours.history.rows + row * dem->history_size;
        destination a = plan->destinations[candidate.a];
        destination b = candidate.b & DEM_WALL_BIT ? (destination){candidate.b, a.block}
                                                   : plan->destinations[candidate.b];
        candidate.a = a.body;
        candidate.b = b.body;
        if (!clv_dem_keep_candidate(dem, &plan->blocks[a.block].neighbours, candidate, history, error) ||
            (b.block != a.block &&
             !clv_dem_keep_candidate(dem, &plan->blocks[b.block].neighbours, candidate, history, error))) {
            return false;
        }
    }
    return true;
}

/* Follows the cycles of the permutation, so that a large run needs no second copy of its bodies. */
static void move_bodies(dem_state *dem, clv_spot *spots) {
    for (uint32_t start = 0; start < dem->count; start++) {
        dem_body body = dem->bodies[start];
        dem_motion motion = dem->motions[start];
        dem_rotor rotor = dem->round ? (dem_rotor){0} : dem->rotors[start];
        for (uint32_t to = start; spots[to].index != to;) {
            uint32_t from = spots[to].index;
            dem->bodies[to] = from == start ? body : dem->bodies[from];
            dem->motions[to] = from == start ? motion : dem->motions[from];
            if (!dem->round) {
                dem->rotors[to] = from == start ? rotor : dem->rotors[from];
            }
            spots[to].index = to;
            to = from;
        }
    }
}

static bool repartition(dem_state *dem, block_partition *plan, clv_error *error) {
    choose_destinations(dem, plan);
    for (size_t k = 0; k < dem->block_count; k++) {
        if (!clv_dem_evict_residents(dem, &dem->blocks[k], error) ||
            !migrate_history(dem, &dem->blocks[k], plan, error)) {
            return false;
        }
        if (k < plan->block_count) {
            plan->blocks[k].lists = dem->blocks[k].lists; /* for its memory */
            dem->blocks[k].lists = NULL;
        }
        empty_block(dem, &dem->blocks[k]);
    }
    move_bodies(dem, plan->spots);
    dem_index_bodies(dem);
    free(dem->blocks);
    dem->blocks = plan->blocks;
    dem->block_count = plan->block_count;
    dem->blocked_count = dem->count;
    plan->blocks = NULL;
    return true;
}

bool clv_dem_partition_blocks(dem_state *dem, clv_error *error) {
    block_partition plan = {.block_count = 1};
    while (plan.block_count * dem->geometry->block_size(dem->world) < dem->count) {
        plan.block_count *= 2;
    }
    plan.blocks = clv_allocate(plan.block_count, sizeof *plan.blocks, error);
    plan.spots = clv_allocate(dem->count, sizeof *plan.spots, error);
    plan.destinations = clv_allocate(dem->count, sizeof *plan.destinations, error);
    bool done = plan.blocks && plan.spots && plan.destinations && repartition(dem, &plan, error);
    clv_dem_free_blocks(dem, plan.blocks, plan.block_count);
    free(plan.spots);
    free(plan.destinations);
    return done;
}

int clv_dem_thread_count(const dem_state *dem, size_t block_count) {
    return (size_t)dem->world->threads < block_count ? dem->world->threads : (int)block_count;
}

typedef struct block_loop {
    const dem_state *dem;
    dem_block_task *task;
} block_loop;

static void take_blocks(void *context, size_t first, size_t end, int thread) {
    const block_loop *loop = context;
    dem_workspace *work = &loop->dem->workspaces[thread];
    for (size_t i = first; i < end && !work->failed; i++) {
        work->failed = !loop->task(loop->dem, &loop->dem->blocks[i], work, &work->error);
    }
}

bool clv_dem_for_blocks(const dem_state *dem, dem_block_task *task, clv_error *error) {
    int thread_count = clv_dem_thread_count(dem, dem->block_count);
    clv_parallel_for(dem->block_count, 1, thread_count, take_blocks, &(block_loop){dem, task});
    bool ok = true;
    for (dem_workspace *work = dem->workspaces; work < dem->workspaces + thread_count; work++) {
        if (work->failed) {
            *error = work->error;
            ok = work->failed = false;
        }
    }
    return ok;
}
