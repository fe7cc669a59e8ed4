/* An entry is an archive that is named after its key. It is renamed into place whole, so processes need no
 * lock. One that a crash has damaged fails its checksum, and is fitted again. */
#include "shape/fit/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <libqhull_r/libqhull_r.h>
#include <meshoptimizer.h>

#include "base/draft.h"
#include "base/hash.h"
#include "base/memory.h"
#include "shape/checkpoint.h"

enum { MAX_ENTRY_BYTES = 256 << 20 };

bool clv_cache_open(clv_path *folder) {
    const char *setting = getenv("COLLUVIA_CACHE");
    const char *base = getenv("XDG_CACHE_HOME");
    const char *below = "colluvia/shapes";
    if (setting && strcasecmp(setting, "off") == 0) {
        return false;
    }
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        below = ".cache/colluvia/shapes";
    }
    clv_error ignored;
    return base && base[0] == '/' && clv_join_path(base, below, folder, &ignored) &&
           clv_make_folder(folder->string, &ignored);
}

/* CLV_FIT_SOURCES is a hash of the code that fits, so no change to the method can meet an old entry. */
static uint64_t hash_method(void) {
    static const char build[] = CLV_FIT_SOURCES " " __VERSION__;
    uint64_t hash = clv_hash_bytes(MESHOPTIMIZER_VERSION, build, sizeof build);
    return clv_hash_bytes(hash, qh_version, strlen(qh_version));
}

static uint64_t hash_options(uint64_t hash, const clv_fit_options *options) {
    clv_shape_kind kind = options->kind;
    bool is_clump = kind == CLV_SHAPE_CLUMP;
    const double in_use[] = {
        kind,
        kind == CLV_SHAPE_HULL || kind == CLV_SHAPE_PARTS ? options->hull_vertices : 0,
        kind == CLV_SHAPE_PARTS ? options->parts : 0,
        kind == CLV_SHAPE_MESH ? options->triangles : 0,
        is_clump && options->clump_tolerance == 0 ? options->spheres : 0,
        is_clump ? options->clump_tolerance : 0,
    };
    return clv_hash_bytes(hash, in_use, sizeof in_use);
}

bool clv_cache_locate(const clv_path *folder, const clv_scan *scan, const clv_fit_options *options,
                      clv_cache_entry *entry) {
    const clv_mesh *surface = &scan->surface;
    uint64_t key = hash_options(hash_method(), options);
    key = clv_hash_bytes(key, surface->vertices, surface->vertex_count * sizeof *surface->vertices);
    key = clv_hash_bytes(key, surface->triangles, surface->triangle_count * sizeof *surface->triangles);
    key = clv_hash_bytes(key, scan->spheres, scan->sphere_count * sizeof *scan->spheres);
    entry->key = clv_hash_bytes(key, &scan->inertia, sizeof scan->inertia);

    char name[32];
    (void)snprintf(name, sizeof name, "%016" PRIx64 ".shape", entry->key);
    clv_error ignored;
    return clv_join_path(folder->string, name, &entry->path, &ignored);
}

static bool archive_entry(clv_archive *archive, const clv_cache_entry *entry, clv_shape *shape) {
    uint64_t key = entry->key;
    clv_archive_chunk(archive, "stand-in", 1);
    clv_archive_rows(archive, "key", &clv_words64, &key, 1);
    return clv_archive_require(archive, key == entry->key, "another grain's shape") &&
           clv_archive_shape(archive, shape);
}

void clv_cache_store(const clv_cache_entry *entry, const clv_shape *shape) {
    clv_archive archive = {0};
    clv_shape borrowed = *shape;
    clv_error ignored;
    archive_entry(&archive, entry, &borrowed);
    (void)(clv_archive_seal(&archive, &ignored) &&
           clv_write_dispensable_file(entry->path.string, &archive.bytes, &ignored));
    clv_archive_free(&archive);
}

bool clv_cache_load(const clv_cache_entry *entry, clv_shape *shape) {
    *shape = (clv_shape){0};
    clv_text bytes;
    clv_archive archive = {0};
    clv_error ignored;
    bool ok = clv_read_from_disk(entry->path.string, MAX_ENTRY_BYTES, &bytes, &ignored) &&
              clv_archive_open(&bytes, &archive, &ignored) && archive_entry(&archive, entry, shape);
    if (!ok) {
        clv_shape_free(shape);
    }
    clv_archive_free(&archive);
    return ok;
}
