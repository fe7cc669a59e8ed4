/* Any tables in a sound frame must load, or be refused. The first byte chooses what they are read as, and the
 * fuzzer is spared the checksums. */
#include <stdlib.h>

#include "model/inputs.h"
#include "model/points.h"
#include "model/settings.h"
#include "state/checkpoint.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char *const chunks[] = {"result", "record", "scenario", "points", "files", "scans", "shapes"};
enum { CHUNK_COUNT = sizeof chunks / sizeof *chunks };

static void transfer(clv_archive *archive, size_t chunk) {
    clv_error error;
    clv_run_result result = {0};
    clv_points points = {0};
    clv_inputs inputs = {0};
    clv_settings *settings = clv_settings_create(&error);
    if (chunk < 2) {
        clv_archive_result(archive, &result);
    } else if (chunk == 2) {
        clv_archive_settings(archive, settings);
    } else if (chunk == 3) {
        clv_archive_points(archive, &points);
    } else {
        clv_archive_inputs(archive, &inputs);
    }
    clv_run_result_free(&result);
    clv_points_free(&points);
    clv_inputs_free(&inputs);
    clv_settings_destroy(settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    clv_error error;
    clv_text whole = {0};
    clv_archive saved = {0}, loaded;
    clv_text_append(&whole, bytes, size);
    if (clv_archive_open(&whole, &loaded, &error)) {
        clv_archive_free(&loaded);
    }
    if (size == 0) {
        return 0;
    }
    /* Of two chunks with one name the first is read, so the sound ones that follow only fill the gaps. */
    size_t chunk = bytes[0] % CHUNK_COUNT;
    clv_archive_chunk(&saved, chunks[chunk], 1);
    clv_text_append(&saved.bytes, bytes + 1, size - 1);
    transfer(&saved, chunk);
    if (!clv_archive_seal(&saved, &error) || !clv_archive_open(&saved.bytes, &loaded, &error)) {
        abort();
    }
    transfer(&loaded, chunk);
    clv_archive_free(&loaded);
    return 0;
}
