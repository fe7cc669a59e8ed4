/* A bench for driving the DEM by hand. Describe it, change what the test needs, and then start it. */
#pragma once

#include "engines/dem/dem.h"
#include "support/support.h"

enum { RIG_GRAIN, RIG_WALL, RIG_OTHER_GRAIN, RIG_MATERIAL_COUNT };
enum { RIG_FLOOR = 1, RIG_TUBE };

typedef struct dem_rig {
    clv_shape shape;
    clv_material materials[RIG_MATERIAL_COUNT];
    clv_world world;
    void *engine;
    double dt;
    uint64_t next_id;
    clv_snapshot view; /* its grains follow every change */
} dem_rig;

/* 10 MPa, friction and restitution 0.5. */
extern const clv_material rig_soft_sand;

/* Spheres of one size and material, without gravity. */
void rig_describe(dem_rig *rig, clv_material material, double size, double speed_max);

/* Takes clumps whose spheres have their centres on an ellipsoid. */
void rig_use_clumps(dem_rig *rig, size_t sphere_count);

void rig_start(dem_rig *rig);
void rig_free(dem_rig *rig);

/* At rest, with the next id. */
clv_grain rig_grain(dem_rig *rig, double size, clv_vec3 position);

void rig_apply(dem_rig *rig, clv_action action);
void rig_add(dem_rig *rig, const clv_grain *grains, size_t count);
void rig_add_floor(dem_rig *rig);
void rig_add_tube(dem_rig *rig, double radius, double length);

/* Layers of `side` by `side` grains just apart, the lowest at `base`, with random sizes, turns and speeds. */
void rig_add_lattice(dem_rig *rig, size_t side, size_t layers, double base, double speed);

void rig_step(dem_rig *rig, size_t steps);
void rig_run(dem_rig *rig, double seconds);
clv_engine_gauges rig_activity(const dem_rig *rig);
void rig_view_contacts(dem_rig *rig);

/* Kinetic, with spin, and gravitational. */
double rig_energy(const dem_rig *rig);

/* About the origin. */
clv_vec3 rig_angular_momentum(const dem_rig *rig);

void rig_force_portable(bool portable);

/* Runs the tests on the kernels that the processor allows, and again on the portable ones. */
#define run_on_both_kernels(tests)                                                                           \
    (cmocka_run_group_tests_name("fastest kernels", tests, NULL, NULL) ||                                    \
     (rig_force_portable(true), cmocka_run_group_tests_name("portable kernels", tests, NULL, NULL)))
