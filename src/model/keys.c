#include "model/keys.h"

#include "shape/shape.h"

const char *const clv_engine_names[] = {"bullet", "dem", "ca", NULL};

enum { BULLET = 1 << CLV_BULLET, DEM = 1 << CLV_DEM, CA = 1 << CLV_CA, PARTICLES = BULLET | DEM };

#define WORDS(...)                                                                                           \
    .words = (const char *const[]) {                                                                         \
        __VA_ARGS__, NULL                                                                                    \
    }
#define NUMBER(unit, low, high) .type = CLV_NUMBER, .dimension = (unit), .min = (low), .max = (high)
#define INTEGER(low, high) .type = CLV_INTEGER, .min = (low), .max = (high)
#define CHOICE(...) .type = CLV_CHOICE, WORDS(__VA_ARGS__)
#define SHARED_SHAPES CHOICE("sphere", "clump", "hull", "mesh")
#define FRICTION NUMBER(CLV_PLAIN, 0, 5)
#define RESTITUTION NUMBER(CLV_PLAIN, 0, 1), .engines = PARTICLES
#define YOUNG NUMBER(CLV_PRESSURE, 1e3, 1e13), .engines = DEM
#define POISSON NUMBER(CLV_PLAIN, 0, 0.5), .engines = DEM
#define ROLLING NUMBER(CLV_PLAIN, 0, 2), .engines = PARTICLES

// clang-format off
const clv_parameter clv_keys[CLV_KEY_TOTAL] = {
    [CLV_KEY_VERSION] = {"version", INTEGER(1, 1), .fallback = "1",
        .help = "The version of this format."},
    [CLV_KEY_SEED] = {"seed", INTEGER(0, 1e9), .fallback = "1",
        .help = "The random seed. `--seeds N` counts up from it."},
    [CLV_KEY_GRAVITY] = {"gravity", NUMBER(CLV_ACCELERATION, 1e-6, 1e4), .fallback = "9.81", .engines = PARTICLES,
        .help = "The acceleration of gravity."},

    [CLV_KEY_SOURCE] = {"grains.source", CLV_PATH, WORDS("synthetic", "sphere", "arrays"), .fallback = "synthetic",
        .in_mixture = true,
        .help = "An STL, PLY or OBJ mesh, a folder of them, a clump table, the built-in synthetic grains, spheres, "
                "or the meshes that a program gave as arrays."},
    [CLV_KEY_SIZE] = {"grains.size", CLV_RANGE, CLV_LENGTH, 1e-7, 100, .in_mixture = true,
        .help = "The volume-equivalent diameter: one value, or `[min, max]`, uniform by number. Without it scans keep "
                "their size, and synthetic grains are 30 mm."},
    [CLV_KEY_SIEVE] = {"grains.sieve", CLV_PATH, .in_mixture = true,
        .help = "A sieve curve in place of `size`: a table of size and percent passing by mass."},
    [CLV_KEY_MEAN_SIZE] = {"grains.mean_size", NUMBER(CLV_LENGTH, 1e-7, 100), .in_mixture = true,
        .help = "In place of `unit`: all the files are scaled by one factor to this mean size, which keeps their grading."},
    [CLV_KEY_UNIT] = {"grains.unit", CLV_UNIT, .in_mixture = true,
        .help = "The unit of the files. Meshes that keep their size need it; a clump table is in metres without it."},
    [CLV_KEY_SHARE] = {"grains.share", NUMBER(CLV_PLAIN, 1e-6, 100), .in_mixture = true,
        .help = "Only in a mixture: this source's share of the mass. The shares add up to 1 or to 100."},
    [CLV_KEY_COUNT] = {"grains.count", INTEGER(1, CLV_GRAINS_MAX),
        .help = "How many grains are poured. Without this or `experiment.height`, a column collapse has 532, or more of a "
                "graded soil."},
    [CLV_KEY_SKIP_BAD] = {"grains.skip_bad", CLV_FLAG, .fallback = "false",
        .help = "Go on without the files that are refused, with a warning for each."},
    [CLV_KEY_SHAPE] = {"grains.shape", SHARED_SHAPES, .engines = PARTICLES,
        .help = "One geometry for both particle engines. Without it Bullet runs hulls and the DEM clumps."},
    [CLV_KEY_HULL_VERTICES] = {"grains.hull_vertices", INTEGER(8, 1024), .fallback = "128", .engines = PARTICLES,
        .help = "The most vertices of a hull, and of each convex part."},
    [CLV_KEY_PARTS] = {"grains.parts", INTEGER(1, 64), .fallback = "8", .engines = BULLET,
        .help = "The most convex parts of a grain."},
    [CLV_KEY_TRIANGLES] = {"grains.triangles", INTEGER(20, 20000), .fallback = "500", .engines = PARTICLES,
        .help = "The most triangles of a mesh."},
    [CLV_KEY_CLUMP_TOLERANCE] = {"grains.clump_tolerance", NUMBER(CLV_PLAIN, 0.001, 0.5), .engines = PARTICLES,
        .help = "In place of `dem.spheres`: the rms distance of a clump from its scan, over grain size."},
    [CLV_KEY_SPECIMEN] = {"specimen.file", CLV_PATH, WORDS("arrays"),
        .help = "A table of grains that are released as given, from rest, with no pour and no settling."},

    [CLV_KEY_DENSITY] = {"material.density", NUMBER(CLV_DENSITY, 10, 1e5), .fallback = "2650", .engines = PARTICLES,
        .in_mixture = true, .help = "The density of the solid."},
    [CLV_KEY_FRICTION] = {"material.friction", FRICTION, .fallback = "0.5", .in_mixture = true,
        .help = "The coefficient of sliding friction between grains."},
    [CLV_KEY_RESTITUTION] = {"material.restitution", RESTITUTION, .fallback = "0", .in_mixture = true,
        .help = "Rebound speed over impact speed. Results give the value reached."},
    [CLV_KEY_YOUNG] = {"material.young", YOUNG, .fallback = "100 MPa", .in_mixture = true,
        .help = "Young's modulus."},
    [CLV_KEY_POISSON] = {"material.poisson", POISSON, .fallback = "0.3", .in_mixture = true,
        .help = "Poisson's ratio."},
    [CLV_KEY_ROLLING_FRICTION] = {"material.rolling_friction", ROLLING, .fallback = "0", .in_mixture = true,
        .help = "The rolling torque is at most this, times the reduced radius, times the normal force."},

    [CLV_KEY_WATER_CONTENT] = {"material.water_content", NUMBER(CLV_PLAIN, 0, 1), .fallback = "0", .engines = DEM,
        .in_mixture = true, .help = "The mass of water over the mass of solids: 0 is dry, and 0.01 is damp."},
    [CLV_KEY_SURFACE_TENSION] = {"material.surface_tension", NUMBER(CLV_STIFFNESS, 0, 1e4), .fallback = "0.0728",
        .engines = DEM, .help = "Of the water in liquid bridges."},
    [CLV_KEY_CONTACT_ANGLE] = {"material.contact_angle", NUMBER(CLV_ANGLE, 0, 85), .fallback = "0", .engines = DEM,
        .help = "Of the water on the grains."},
    [CLV_KEY_WET_LIMIT] = {"material.wet_limit", NUMBER(CLV_PLAIN, 1e-3, 1), .fallback = "0.06", .engines = DEM,
        .help = "The water content past which grains are overwet, and lose their bridges and their friction."},
    [CLV_KEY_SATURATION] = {"material.saturation", NUMBER(CLV_PLAIN, 1e-3, 1), .fallback = "0.25", .engines = DEM,
        .help = "The highest water content, at which no bridge is left."},
    [CLV_KEY_LUBRICATION] = {"material.lubrication", NUMBER(CLV_PLAIN, 0, 1), .fallback = "0.8", .engines = DEM,
        .help = "The share of friction that saturated grains have lost."},
    [CLV_KEY_DIFFUSIVITY] = {"material.diffusivity", NUMBER(CLV_DIFFUSIVITY, 0, 1e3), .fallback = "1e-6",
        .engines = DEM, .in_mixture = true,
        .help = "How fast water content spreads from grain to grain. With 0 a grain takes up none, but free water still passes."},
    [CLV_KEY_BOND_STRENGTH] = {"material.bond_strength", NUMBER(CLV_PRESSURE, 0, 1e11), .fallback = "0",
        .engines = DEM, .in_mixture = true, .help = "The tensile strength of the cement between grains; 0 for none."},
    [CLV_KEY_BOND_SHEAR_STRENGTH] = {"material.bond_shear_strength", NUMBER(CLV_PRESSURE, 1e-3, 1e11),
        .engines = DEM, .in_mixture = true, .help = "Its strength in shear: by default the same."},
    [CLV_KEY_BOND_YOUNG] = {"material.bond_young", YOUNG, .help = "Its modulus: by default `material.young`."},
    [CLV_KEY_BOND_RADIUS] = {"material.bond_radius", NUMBER(CLV_PLAIN, 0.01, 1), .fallback = "0.5", .engines = DEM,
        .help = "The radius of a bond over that of its smaller grain."},
    [CLV_KEY_BOND_GAP] = {"material.bond_gap", NUMBER(CLV_PLAIN, 0, 0.25), .fallback = "0.05", .engines = DEM,
        .help = "The widest gap that is bonded, over the mean size of its two grains."},
    [CLV_KEY_BOND_WATER_LIMIT] = {"material.bond_water_limit", NUMBER(CLV_PLAIN, 1e-4, 1e6), .fallback = "0.15",
        .engines = DEM, .help = "The water content at which a bond has no strength left."},

    [CLV_KEY_WALL_FRICTION] = {"wall.friction", FRICTION, .engines = PARTICLES,
        .help = "Of a grain on a wall. Each `wall` key defaults to that of `material`."},
    [CLV_KEY_WALL_RESTITUTION] = {"wall.restitution", RESTITUTION, .help = "Of a grain on a wall."},
    [CLV_KEY_WALL_YOUNG] = {"wall.young", YOUNG, .help = "Of the walls."},
    [CLV_KEY_WALL_POISSON] = {"wall.poisson", POISSON, .help = "Of the walls."},
    [CLV_KEY_WALL_ROLLING_FRICTION] = {"wall.rolling_friction", ROLLING, .help = "Of a grain on a wall."},

    [CLV_KEY_SIDE_WALL_FRICTION] = {"side_wall.friction", FRICTION, .engines = PARTICLES,
        .help = "Of a grain on the sides of a channel, a tray or a ledge, and on the ends of a drum: `wall.friction` "
                "where that is given, and else 0, which stands for a wide bed."},
    [CLV_KEY_SIDE_WALL_ROLLING_FRICTION] = {"side_wall.rolling_friction", ROLLING,
        .help = "By default that of `wall`, but 0 where the side walls have no friction."},

    [CLV_KEY_FLOOR_FRICTION] = {"floor.friction", FRICTION, .engines = PARTICLES,
        .help = "Of a grain on the floor. Each `floor` key defaults to that of `material`."},
    [CLV_KEY_FLOOR_RESTITUTION] = {"floor.restitution", RESTITUTION, .help = "Of a grain on the floor."},
    [CLV_KEY_FLOOR_YOUNG] = {"floor.young", YOUNG, .help = "Of the floor."},
    [CLV_KEY_FLOOR_POISSON] = {"floor.poisson", POISSON, .help = "Of the floor."},
    [CLV_KEY_FLOOR_ROLLING_FRICTION] = {"floor.rolling_friction", ROLLING, .help = "Of a grain on the floor."},
    [CLV_KEY_FLOOR_ROUGH] = {"floor.rough", CLV_FLAG, .fallback = "false", .engines = PARTICLES,
        .help = "Cover the floor with half-sunk fixed grains of the mean size."},

    [CLV_KEY_WATER_SPACING] = {"water.spacing", NUMBER(CLV_LENGTH, 1e-7, 1e3), .engines = DEM,
        .help = "Between the particles of free water: by default 1.5 mean grain sizes, and at least the largest."},
    [CLV_KEY_WATER_SOUND_SPEED] = {"water.sound_speed", NUMBER(CLV_SPEED, 1e-3, 1e4), .engines = DEM,
        .help = "By default ten times the speed of the longest fall, which keeps the density within 1%."},
    [CLV_KEY_WATER_VISCOSITY] = {"water.viscosity", NUMBER(CLV_PLAIN, 1e-5, 100), .fallback = "0.001", .engines = DEM,
        .help = "In Pa s. It sets the drag on grains, and so the permeability of a bed. Open flow has at least this."},
    [CLV_KEY_WATER_ABSORPTION] = {"water.absorption", NUMBER(CLV_SPEED, 0, 100), .fallback = "10 mm/s", .engines = DEM,
        .help = "The depth of free water that a grain's surface takes in each second, until it is saturated."},

    [CLV_KEY_EXPERIMENT] = {"experiment.type",
        CHOICE("column-collapse", "planar-collapse", "poured-heap", "ledge", "tilting-table", "drum", "hopper"),
        .fallback = "column-collapse",
        .help = "A named experiment, in place of `stages`. Each takes some of the keys below, and has its own defaults."},
    [CLV_KEY_RADIUS] = {"experiment.radius", NUMBER(CLV_LENGTH, 1e-7, 1e3),
        .help = "Of the cylinder, the drum or the hopper."},
    [CLV_KEY_HEIGHT] = {"experiment.height", NUMBER(CLV_LENGTH, 1e-7, 1e3),
        .help = "Of the column or the bed, in place of `grains.count`. It becomes a count through `packing`."},
    [CLV_KEY_LENGTH] = {"experiment.length", NUMBER(CLV_LENGTH, 1e-7, 1e3),
        .help = "Of a planar column, a ledge or a tray, along the flow."},
    [CLV_KEY_WIDTH] = {"experiment.width", NUMBER(CLV_LENGTH, 1e-7, 1e3),
        .help = "Between the side walls, or the ends of the drum."},
    [CLV_KEY_OPENING] = {"experiment.opening", NUMBER(CLV_LENGTH, 1e-7, 1e3),
        .help = "The diameter of the hopper's or the funnel's outlet."},
    [CLV_KEY_FILL] = {"experiment.fill", NUMBER(CLV_PLAIN, 0.05, 0.6),
        .help = "The share of the drum that the bed takes up."},
    [CLV_KEY_SPEED] = {"experiment.speed", NUMBER(CLV_TURNING_SPEED, 1e-3, 1e4),
        .help = "At which the drum turns or the table tilts."},
    [CLV_KEY_PACKING] = {"experiment.packing", NUMBER(CLV_PLAIN, 0.2, 0.9), .fallback = "0.55",
        .help = "The solid fraction that turns a height into a count, and a count into a height for the CA alone."},
    [CLV_KEY_POUR_TIME] = {"experiment.pour_time", NUMBER(CLV_TIME, 1e-3, 1e4), .engines = PARTICLES,
        .help = "Pour more slowly than the default, over this time."},
    [CLV_KEY_RELEASE] = {"experiment.release", NUMBER(CLV_SPEED, 1e-4, 100), WORDS("instant", "never"),
        .help = "The speed at which the cylinder or the gate is lifted, or it vanishes (the default), or it stays."},
    [CLV_KEY_DURATION] = {"experiment.duration", NUMBER(CLV_TIME, 1e-6, 1e4),
        .help = "Simulated time after release, in place of running to rest; or the time over which a drum is read."},
    [CLV_KEY_BUDGET] = {"experiment.budget", NUMBER(CLV_TIME, 1e-6, 1e4), .engines = PARTICLES,
        .help = "The longest wait after release: for a collapse by default 30 √(H/g), and the time of the lift."},

    [CLV_KEY_BULLET_SHAPE] = {"bullet.shape", CLV_CHOICE, .words = clv_shape_kind_names, .engines = BULLET,
        .help = "Beats `grains.shape`."},
    [CLV_KEY_BULLET_DT] = {"bullet.dt", NUMBER(CLV_TIME, 1e-12, 1), .engines = BULLET,
        .help = "The time step: by default from the grain size and the fall."},
    [CLV_KEY_BULLET_ITERATIONS] = {"bullet.iterations", INTEGER(1, 100000), .fallback = "70", .engines = BULLET,
        .help = "The most solver iterations in a step."},
    [CLV_KEY_BULLET_SOLVER] = {"bullet.solver", CHOICE("cone", "stock"), .fallback = "cone", .engines = BULLET,
        .help = "`stock` is Bullet's own solver and narrowphase."},

    [CLV_KEY_DEM_SHAPE] = {"dem.shape", SHARED_SHAPES, .engines = DEM,
        .help = "Beats `grains.shape`."},
    [CLV_KEY_DEM_SPHERES] = {"dem.spheres", INTEGER(1, 1000), .fallback = "20", .engines = PARTICLES,
        .help = "Spheres in a clump, in whichever engine runs clumps."},
    [CLV_KEY_DEM_LAW] = {"dem.law", CHOICE("hertz", "linear", "ronkko"), .fallback = "hertz", .engines = DEM,
        .help = "The contact law."},
    [CLV_KEY_DEM_STIFFNESS] = {"dem.stiffness", NUMBER(CLV_STIFFNESS, 1e-6, 1e14), .engines = DEM,
        .help = "The normal stiffness, which the linear law needs."},
    [CLV_KEY_DEM_REPULSION] = {"dem.repulsion", NUMBER(CLV_PLAIN, 1e-6, 1e18), .fallback = "100", .engines = DEM,
        .help = "The coefficient of the ronkko law, in 1/s^2. It doubles on fixed grains and walls."},
    [CLV_KEY_DEM_DT] = {"dem.dt", NUMBER(CLV_TIME, 1e-12, 1), .engines = DEM,
        .help = "The time step: by default from the stiffness, the damping and the smallest grain."},

    [CLV_KEY_CA_ANGLE] = {"ca.angle", NUMBER(CLV_ANGLE, 1, 80), WORDS("fit"), .engines = CA,
        .help = "The threshold: by default atan of the friction. `fit` takes the particle engines' mean flank angle."},
    [CLV_KEY_CA_CELLS] = {"ca.cells", INTEGER(32, 8192), .engines = CA,
        .help = "Cells along each side: by default 256, and more for a very squat column."},
    [CLV_KEY_CA_RULE] = {"ca.rule", CHOICE("isotropic", "paper", "bcre"), .fallback = "isotropic", .engines = CA,
        .help = "`paper` is that of Pla-Castells et al., and `bcre` has a standing and a rolling layer, and a clock."},
    [CLV_KEY_CA_TRANSFER] = {"ca.transfer", NUMBER(CLV_PLAIN, 1e-4, 0.25), .engines = CA,
        .help = "The share of a drop that the `paper` rule moves in a sweep: by default 0.05, or from the next three."},
    [CLV_KEY_CA_SPEED] = {"ca.speed", NUMBER(CLV_SPEED, 1e-6, 1e3), .engines = CA,
        .help = "BCRE's v, the rolling layer's speed on a slope of 1: by default √(g d), for the mean grain size d."},
    [CLV_KEY_CA_LAYER] = {"ca.layer", NUMBER(CLV_LENGTH, 1e-9, 1e3), .engines = CA,
        .help = "The rolling layer: constant under `paper`. Under `bcre` a steep slope starts with it, by default d / 10."},
    [CLV_KEY_CA_DT] = {"ca.dt", NUMBER(CLV_TIME, 1e-9, 1e6), .engines = CA,
        .help = "The time of a step: under `bcre` by default 0.2 / `ca.exchange`."},
    [CLV_KEY_CA_EXCHANGE] = {"ca.exchange", NUMBER(CLV_FREQUENCY, 1e-6, 1e6), .engines = CA,
        .help = "BCRE's γ, the rate of exchange between the layers: by default √(g / d)."},
    [CLV_KEY_CA_COARSE_TO_FINE] = {"ca.coarse_to_fine", CLV_FLAG, .fallback = "false", .engines = CA,
        .help = "Relax on coarser grids first: approximate, and far quicker on fine grids."},

    [CLV_KEY_CHECKPOINT_EVERY] = {"output.checkpoint_every", NUMBER(CLV_TIME, 1e-3, 1e7), WORDS("never"),
        .fallback = "5 min", .help = "Wall-clock time between checkpoints. An interrupted run always writes one."},
    [CLV_KEY_OUTPUT_RUNS] = {"output.runs", CHOICE("first", "all", "none"), .fallback = "first",
        .help = "Which runs keep a replay and the files below: `first` is the first seed of each engine and shape. "
                "A sweep's default is `none`."},
    [CLV_KEY_OUTPUT_FRAMES] = {"output.frames", INTEGER(2, 1000), .fallback = "100",
        .help = "The most frames of a replay."},
    [CLV_KEY_OUTPUT_REPLAY_GRAINS] = {"output.replay_grains", INTEGER(1, 100000), .fallback = "10000",
        .engines = PARTICLES, .help = "The most grains of a replay. A larger run is sampled."},
    [CLV_KEY_OUTPUT_VTK] = {"output.vtk", CHOICE("none", "states", "replay"), .fallback = "states",
        .help = "Files for ParaView: the states at release and at the end, or those and every frame of the replay."},
    [CLV_KEY_OUTPUT_CSV] = {"output.csv", CLV_FLAG, .fallback = "true", .engines = PARTICLES,
        .help = "Tables of the grains and the contacts, at release and at the end."},
    [CLV_KEY_OUTPUT_LAMMPS] = {"output.lammps", CLV_FLAG, .fallback = "true", .engines = PARTICLES,
        .help = "Spheres or clumps at release, as a LAMMPS data file."},
    [CLV_KEY_OUTPUT_STL] = {"output.stl", CLV_FLAG, .fallback = "true",
        .help = "The deposit as a closed STL solid."},
    [CLV_KEY_OUTPUT_GRAIN_LIMIT] = {"output.grain_limit", INTEGER(0, CLV_GRAINS_MAX), .fallback = "50000",
        .engines = PARTICLES, .help = "A run of more grains writes none of the files that list every grain."},
};
// clang-format on

static void list_engines(unsigned engines, clv_text *text) {
    const char *joint = "";
    for (int engine = 0; engine < CLV_ENGINE_COUNT; engine++) {
        if (engines & (1U << engine)) {
            clv_text_printf(text, "%s%s", joint, clv_engine_names[engine]);
            joint = ", ";
        }
    }
    clv_text_printf(text, "%s", engines ? "" : "all");
}

void clv_describe_keys(clv_text *text) {
    clv_text_printf(text, "| Key | Values | Default | Engines | Meaning |\n|---|---|---|---|---|\n");
    for (const clv_parameter *key = clv_keys; key < clv_keys + CLV_KEY_TOTAL; key++) {
        clv_text_printf(text, "| `%s` | ", key->name);
        clv_describe_allowed(key, text);
        clv_text_printf(text, " | %s | ", key->fallback ? key->fallback : "");
        list_engines(key->engines, text);
        clv_text_printf(text, " | %s |\n", key->help);
    }
}
