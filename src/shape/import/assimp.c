/* Assimp is handed only bytes in memory that have been checked already, for the reasons that import.h gives.
 * It reads binary STL, and it triangulates the polygons of all other formats. */
#include "shape/import/assimp.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "base/memory.h"

/* What Assimp allocates, with a margin. */
enum { BYTES_TO_START = 8 << 20, BYTES_A_TRIANGLE = 256, BYTES_A_VERTEX = 32 };

/* C cannot catch the bad_alloc that Assimp may let out, so the memory is tried first. */
static const struct aiScene *import(clv_bytes bytes, const char *format, size_t memory, clv_error *error) {
    if (!clv_has_memory(BYTES_TO_START + memory)) {
        (void)clv_fail_for(CLV_CAUSE_NO_MEMORY, error, "out of memory (asked for %.0f MB)",
                           (double)(BYTES_TO_START + memory) / 1e6);
        return NULL;
    }
    const struct aiScene *scene = aiImportFileFromMemory(
        bytes.start, (unsigned)bytes.size, aiProcess_ValidateDataStructure | aiProcess_Triangulate, format);
    if (!scene || scene->mNumMeshes != 1) {
        /* Its own message is in a global string, which threads cannot share. */
        clv_error_set(error, CLV_BAD_INPUT, "Assimp cannot read its faces; export it again as triangles");
        aiReleaseImport(scene);
        return NULL;
    }
    return scene;
}

static bool copy_triangles(const struct aiMesh *source, clv_mesh *mesh, clv_error *error) {
    mesh->triangles = clv_allocate(source->mNumFaces, sizeof *mesh->triangles, error);
    if (!mesh->triangles) {
        return false;
    }
    for (size_t i = 0; i < source->mNumFaces; i++) {
        const unsigned *corners = source->mFaces[i].mIndices;
        if (source->mFaces[i].mNumIndices == 3) {
            mesh->triangles[mesh->triangle_count++] = (clv_triangle){{corners[0], corners[1], corners[2]}};
        }
    }
    return true;
}

static clv_vec3 position_of(const struct aiMesh *source, size_t vertex) {
    struct aiVector3D position = source->mVertices[vertex];
    return (clv_vec3){position.x, position.y, position.z};
}

static bool weld_corners(const struct aiMesh *source, clv_mesh *mesh, clv_error *error) {
    enum { LOOK_AHEAD = 24 };
    clv_welder welder = {0};
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t *corner = &mesh->triangles[i / 3].corners[i % 3];
        if (*corner + LOOK_AHEAD < source->mNumVertices) {
            clv_welder_expect(&welder, position_of(source, *corner + LOOK_AHEAD));
        }
        if (!clv_weld(&welder, position_of(source, *corner), corner, error)) {
            clv_welder_free(&welder);
            return clv_fail_at(error, "facet %zu: ", i / 3 + 1);
        }
    }
    clv_welder_finish(&welder, mesh);
    return true;
}

bool clv_assimp_read_stl(clv_bytes stl, size_t count, clv_mesh *mesh, clv_error *error) {
    const struct aiScene *scene = import(stl, "stl", count * BYTES_A_TRIANGLE, error);
    if (!scene) {
        return false;
    }
    bool ok = copy_triangles(scene->mMeshes[0], mesh, error) && weld_corners(scene->mMeshes[0], mesh, error);
    aiReleaseImport(scene);
    return ok;
}

/* Floats serve for triangulation once the faces are moved to the origin and scaled to a reach of 1. */
static void write_vertices(const clv_polygons *polygons, clv_text *ply) {
    const clv_vec3 *vertices = polygons->welder.vertices;
    clv_vec3 origin = vertices[polygons->corners[polygons->corner_count / 2]];
    double reach = 1 / CLV_MAX_COORDINATE;
    for (size_t i = 0; i < polygons->welder.count; i++) {
        reach = fmax(reach, clv_distance(vertices[i], origin));
    }
    for (size_t i = 0; i < polygons->welder.count; i++) {
        clv_vec3 scaled = clv_scale(clv_sub(vertices[i], origin), 1 / reach);
        float coordinates[3] = {(float)scaled.x, (float)scaled.y, (float)scaled.z};
        clv_text_append(ply, coordinates, sizeof coordinates);
    }
}

/* With lines that end in LF alone, Assimp takes a first data byte of 0x0A for part of the header. */
static void write_ply(const clv_polygons *polygons, clv_text *ply) {
    clv_text_printf(ply,
                    "ply\r\nformat binary_%s_endian 1.0\r\nelement vertex %zu\r\nproperty float x\r\n"
                    "property float y\r\nproperty float z\r\nelement face %zu\r\n"
                    "property list ushort uint vertex_indices\r\nend_header\r\n",
                    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little", polygons->welder.count,
                    polygons->face_count);
    write_vertices(polygons, ply);
    const uint32_t *corners = polygons->corners;
    for (size_t i = 0; i < polygons->face_count; i++) {
        clv_text_append(ply, &polygons->face_sizes[i], sizeof(uint16_t));
        clv_text_append(ply, corners, polygons->face_sizes[i] * sizeof *corners);
        corners += polygons->face_sizes[i];
    }
}

bool clv_assimp_triangulate(clv_polygons *polygons, clv_mesh *mesh, clv_error *error) {
    clv_text ply = {0};
    write_ply(polygons, &ply);
    clv_welder_finish(&polygons->welder, mesh);
    size_t memory = polygons->triangle_count * BYTES_A_TRIANGLE + mesh->vertex_count * BYTES_A_VERTEX;
    const struct aiScene *scene =
        clv_text_check(&ply, error) ? import((clv_bytes){ply.bytes, ply.length}, "ply", memory, error) : NULL;
    clv_text_free(&ply);
    if (!scene) {
        return false;
    }
    bool ok = scene->mMeshes[0]->mNumVertices == mesh->vertex_count
                  ? copy_triangles(scene->mMeshes[0], mesh, error)
                  : clv_fail(error, "this version of Assimp renumbers the vertices of a PLY file");
    aiReleaseImport(scene);
    return ok;
}
