/* Writes a large STL, and times Assimp's bare import of it as the baseline of `colluvia grains`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <assimp/cimport.h>

#include "base/file.h"
#include "base/machine.h"
#include "shape/stl.h"

static const char usage[] = "usage: bench_import write FILE TRIANGLES\n"
                            "       bench_import assimp FILE\n";

/* A lumpy stone on a grid of latitude and longitude, away from the origin as scans are. */
static clv_vec3 stone_point(long row, long column, long rows) {
    double polar = M_PI * (double)row / (double)rows;
    double around = row % rows == 0 ? 0 : M_PI * (double)column / (double)rows;
    clv_vec3 way = {sin(polar) * cos(around), sin(polar) * sin(around), cos(polar)};
    double radius = 1 + 0.1 * sin(5 * way.x) * cos(4 * way.y + 3 * way.z);
    return (clv_vec3){2 + 1.3 * radius * way.x, 3 + radius * way.y, 0.8 * radius * way.z};
}

/* It is inside out and has collapsed triangles at the poles, so there is something to repair. */
static bool make_stone(uint32_t rows, clv_mesh *stone, clv_error *error) {
    uint32_t columns = 2 * rows;
    if (!clv_mesh_create((rows + 1) * columns, 2 * rows * columns, stone, error)) {
        return false;
    }
    for (uint32_t i = 0; i < stone->vertex_count; i++) {
        stone->vertices[i] = stone_point(i / columns, i % columns, rows);
    }
    for (uint32_t i = 0; i < rows * columns; i++) {
        uint32_t next = i - i % columns + (i + 1) % columns;
        stone->triangles[2 * i] = (clv_triangle){{i, next, next + columns}};
        stone->triangles[2 * i + 1] = (clv_triangle){{i, next + columns, i + columns}};
    }
    return true;
}

static bool write_stone(const char *path, double triangles, clv_error *error) {
    if (!(triangles >= 16 && triangles <= 1e8)) {
        return clv_refuse(error, "TRIANGLES must be from 16 to 1e8");
    }
    clv_mesh stone;
    if (!make_stone((uint32_t)lround(sqrt(triangles / 4)), &stone, error)) {
        return false;
    }
    clv_text file = {0};
    clv_write_stl(&stone, "synthetic stone", &file);
    bool written = clv_write_file(path, &file, error);
    clv_text_free(&file);
    clv_mesh_free(&stone);
    return written;
}

static bool time_assimp(const char *path) {
    double start = clv_wall_seconds();
    const struct aiScene *scene = aiImportFile(path, 0);
    if (!scene) {
        fprintf(stderr, "%s\n", aiGetErrorString());
        return false;
    }
    aiReleaseImport(scene);
    printf("%.4f s\n", clv_wall_seconds() - start);
    return true;
}

int main(int count, char **arguments) {
    if (count == 4 && strcmp(arguments[1], "write") == 0) {
        clv_error error;
        if (write_stone(arguments[2], strtod(arguments[3], NULL), &error)) {
            return 0;
        }
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    if (count == 3 && strcmp(arguments[1], "assimp") == 0) {
        return !time_assimp(arguments[2]);
    }

    fputs(usage, stderr);
    return 2;
}
