/* A calibration's result, for people and for programs. */
#include "study/calibrate/calibration.h"

static void state_value(const clv_calibration *calibration, clv_text *text) {
    const clv_search_result *found = &calibration->result;
    const clv_goal *goal = &calibration->goal;
    clv_text_printf(text, "%s = %g (95%% interval %.4g to %.4g) gives a mean %s of %g.", calibration->key,
                    found->value, found->interval[0], found->interval[1], calibration->field, goal->target);
    if (goal->deterministic) {
        clv_text_printf(text, " A run at that value gave %.4g.", found->confirmation.mean);
        return;
    }
    clv_text_printf(text, " At that value %zu fresh seeds gave %.4g ± %.2g, which %s.",
                    found->confirmation.count, found->confirmation.mean, found->confirmation.ci95,
                    found->confirmation.agrees ? "agrees" : "does NOT agree");
    if (goal->target_ci95 == 0) {
        clv_text_printf(text,
                        " The interval takes the target as exact. If it is one heap, which scatters as a run "
                        "does (by %.2g), the interval is %s%.3g to %s%.3g.",
                        found->scatter, isnan(found->single_heap[0]) ? "below " : "",
                        isnan(found->single_heap[0]) ? found->measured[0] : found->single_heap[0],
                        isnan(found->single_heap[1]) ? "above " : "",
                        isnan(found->single_heap[1]) ? found->measured[1] : found->single_heap[1]);
    }
}

static void state_range_seen(const clv_calibration *calibration, clv_text *text) {
    const clv_search_result *found = &calibration->result;
    clv_text_printf(text,
                    " With %s from %g to %g, the mean %s went from %.4g to %.4g, and came nearest at %g.",
                    calibration->key, found->measured[0], found->measured[1], calibration->field,
                    found->range_seen[0], found->range_seen[1], found->nearest);
    if (found->measured[0] > calibration->goal.low || found->measured[1] < calibration->goal.high) {
        clv_text_printf(text, " Elsewhere between %g and %g, no run gave that figure.", calibration->goal.low,
                        calibration->goal.high);
    }
}

static void state_open_end(const clv_calibration *calibration, clv_text *text) {
    const double *interval = calibration->result.interval;
    clv_text_printf(text, "The value is not determined: ");
    if (isnan(interval[0]) && isnan(interval[1])) {
        clv_text_printf(text, "the scatter hides where in the range the target is met.");
    } else {
        clv_text_printf(text, "the target may be met anywhere from %.3g %s, to the end of the range.",
                        isnan(interval[0]) ? interval[1] : interval[0], isnan(interval[0]) ? "down" : "up");
    }
}

void clv_describe_calibration(const clv_calibration *calibration, clv_text *text) {
    const clv_search_result *found = &calibration->result;
    switch (found->kind) {
    case CLV_NOT_CONFIRMED:
        clv_text_printf(text, "The fit was not confirmed, so do not use it. It said: ");
        state_value(calibration, text);
        return;
    case CLV_FOUND:
    case CLV_FOUND_WIDE:
        state_value(calibration, text);
        if (found->kind == CLV_FOUND_WIDE) {
            clv_text_printf(text, " The interval is wider than the ±%g asked for%s.", found->tolerance,
                            found->budget_spent ? "; raise --max-runs, or use more grains" : "");
        }
        return;
    case CLV_NO_FIGURES:
        clv_text_printf(text, "Too few runs gave %s to fit anything.", calibration->field);
        return;
    case CLV_OUT_OF_REACH:
        clv_text_printf(text, "The target %s = %g is out of reach.", calibration->field,
                        calibration->goal.target);
        break;
    case CLV_FLAT:
        clv_text_printf(text, "The value is not determined: %s does not change beyond its scatter.",
                        calibration->field);
        break;
    case CLV_OPEN_ENDED:
        state_open_end(calibration, text);
        break;
    case CLV_SEVERAL_CROSSINGS:
        clv_text_printf(text, "The target is met at several values; choose between them with --range.");
        break;
    }
    state_range_seen(calibration, text);
}

static json_t *pair_json(const double pair[2]) {
    return json_pack("[oo]", clv_json_number(pair[0]), clv_json_number(pair[1]));
}

static json_t *confirmation_json(const clv_search_result *found) {
    return found->confirmation.count == 0
               ? json_null()
               : json_pack("{s:o, s:o, s:I, s:b}", "mean", clv_json_number(found->confirmation.mean), "ci95",
                           clv_json_number(found->confirmation.ci95), "n",
                           (json_int_t)found->confirmation.count, "agrees", found->confirmation.agrees);
}

json_t *clv_calibration_json(const clv_calibration *calibration, const char *scenario) {
    const clv_search_result *found = &calibration->result;
    clv_text statement = {0};
    clv_describe_calibration(calibration, &statement);
    json_t *json = json_pack(
        "{s:o, s:o, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:s?}", "key",
        clv_json_string(calibration->key), "field", clv_json_string(calibration->field), "target",
        clv_json_number(calibration->goal.target), "target_ci95",
        clv_json_number(calibration->goal.target_ci95), "verdict", clv_search_verdict_word(found->kind),
        "statement", clv_json_string(statement.bytes), "value", clv_json_number(found->value), "interval",
        pair_json(found->interval), "single_heap_interval", pair_json(found->single_heap), "range_seen",
        pair_json(found->range_seen), "confirmation", confirmation_json(found), "scenario", scenario);
    clv_text_free(&statement);
    return json;
}
