#include "api/delivery.h"

bool clv_check_deliverable(const clv_output *output, const char *const *names, clv_part part,
                           const clv_options *options, clv_error *error) {
    return clv_output_check_room(output, names, error) &&
           clv_output_check_unclaimed(output, names, ~(unsigned)part, error) &&
           (clv_options_flag(options, CLV_OPTION_OVERWRITE) ||
            clv_output_check_unused(output, names, part, error));
}

bool clv_deliver(clv_output *output, const clv_delivery *delivery, const clv_options *options,
                 clv_error *error) {
    clv_notes warnings = {0};
    bool ok = clv_output_install(output, delivery, &warnings, error);
    clv_options_warn(options, &warnings, NULL);
    clv_notes_free(&warnings);
    return ok;
}
