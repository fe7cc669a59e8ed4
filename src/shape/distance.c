/* A tree of boxes over the triangles, halved at the median of its longest side, finds the nearest point.
 * The sign comes from counting the surface's crossings of a ray. Unlike the normal at the nearest point, that
 * stays right where decimation has turned a triangle over. */
#include "shape/distance.h"

#include "base/memory.h"

enum { LEAF_SIZE = 4 };

/* Nearer than this share of the mesh's size, the direction from the surface to a point is rounding. */
#define ON_SURFACE 1e-9

typedef struct node {
    clv_vec3 low, high;
    uint32_t first; /* the first of two children, or of a leaf's places in `order` */
    uint32_t count; /* of a leaf's triangles; 0 for a branch */
} node;

/* It holds a triangle, and is much cheaper to measure from. */
typedef struct disc {
    clv_vec3 centre, normal;
    double radius;
} disc;

struct clv_distance_tree {
    clv_mesh mesh;
    node *nodes;
    uint32_t node_count;
    uint32_t *order;
    disc *discs; /* in that order */
};

typedef struct foot {
    clv_vec3 point;
    double distance_squared;
    uint32_t triangle;
} foot;

static void enclose(node *box, clv_vec3 p) {
    box->low = clv_lesser(box->low, p);
    box->high = clv_greater(box->high, p);
}

static clv_vec3 longest_side(const node *box) {
    clv_vec3 side = clv_sub(box->high, box->low);
    if (side.x >= side.y && side.x >= side.z) {
        return (clv_vec3){1, 0, 0};
    }
    return side.y >= side.z ? (clv_vec3){0, 1, 0} : (clv_vec3){0, 0, 1};
}

/* Hoare's selection: afterwards no key in the first half is above one in the second. */
static void split_at_median(uint32_t *order, long count, const double *keys) {
    long low = 0, high = count - 1, middle = count / 2;
    while (low < high) {
        double pivot = keys[order[middle]];
        long left = low, right = high;
        while (left <= right) {
            while (keys[order[left]] < pivot) {
                left++;
            }
            while (keys[order[right]] > pivot) {
                right--;
            }
            if (left <= right) {
                uint32_t held = order[left];
                order[left++] = order[right];
                order[right--] = held;
            }
        }
        low = right < middle ? left : low;
        high = left > middle ? right : high;
    }
}

static void build_node(clv_distance_tree *tree, node *box, uint32_t first, uint32_t count, double *keys) {
    const clv_mesh *mesh = &tree->mesh;
    uint32_t *order = tree->order + first;
    *box = (node){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, first, count};
    for (uint32_t i = 0; i < count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            enclose(box, clv_mesh_corner(mesh, order[i], corner));
        }
    }
    if (count <= LEAF_SIZE) {
        return;
    }
    clv_vec3 axis = longest_side(box);
    for (uint32_t i = 0; i < count; i++) {
        keys[order[i]] = clv_dot(clv_triangle_centre(mesh, order[i]), axis);
    }
    split_at_median(order, count, keys);
    box->first = tree->node_count;
    box->count = 0;
    tree->node_count += 2;
    build_node(tree, &tree->nodes[box->first], first, count / 2, keys);
    build_node(tree, &tree->nodes[box->first + 1], first + count / 2, count - count / 2, keys);
}

/* A sliver's normal is rounding, so it gets none, and its disc is a ball. */
static disc disc_of(const clv_mesh *mesh, uint32_t triangle) {
    const clv_vec3 centre = clv_triangle_centre(mesh, triangle),
                   area = clv_triangle_area_vector(mesh, triangle);
    double squared = 0;
    for (int corner = 0; corner < 3; corner++) {
        clv_vec3 arm = clv_sub(clv_mesh_corner(mesh, triangle, corner), centre);
        squared = clv_larger(clv_dot(arm, arm), squared);
    }
    const bool is_sliver = !(clv_length(area) > 1e-4 * squared);
    return (disc){centre, is_sliver ? (clv_vec3){0} : clv_normalise(area), sqrt(squared)};
}

static bool build_tree(clv_distance_tree *tree, clv_error *error) {
    size_t count = tree->mesh.triangle_count;
    double *keys = clv_allocate(count, sizeof *keys, error);
    tree->nodes = clv_allocate(count, sizeof *tree->nodes, error); /* a leaf has two triangles or more */
    tree->order = clv_allocate(count, sizeof *tree->order, error);
    tree->discs = clv_allocate(count, sizeof *tree->discs, error);
    bool ok = keys && tree->nodes && tree->order && tree->discs;
    if (ok) {
        for (uint32_t i = 0; i < count; i++) {
            tree->order[i] = i;
        }
        tree->node_count = 1;
        build_node(tree, tree->nodes, 0, (uint32_t)count, keys);
        for (size_t i = 0; i < count; i++) {
            tree->discs[i] = disc_of(&tree->mesh, tree->order[i]);
        }
    }
    free(keys);
    return ok;
}

bool clv_distance_tree_create(const clv_mesh *mesh, clv_distance_tree **tree, clv_error *error) {
    *tree = NULL;
    if (mesh->triangle_count == 0) {
        return clv_refuse(error, "a mesh without triangles has no surface to measure from");
    }
    clv_distance_tree *made = clv_allocate(1, sizeof *made, error);
    if (!made) {
        return false;
    }
    made->mesh = *mesh;
    if (!build_tree(made, error)) {
        clv_distance_tree_free(made);
        return false;
    }
    *tree = made;
    return true;
}

void clv_distance_tree_free(clv_distance_tree *tree) {
    if (tree) {
        free(tree->nodes);
        free(tree->order);
        free(tree->discs);
        free(tree);
    }
}

static double box_distance_squared(const node *box, clv_vec3 p) {
    clv_vec3 inside = clv_lesser(clv_greater(p, box->low), box->high);
    clv_vec3 gap = clv_sub(p, inside);
    return clv_dot(gap, gap);
}

static void try_edge(clv_vec3 from, clv_vec3 along, uint32_t triangle, clv_vec3 point, foot *best) {
    double share = clv_dot(clv_sub(point, from), along) / clv_dot(along, along);
    share = share > 0 ? share : 0;
    clv_vec3 on_edge = clv_add_scaled(from, along, share < 1 ? share : 1);
    clv_vec3 gap = clv_sub(point, on_edge);
    if (clv_dot(gap, gap) < best->distance_squared) {
        *best = (foot){on_edge, clv_dot(gap, gap), triangle};
    }
}

static void try_triangle(const clv_mesh *mesh, uint32_t triangle, clv_vec3 point, foot *best) {
    clv_vec3 normal = clv_triangle_area_vector(mesh, triangle);
    double normal_squared = clv_dot(normal, normal);
    double height = clv_dot(clv_sub(point, clv_mesh_corner(mesh, triangle, 0)), normal);
    if (normal_squared == 0 || height * height >= best->distance_squared * normal_squared) {
        return;
    }
    bool above_face = true;
    for (int edge = 0; edge < 3; edge++) {
        clv_vec3 from = clv_mesh_corner(mesh, triangle, edge);
        clv_vec3 along = clv_sub(clv_mesh_corner(mesh, triangle, (edge + 1) % 3), from);
        if (clv_dot(clv_cross(along, clv_sub(point, from)), normal) <= 0) {
            above_face = false;
            try_edge(from, along, triangle, point, best);
        }
    }
    if (above_face) {
        clv_vec3 below = clv_add_scaled(point, normal, -height / normal_squared);
        *best = (foot){below, height * height / normal_squared, triangle};
    }
}

/* False only where the point is surely no nearer to the disc than the limit, with a margin for rounding. */
static bool may_be_within(const disc *bound, clv_vec3 point, double limit_squared) {
    const clv_vec3 offset = clv_sub(point, bound->centre);
    const double height = clv_dot(offset, bound->normal), squared = clv_dot(offset, offset);
    const double radius_squared = bound->radius * bound->radius;
    const double spare = limit_squared - height * height + 1e-6 * (squared + radius_squared);
    /* Along the plane it must be within radius + sqrt(spare) of the centre. */
    const double excess = squared - height * height - radius_squared - spare;
    return (spare >= 0) & ((excess <= 0) | (excess * excess <= 4 * radius_squared * spare));
}

static void search(const clv_distance_tree *tree, const node *box, clv_vec3 point, foot *best) {
    if (box->count > 0) {
        for (uint32_t i = 0; i < box->count; i++) {
            const uint32_t triangle = tree->order[box->first + i];
            if (may_be_within(&tree->discs[box->first + i], point, best->distance_squared) &&
                (triangle != best->triangle || isinf(best->distance_squared))) {
                try_triangle(&tree->mesh, triangle, point, best);
            }
        }
        return;
    }
    const node *children = &tree->nodes[box->first];
    double gaps[2] = {box_distance_squared(&children[0], point), box_distance_squared(&children[1], point)};
    int nearer = gaps[1] < gaps[0];
    if (gaps[nearer] < best->distance_squared) {
        search(tree, &children[nearer], point, best);
    }
    if (gaps[!nearer] < best->distance_squared) {
        search(tree, &children[!nearer], point, best);
    }
}

/* Hands each triangle within the limit to the list. With no list, it is false at the first. */
static bool gather(const clv_distance_tree *tree, const node *box, clv_vec3 point, double limit_squared,
                   clv_triangle_list *list, clv_error *error) {
    if (box_distance_squared(box, point) >= limit_squared) {
        return true;
    }
    if (box->count == 0) {
        return gather(tree, &tree->nodes[box->first], point, limit_squared, list, error) &&
               gather(tree, &tree->nodes[box->first + 1], point, limit_squared, list, error);
    }
    for (uint32_t i = 0; i < box->count; i++) {
        foot near = {.distance_squared = limit_squared};
        try_triangle(&tree->mesh, tree->order[box->first + i], point, &near);
        if (near.distance_squared < limit_squared) {
            if (!list || !CLV_RESERVE(list->items, list->capacity, list->count + 1, error)) {
                return false;
            }
            list->items[list->count++] = near.triangle;
        }
    }
    return true;
}

bool clv_is_near(const clv_distance_tree *tree, clv_vec3 point, double distance) {
    return !gather(tree, tree->nodes, point, distance * distance, NULL, NULL);
}

bool clv_triangles_near(const clv_distance_tree *tree, clv_vec3 point, double distance,
                        clv_triangle_list *list, clv_error *error) {
    list->count = 0;
    return gather(tree, tree->nodes, point, distance * distance, list, error);
}

/* Two triangles get exactly opposite terms from the edge they share, so a line through it counts once. */
clv_piercing clv_pierce(const clv_mesh *mesh, size_t triangle, clv_vec3 point) {
    int turns = 0;
    double ahead = 0, all_swept = 0;
    for (int edge = 0; edge < 3; edge++) {
        clv_vec3 from = clv_sub(clv_mesh_corner(mesh, triangle, edge), point);
        clv_vec3 to = clv_sub(clv_mesh_corner(mesh, triangle, (edge + 1) % 3), point);
        double swept = from.y * to.z - from.z * to.y;
        turns += (from.z <= 0 && to.z > 0 && swept > 0) - (from.z > 0 && to.z <= 0 && swept < 0);
        ahead += swept * (clv_mesh_corner(mesh, triangle, (edge + 2) % 3).x - point.x);
        all_swept += swept;
    }
    return (clv_piercing){turns, turns != 0 && all_swept != 0 ? ahead / all_swept : 0};
}

static int winding_number(const clv_distance_tree *tree, const node *box, clv_vec3 point) {
    if (point.x > box->high.x || point.y < box->low.y || point.y > box->high.y || point.z < box->low.z ||
        point.z > box->high.z) {
        return 0;
    }
    if (box->count == 0) {
        const node *children = &tree->nodes[box->first];
        return winding_number(tree, &children[0], point) + winding_number(tree, &children[1], point);
    }
    int sum = 0;
    for (uint32_t i = 0; i < box->count; i++) {
        clv_piercing piercing = clv_pierce(&tree->mesh, tree->order[box->first + i], point);
        sum += piercing.distance > 0 ? piercing.sense : 0;
    }
    return sum;
}

bool clv_is_inside(const clv_distance_tree *tree, clv_vec3 point) {
    return winding_number(tree, tree->nodes, point) > 0;
}

double clv_distance_from(const clv_distance_tree *tree, clv_vec3 point, uint32_t *triangle) {
    foot best = {.distance_squared = INFINITY};
    try_triangle(&tree->mesh, *triangle, point, &best);
    search(tree, tree->nodes, point, &best);
    *triangle = best.triangle;
    return sqrt(best.distance_squared);
}

clv_nearest clv_nearest_point(const clv_distance_tree *tree, clv_vec3 point) {
    foot best = {.distance_squared = INFINITY};
    search(tree, tree->nodes, point, &best);

    double distance = sqrt(best.distance_squared);
    bool on_surface = distance < ON_SURFACE * clv_distance(tree->nodes->low, tree->nodes->high);
    distance = clv_is_inside(tree, point) ? -distance : distance;
    clv_vec3 normal = on_surface ? clv_normalise(clv_triangle_area_vector(&tree->mesh, best.triangle))
                                 : clv_scale(clv_sub(point, best.point), 1 / distance);
    return (clv_nearest){distance, best.point, normal};
}
