/* The exported functions of options. */
#include "study/options.h"

#include "api/call.h"

static bool create(clv_options **options, clv_error *error) {
    *options = clv_options_allocate(error);
    return *options != NULL;
}

clv_status clv_options_create(clv_options **options) {
    clv_call call;
    clv_call_begin(&call);
    return clv_call_end(&call, clv_call_has(&call, options) && create(options, &call.error));
}

clv_status clv_options_set(clv_options *options, const char *name, const char *value) {
    clv_call call;
    clv_call_begin(&call);
    return clv_call_end(&call, clv_call_has(&call, options && name && value) &&
                                   clv_options_put(options, name, value, &call.error));
}

void clv_options_listen(clv_options *options, clv_progress_function *progress, clv_warning_function *warning,
                        void *context) {
    if (options) {
        options->progress = progress;
        options->warning = warning;
        options->context = context;
    }
}

void clv_options_delegate(clv_options *options, clv_worker_function *worker, int workers, void *context) {
    if (options) {
        options->worker = worker;
        options->workers = worker && workers > 0 ? workers : 0;
        options->worker_context = context;
    }
}

void clv_options_destroy(clv_options *options) {
    clv_options_free(options);
}
