/* The operators that add, move and remove walls. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "scenario/stages/arguments.h"
#include "shape/apparatus/surfaces.h"

static const clv_vec3 UP = {0, 0, 1};

/* How far the facets of a round wall may lie from their circle, in grain sizes. */
static const double ROUNDNESS = 0.01;

static int find_wall(const clv_network *network, const char *name) {
    for (size_t i = 0; i < network->wall_count; i++) {
        if (strcmp(network->walls[i].string, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

/* A wall that is added again keeps its name's place, and with it the columns of its force. */
static size_t name_new_wall(clv_use *use) {
    clv_network *network = use->in->network;
    const char *name = clv_name_of(use, "name");
    int known = find_wall(network, name);
    if (known >= 0 && use->in->walls[known].stands) {
        clv_use_fault(use, "name", "a wall named '%s' stands already", name);
    } else if (known < 0 && network->wall_count == CLV_WALLS_MAX) {
        clv_use_fault(use, "name", "walls may have at most %d names", CLV_WALLS_MAX);
    }
    if (use->in->failed || known >= 0) {
        return known >= 0 ? (size_t)known : 0;
    }
    snprintf(network->walls[network->wall_count].string, CLV_NAME_SIZE, "%s", name);
    for (int axis = 0; axis < 3; axis++) {
        clv_name column;
        snprintf(column.string, sizeof column.string, "%s_force_%c_n", name, "xyz"[axis]);
        clv_gauge *gauge = clv_add_gauge(use, column.string, CLV_WALL_FORCE, clv_powers_of(CLV_FORCE));
        if (gauge) {
            gauge->wall = network->wall_count;
            gauge->axis = axis;
        }
    }
    return network->wall_count++;
}

static clv_stage *add_wall(clv_use *use, size_t name, clv_wall wall) {
    enum { SIDE_WALL = CLV_WALL_MATERIAL + 1 };
    static const char *const materials[] = {
        [CLV_FLOOR_MATERIAL] = "floor", [CLV_WALL_MATERIAL] = "wall", [SIDE_WALL] = "side_wall", NULL};
    clv_expander *in = use->in;
    bool is_floor = strcmp(in->network->walls[name].string, "floor") == 0;
    wall.id = in->walls_added++;
    int material =
        clv_choice_or(use, "material", materials, is_floor ? CLV_FLOOR_MATERIAL : CLV_WALL_MATERIAL);
    wall.material = material == SIDE_WALL ? CLV_WALL_MATERIAL : (uint32_t)material;
    clv_stage *stage = clv_add_stage(use, CLV_STAGE_ACT);
    if (stage) {
        stage->action = (clv_action){.kind = CLV_ADD_WALL, .wall = wall};
        stage->wall = name;
        stage->is_side_wall = material == SIDE_WALL;
        in->walls[name] = (clv_standing_wall){.stands = true, .wall = wall};
        clv_grains_reach_down_to(in, wall.origin.z + clv_wall_foot(&wall, CLV_NO_TURN));
    }
    return stage;
}

/* Takes over the mesh. */
static void add_mesh_wall(clv_use *use, size_t name, clv_vec3 origin, clv_mesh *mesh) {
    clv_mesh *kept = use->in->failed ? NULL : clv_duplicate(mesh, 1, sizeof *mesh, use->in->error);
    use->in->failed = !kept;
    if (!add_wall(use, name, (clv_wall){.kind = CLV_WALL_MESH, .origin = origin, .mesh = kept})) {
        clv_mesh_free(mesh);
        free(kept);
    }
}

static void plane(clv_use *use) {
    size_t name = name_new_wall(use);
    clv_vec3 origin = clv_vector_or_zero(use, "at", CLV_LENGTH);
    add_wall(
        use, name,
        (clv_wall){.kind = CLV_WALL_PLANE, .origin = origin, .axis = clv_direction_or(use, "facing", UP)});
}

/* The words stand in the order of clv_face. */
static unsigned faces_of(clv_use *use, const char *key, const char *const *words) {
    unsigned faces = 0;
    size_t count = clv_is_given(use, key) ? clv_item_count(use, key) : 0;
    for (size_t i = 0; i < count; i++) {
        const char *face = clv_text_in(use, key, clv_item_of(use, key, i));
        clv_text_printf(&use->description, ", %s %s", key, face);
        faces |= 1U << clv_choice_in(use, key, face, words);
    }
    return faces;
}

static void box(clv_use *use) {
    static const char *const faces[] = {"-x", "x", "-y", "y", "bottom", "top", NULL};
    size_t name = name_new_wall(use);
    clv_vec3 from = clv_vector_of(use, "from", CLV_LENGTH);
    clv_vec3 to = clv_vector_of(use, "to", CLV_LENGTH);
    unsigned open = faces_of(use, "open", faces);
    clv_vec3 centre = clv_scale(clv_add(from, to), 0.5);
    clv_vec3 half = clv_sub(clv_greater(from, to), centre);
    clv_mesh mesh = {0};
    if (!use->in->failed) {
        clv_use_check(use, NULL, clv_surface_box(clv_scale(half, -1), half, open, &mesh, use->in->error));
    }
    add_mesh_wall(use, name, centre, &mesh);
}

static void plate(clv_use *use) {
    size_t name = name_new_wall(use);
    clv_vec3 corner = clv_vector_or_zero(use, "at", CLV_LENGTH);
    clv_vec3 along = clv_vector_of(use, "along", CLV_LENGTH);
    clv_vec3 across = clv_vector_of(use, "across", CLV_LENGTH);
    clv_mesh mesh = {0};
    if (!use->in->failed) {
        clv_use_check(use, NULL, clv_surface_rectangle((clv_vec3){0}, along, across, &mesh, use->in->error));
    }
    add_mesh_wall(use, name, corner, &mesh);
}

static void add_round_wall(clv_use *use, size_t name, clv_mesh *mesh) {
    clv_vec3 origin = clv_vector_or_zero(use, "at", CLV_LENGTH);
    clv_surface_place(mesh, clv_turn_onto(clv_direction_or(use, "axis", UP)), (clv_vec3){0});
    add_mesh_wall(use, name, origin, mesh);
}

static void add_cone(clv_use *use, size_t name, double bottom_radius, double top_radius) {
    static const char *const ends[] = {"bottom", "top", NULL};
    double height = clv_number_of(use, "height", CLV_LENGTH, CLV_POSITIVE);
    unsigned open = (CLV_FACE_BOTTOM | CLV_FACE_TOP) - CLV_FACE_BOTTOM * faces_of(use, "closed", ends);
    size_t segments = clv_segments_for(fmax(bottom_radius, top_radius), ROUNDNESS * use->in->size);
    clv_mesh mesh = {0};
    if (!use->in->failed) {
        clv_use_check(
            use, NULL,
            clv_surface_cone(bottom_radius, top_radius, height, open, segments, &mesh, use->in->error));
    }
    add_round_wall(use, name, &mesh);
}

static void cone(clv_use *use) {
    size_t name = name_new_wall(use);
    double bottom_radius = clv_number_of(use, "bottom_radius", CLV_LENGTH, CLV_NOT_NEGATIVE);
    add_cone(use, name, bottom_radius, clv_number_of(use, "top_radius", CLV_LENGTH, CLV_NOT_NEGATIVE));
}

static void cylinder(clv_use *use) {
    size_t name = name_new_wall(use);
    clv_wall wall = {.kind = CLV_WALL_TUBE, .radius = clv_number_of(use, "radius", CLV_LENGTH, CLV_POSITIVE)};
    bool holds = clv_flag_of(use, "holds");
    if (clv_is_given(use, "closed")) {
        if (holds) {
            clv_use_fault(use, "holds", "give this or 'closed', not both");
        }
        add_cone(use, name, wall.radius, wall.radius);
        return;
    }
    wall.length = clv_number_of(use, "height", CLV_LENGTH, CLV_POSITIVE);
    wall.origin = clv_vector_or_zero(use, "at", CLV_LENGTH);
    wall.axis = clv_direction_or(use, "axis", UP);
    clv_stage *stage = add_wall(use, name, wall);
    if (stage) {
        stage->holds = holds;
    }
}

static clv_profile_point profile_point(clv_use *use, size_t index) {
    clv_source_of_value pair = clv_item_of(use, "profile", index);
    if (pair.node->kind != CLV_LIST || pair.node->count != 2) {
        clv_use_fault(use, "profile", "a list of [radius, height] pairs is needed");
        return (clv_profile_point){0};
    }
    double parts[2];
    for (size_t i = 0; i < 2; i++) {
        clv_source_of_value part = {&pair.node->children[i], pair.scope, CLV_KEY_TOTAL};
        parts[i] = clv_number_in(use, "profile", part, CLV_LENGTH);
    }
    clv_text_printf(&use->description, "%s[%g, %g]", index == 0 ? ", profile " : " ", parts[0], parts[1]);
    return (clv_profile_point){parts[0], parts[1]};
}

static void lathe(clv_use *use) {
    clv_expander *in = use->in;
    size_t name = name_new_wall(use);
    size_t count = clv_item_count(use, "profile");
    clv_profile_point *points = in->failed ? NULL : clv_allocate(count, sizeof *points, in->error);
    in->failed = !points;
    double widest = 0;
    for (size_t i = 0; points && i < count; i++) {
        points[i] = profile_point(use, i);
        widest = fmax(widest, points[i].radius);
    }
    clv_mesh mesh = {0};
    if (!in->failed) {
        size_t segments = clv_segments_for(widest, ROUNDNESS * in->size);
        clv_use_check(use, "profile", clv_surface_spun(points, count, segments, &mesh, in->error));
    }
    free(points);
    add_round_wall(use, name, &mesh);
}

static void mesh_file(clv_use *use) {
    size_t name = name_new_wall(use);
    clv_mesh mesh = {0};
    clv_mesh_of(use, "file", &mesh);
    add_mesh_wall(use, name, clv_vector_or_zero(use, "at", CLV_LENGTH), &mesh);
}

static int find_standing_wall(clv_use *use, const char *name) {
    clv_expander *in = use->in;
    int wall = find_wall(in->network, name);
    if (wall >= 0 && !in->walls[wall].stands) {
        clv_use_fault(use, "wall", "the wall '%s' has been removed by then", name);
    } else if (wall < 0 && !in->failed) {
        clv_suggestion suggestion = {.typed = name};
        for (size_t i = 0; i < in->network->wall_count; i++) {
            clv_suggestion_offer(&suggestion, in->network->walls[i].string, in->network->walls[i].string);
        }
        clv_use_fault(use, "wall", "no wall named '%s' has been added by then", name);
        clv_suggest_for_fault(in, suggestion.best);
    }
    return in->failed ? -1 : wall;
}

/* A tube that slides along itself strikes no grain. A grain leaves a shaken wall and meets it head on. */
static double striking_speed(const clv_expander *in, const clv_wall *wall, const clv_wall_motion *motion) {
    clv_vec3 velocity =
        wall->kind == CLV_WALL_TUBE ? clv_cross(motion->velocity, wall->axis) : motion->velocity;
    double extent = wall->mesh                    ? clv_mesh_reach(wall->mesh)
                    : wall->kind == CLV_WALL_TUBE ? wall->radius + wall->length
                                                  : in->network->fall;
    return clv_length(velocity) +
           clv_length(motion->spin) * (extent + clv_distance(wall->origin, motion->pivot)) +
           2 * (2 * M_PI * motion->frequency) * clv_length(motion->amplitude);
}

static void change_walls(clv_use *use, clv_action_kind kind, clv_wall_motion motion) {
    clv_expander *in = use->in;
    size_t count = clv_item_count(use, "wall");
    size_t described = use->description.length;
    for (size_t i = 0; i < count; i++) {
        const char *name = clv_text_in(use, "wall", clv_item_of(use, "wall", i));
        use->description.length = described;
        clv_text_printf(&use->description, "%swall %s", described > 0 ? ", " : ": ", name);
        int sink = clv_find_gauge(in->network, name);
        if (kind == CLV_REMOVE_WALL && find_wall(in->network, name) < 0 && sink >= 0 &&
            in->network->gauges[sink].kind == CLV_SINK && in->network->gauges[sink].until == SIZE_MAX) {
            in->network->gauges[sink].until = in->network->stage_count;
            clv_add_stage(use, CLV_STAGE_REMARK);
            continue;
        }
        int index = find_standing_wall(use, name);
        clv_stage *stage = index < 0 ? NULL : clv_add_stage(use, CLV_STAGE_ACT);
        if (!stage) {
            return;
        }
        const clv_wall *wall = &in->walls[index].wall;
        motion.pivot = clv_is_given(use, "about") ? motion.pivot : wall->origin;
        stage->action = (clv_action){.kind = kind, .wall_change = {wall->id, motion}};
        stage->wall = (size_t)index;
        in->walls[index].stands = kind != CLV_REMOVE_WALL;
        in->network->wall_speed = fmax(in->network->wall_speed, striking_speed(in, wall, &motion));
    }
}

static void move(clv_use *use) {
    change_walls(use, CLV_MOVE_WALL,
                 (clv_wall_motion){.velocity = clv_vector_of(use, "velocity", CLV_SPEED)});
}

static void turn(clv_use *use) {
    double speed = clv_radians(clv_number_of(use, "speed", CLV_TURNING_SPEED, CLV_ANY_SIGN));
    clv_wall_motion motion = {.spin = clv_scale(clv_direction_or(use, "axis", UP), speed)};
    motion.pivot = clv_vector_or_zero(use, "about", CLV_LENGTH);
    change_walls(use, CLV_MOVE_WALL, motion);
}

static void shake(clv_use *use) {
    double amplitude = clv_number_of(use, "amplitude", CLV_LENGTH, CLV_NOT_NEGATIVE);
    clv_wall_motion motion = {.amplitude = clv_scale(clv_direction_or(use, "axis", UP), amplitude)};
    motion.frequency = clv_number_of(use, "frequency", CLV_FREQUENCY, CLV_POSITIVE);
    change_walls(use, CLV_MOVE_WALL, motion);
}

static void stop(clv_use *use) {
    change_walls(use, CLV_MOVE_WALL, (clv_wall_motion){0});
}

static void remove_walls(clv_use *use) {
    change_walls(use, CLV_REMOVE_WALL, (clv_wall_motion){0});
}

const clv_operator clv_wall_operators[] = {
    {"plane", plane, "name at facing material"},
    {"plate", plate, "name at along across material"},
    {"box", box, "name from to open material"},
    {"cylinder", cylinder, "name radius height at axis closed holds material"},
    {"cone", cone, "name bottom_radius top_radius height at axis closed material"},
    {"lathe", lathe, "name profile at axis material"},
    {"mesh", mesh_file, "name file unit at axis material"},
    {"move", move, "wall velocity"},
    {"turn", turn, "wall speed axis about"},
    {"shake", shake, "wall amplitude frequency axis"},
    {"stop", stop, "wall"},
    {"remove", remove_walls, "wall"},
    {0},
};
