#include "api/command_line.h"

#include <string.h>

#include "base/kept_files.h"
#include "base/memory.h"
#include "report/page/report.h"

/* Quoted for a shell where it has to be. */
static void append_word(clv_text *command, const char *word) {
    bool plain = !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789,./_=-")];
    clv_text_printf(command, plain ? " " : " '");
    for (; *word; word++) {
        clv_text_append(command, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    }
    clv_text_printf(command, "%s", plain ? "" : "'");
}

/* Text that names no input stays as it is. */
static const char *spelling_of(const clv_commission *commission, const char *text) {
    const char *portable =
        clv_relocated(&commission->relocation, clv_anchored_path(&commission->inputs.files, text).string);
    return portable && text[0] ? portable : text;
}

static void append_variation(const clv_commission *commission, const char *variation, clv_text *command) {
    clv_text word = {0};
    const char *next = variation + strcspn(variation, "=");
    clv_text_append(&word, variation, (size_t)(next - variation));
    while (*next) {
        size_t separator = 1 + strspn(next + 1, " \t"), length = strcspn(next + separator, ",");
        char *value = strndup(next + separator, length);
        clv_text_printf(&word, "%.*s%s", (int)separator, next, value ? spelling_of(commission, value) : "");
        word.incomplete |= !value;
        free(value);
        next += separator + length;
    }
    append_word(command, "--vary");
    append_word(command, clv_text_string(&word));
    command->incomplete |= word.incomplete;
    clv_text_free(&word);
}

void clv_write_command(const clv_commission *commission, clv_text *command) {
    static const char *const names[] = {
        [CLV_COMPARE] = "compare", [CLV_SWEEP] = "sweep", [CLV_CALIBRATE] = "calibrate"};
    const char *name = names[commission->kind];
    const clv_options *options = commission->options;
    bool is_lone = strcmp(name, "calibrate") == 0 || clv_options_leave_engine_open(options);
    const struct {
        const char *flag;
        clv_option option;
    } repeated[] = {{is_lone ? "--engine" : "--engines", CLV_OPTION_ENGINES},
                    {"--shape", CLV_OPTION_SHAPE},
                    {"--seeds", CLV_OPTION_SEEDS},
                    {"--threads", CLV_OPTION_THREADS},
                    {"--observed", CLV_OPTION_OBSERVED},
                    {"--observed-unit", CLV_OPTION_OBSERVED_UNIT},
                    {"--cases", CLV_OPTION_CASES},
                    {"--fit", CLV_OPTION_KEY},
                    {"--target", CLV_OPTION_TARGET},
                    {"--range", CLV_OPTION_RANGE},
                    {"--tolerance", CLV_OPTION_TOLERANCE},
                    {"--max-runs", CLV_OPTION_MAX_RUNS}};
    clv_text_printf(command, "colluvia %s " CLV_SCENARIO_FILE,
                    is_lone && strcmp(name, "compare") == 0 ? "run" : name);
    for (size_t i = 0; i < CLV_COUNT_OF(repeated); i++) {
        clv_option option = repeated[i].option;
        const clv_value *value = &options->values[option];
        if (value->given && !(option == CLV_OPTION_ENGINES && clv_options_leave_engine_open(options))) {
            bool is_path = option == CLV_OPTION_OBSERVED || option == CLV_OPTION_CASES;
            append_word(command, repeated[i].flag);
            append_word(command, is_path ? spelling_of(commission, value->text) : value->text);
        }
    }
    for (size_t i = 0; i < options->variations.count; i++) {
        append_variation(commission, options->variations.items[i], command);
    }
    if (clv_options_flag(options, CLV_OPTION_CONVERGE)) {
        append_word(command, "--converge");
    }
}
