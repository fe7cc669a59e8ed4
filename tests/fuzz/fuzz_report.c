/* Any bytes as results.json, and as a run's tables and list of datasets, must give either a report or a
 * refusal. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "report/page/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

/* What follows the first NUL is the table. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char folder[] = P_tmpdir "/colluvia-fuzz-XXXXXX";
    static clv_path run;
    clv_error error = {0};
    require(run.string[0] || (mkdtemp(folder) && clv_join_path(folder, "run", &run, &error) &&
                              clv_make_folder(run.string, &error)));
    size_t split = strnlen((const char *)bytes, size), rest = split < size ? split + 1 : size;
    const clv_text results = {.bytes = (char *)bytes, .length = split};
    const clv_text table = {.bytes = (char *)bytes + rest, .length = size - rest};
    require(clv_write_file_in(folder, "results.json", &results, &error) &&
            clv_write_file_in(run.string, "series.csv", &table, &error) &&
            clv_write_file_in(run.string, "exhibits.json", &table, &error) &&
            clv_write_file_in(run.string, "rose.csv", &table, &error) &&
            clv_write_file_in(run.string, "forces.csv", &table, &error));
    clv_notes gaps = {0};
    const clv_report_options options = {.limit = 10000000, .overwrite = true};
    require(clv_write_report(folder, folder, &options, &gaps, &error) || error.status == CLV_BAD_INPUT);
    clv_notes_free(&gaps);
    return 0;
}
