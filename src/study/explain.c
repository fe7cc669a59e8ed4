#include "study/explain.h"

#include "run/support_checks.h"
#include "study/notes.h"

void clv_explain_network(const clv_model *model, clv_text *text) {
    const clv_network *network = &model->network;
    clv_text_printf(text, "%s\n\n", clv_text_string(&network->title));
    for (size_t i = 0; i < network->stage_count; i++) {
        const clv_stage *stage = &network->stages[i];
        clv_text_printf(text, "%4zu  %*s%s", i + 1, 2 * stage->depth, "", stage->description);
        if (stage->line > 0) {
            clv_text_printf(text, "  (line %zu)", stage->line);
        }
        clv_text_printf(text, "\n");
    }
    for (size_t i = 0; i < model->warnings.count; i++) {
        clv_text_printf(text, "%sWarning: %s\n", i == 0 ? "\n" : "", model->warnings.items[i]);
    }
}

void clv_explain_engine(const clv_case *run, clv_text *text) {
    clv_notes notes = {0};
    clv_stage_verdicts verdicts = {0};
    clv_error refusal;
    clv_run_kind kind = clv_case_kind(run);
    clv_text_printf(text, "\n%s\n", clv_run_label(&kind).string);
    if (!clv_check_case(run, &notes, &notes, &verdicts, &refusal)) {
        clv_text_printf(text, "  refuses the scenario: %s\n", refusal.message);
    } else if (verdicts.refuses) {
        clv_text_printf(text, "%s  so it cannot run this experiment\n", verdicts.lines.bytes);
    } else {
        clv_text_printf(text, "%s  honours every%s stage\n", clv_text_string(&verdicts.lines),
                        verdicts.lines.length > 0 ? " other" : "");
        clv_note_ignored_keys(run->model->settings, run->engine, &notes);
        for (size_t i = 0; i < notes.count; i++) {
            clv_text_printf(text, "  %s\n", notes.items[i]);
        }
    }
    clv_notes_free(&notes);
    clv_text_free(&verdicts.lines);
}
