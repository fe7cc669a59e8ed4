#include "scenario/stages/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* Keeps sums and squares of lengths finite, also in single precision. */
static const double MAGNITUDE_MAX = 1e9;

const clv_node *clv_argument(const clv_use *use, const char *key) {
    if (use->node->kind == CLV_MAPPING) {
        return clv_node_find(use->node, key);
    }
    bool is_there = use->node->kind == CLV_LIST || clv_node_text(use->node)[0];
    return is_there && use->first_key && strcmp(use->first_key, key) == 0 ? use->node : NULL;
}

static clv_source_of_value source_of(clv_use *use, const char *key) {
    return clv_follow(use->in, clv_argument(use, key), use->scope);
}

bool clv_is_given(clv_use *use, const char *key) {
    clv_expander *in = use->in;
    clv_source_of_value source = source_of(use, key);
    const char *text = clv_node_text(source.node);
    if (!source.node || in->failed) {
        return false;
    }
    if (source.key != CLV_KEY_TOTAL) {
        return clv_setting(in->model->settings, source.key)->known;
    }
    if (!clv_starts_with(text, "if(")) {
        return strcmp(text, "none") != 0;
    }
    clv_term term = clv_read_term(in, text, source.scope, NULL);
    return clv_use_check(use, key, !in->failed) && strcmp(term.word.string, "none") != 0;
}

static bool need(clv_use *use, const char *key) {
    if (!clv_is_given(use, key)) {
        clv_use_fault(use, NULL, "'%s' is needed", key);
    }
    return !use->in->failed;
}

void clv_one_or_other(clv_use *use, const char *key, const char *other) {
    if (clv_is_given(use, key) && clv_is_given(use, other)) {
        clv_use_fault(use, key, "give this or '%s', not both", other);
    }
}

void clv_goes_with(clv_use *use, const char *key, const char *other) {
    if (clv_is_given(use, key) && !clv_is_given(use, other)) {
        clv_use_fault(use, key, "this goes with '%s'", other);
    }
}

static void describe(clv_use *use, const char *key) {
    clv_text_printf(&use->description, "%s%s ", use->description.length > 0 ? ", " : ": ", key);
}

static void describe_unit(clv_use *use, clv_dimension dimension) {
    clv_text_printf(&use->description, "%s%s", dimension == CLV_PLAIN ? "" : " ", clv_base_unit(dimension));
}

static clv_term term_in(clv_use *use, const char *key, clv_source_of_value part, clv_formula *formula) {
    clv_expander *in = use->in;
    if (part.node && part.node->kind != CLV_SCALAR) {
        clv_use_fault(use, key, "a single value is needed");
    }
    if (in->failed) {
        return (clv_term){0};
    }
    clv_term term = clv_read_term(in, clv_node_text(part.node), part.scope, formula);
    clv_need_number(in, &term);
    clv_use_check(use, key, !in->failed);
    return term;
}

static clv_source_of_value as_written(const clv_use *use, const char *key) {
    return (clv_source_of_value){clv_argument(use, key), use->scope, CLV_KEY_TOTAL};
}

/* Descriptions round numbers and cut drawings short, so they cannot tell two preparations apart. */
static void hash_if_early(clv_use *use, const void *bytes, size_t size) {
    if (!use->in->started) {
        use->in->network->early_numbers = clv_hash_bytes(use->in->network->early_numbers, bytes, size);
    }
}

double clv_number_in(clv_use *use, const char *key, clv_source_of_value part, clv_dimension dimension) {
    clv_term term = term_in(use, key, part, NULL);
    const char *text = clv_node_text(part.node);
    if (term.varies) {
        clv_use_fault(use, key, "'%s' changes during the run, and this must be known before it", text);
    } else if (!clv_powers_suit(term.powers, dimension)) {
        clv_use_fault(use, key, "'%s' is not %s", text, clv_dimension_name(dimension));
    } else if (fabs(term.number) > MAGNITUDE_MAX) {
        clv_use_fault(use, key, "%g is too large", term.number);
    }
    hash_if_early(use, &term.number, sizeof term.number);
    return use->in->failed ? 1 : term.number;
}

double clv_number_of(clv_use *use, const char *key, clv_dimension dimension, clv_sign_rule rule) {
    double number = need(use, key) ? clv_number_in(use, key, as_written(use, key), dimension) : 1;
    if ((rule == CLV_POSITIVE && number < 1 / MAGNITUDE_MAX) || (rule == CLV_NOT_NEGATIVE && number < 0)) {
        clv_use_fault(use, key, "it is %g, and must be %s", number,
                      rule == CLV_POSITIVE ? "above 0" : "0 or more");
    }
    describe(use, key);
    clv_text_printf(&use->description, "%g", number);
    describe_unit(use, dimension);
    return use->in->failed ? 1 : number;
}

double clv_number_or(clv_use *use, const char *key, clv_dimension dimension, clv_sign_rule rule,
                     double fallback) {
    return clv_is_given(use, key) ? clv_number_of(use, key, dimension, rule) : fallback;
}

size_t clv_count_of(clv_use *use, const char *key, size_t least, size_t most) {
    double number = clv_number_of(use, key, CLV_PLAIN, CLV_ANY_SIGN);
    const char *text = clv_node_text(source_of(use, key).node);
    const char *point = text + strspn(text, "0123456789");
    if (point[0] == '.' && strlen(point) == 4 && strspn(point + 1, "0123456789") == 3) {
        clv_use_fault(use, key, "'%s' is not a whole number in plain digits", text);
    } else if (number != floor(number) || number < (double)least || number > (double)most) {
        clv_use_fault(use, key, "it is %.9g, and must be a whole number from %zu to %zu", number, least,
                      most);
    }
    return use->in->failed ? least : (size_t)number;
}

bool clv_flag_of(clv_use *use, const char *key) {
    bool flag = clv_is_given(use, key) && clv_number_in(use, key, as_written(use, key), CLV_PLAIN) != 0;
    if (flag) {
        describe(use, key);
        clv_text_printf(&use->description, "true");
    }
    return flag;
}

size_t clv_item_count(clv_use *use, const char *key) {
    const clv_node *node = source_of(use, key).node;
    return !need(use, key) ? 0 : node->kind == CLV_LIST ? node->count : 1;
}

clv_source_of_value clv_item_of(clv_use *use, const char *key, size_t index) {
    clv_source_of_value list = source_of(use, key);
    return list.node->kind == CLV_LIST ? clv_follow(use->in, &list.node->children[index], list.scope) : list;
}

clv_vec3 clv_vector_of(clv_use *use, const char *key, clv_dimension dimension) {
    if (clv_item_count(use, key) != 3) {
        clv_use_fault(use, key, "three values are needed, as in [x, y, z]; quote a formula that has commas");
    }
    double parts[3] = {0, 0, 1};
    for (size_t i = 0; i < 3 && !use->in->failed; i++) {
        parts[i] = clv_number_in(use, key, clv_item_of(use, key, i), dimension);
    }
    describe(use, key);
    clv_text_printf(&use->description, "[%g, %g, %g]", parts[0], parts[1], parts[2]);
    describe_unit(use, dimension);
    return (clv_vec3){parts[0], parts[1], parts[2]};
}

clv_vec3 clv_vector_or_zero(clv_use *use, const char *key, clv_dimension dimension) {
    return clv_is_given(use, key) ? clv_vector_of(use, key, dimension) : (clv_vec3){0};
}

clv_vec3 clv_place_in(clv_use *use, const char *key, clv_source_of_value place) {
    if (!place.node || place.node->kind != CLV_LIST || place.node->count != 2) {
        clv_use_fault(use, key, "a place on the ground is two values, as in [x, y]");
    }
    double parts[2] = {0, 0};
    for (size_t i = 0; i < 2 && place.node && !use->in->failed; i++) {
        parts[i] =
            clv_number_in(use, key, clv_follow(use->in, &place.node->children[i], place.scope), CLV_LENGTH);
    }
    clv_text_printf(&use->description, " [%.10g, %.10g]", parts[0], parts[1]);
    return (clv_vec3){parts[0], parts[1], 0};
}

clv_vec3 clv_place_of(clv_use *use, const char *key) {
    clv_text_printf(&use->description, "%s%s", use->description.length > 0 ? ", " : ": ", key);
    (void)need(use, key);
    return clv_place_in(use, key, source_of(use, key));
}

clv_vec3 clv_throw_of(clv_use *use, bool fixed) {
    clv_vec3 velocity = clv_vector_or_zero(use, "velocity", CLV_SPEED);
    if (fixed && clv_length(velocity) > 0) {
        clv_use_fault(use, "velocity", "fixed grains cannot be thrown");
    }
    return velocity;
}

clv_vec3 clv_direction_or(clv_use *use, const char *key, clv_vec3 fallback) {
    static const char *const words[] = {"x", "y", "z", "-x", "-y", "-z", NULL};
    static const clv_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    if (!clv_is_given(use, key)) {
        return fallback;
    }
    if (source_of(use, key).node->kind == CLV_SCALAR) {
        return axes[clv_choice_or(use, key, words, 0)];
    }
    clv_vec3 direction = clv_vector_of(use, key, CLV_PLAIN);
    if (!(clv_length(direction) > 1 / MAGNITUDE_MAX)) {
        clv_use_fault(use, key, "a direction cannot be [0, 0, 0]");
    }
    return use->in->failed ? fallback : clv_normalise(direction);
}

const char *clv_text_in(clv_use *use, const char *key, clv_source_of_value part) {
    const char *text = part.key == CLV_KEY_TOTAL ? clv_node_text(part.node)
                                                 : clv_setting(use->in->model->settings, part.key)->text;
    if (!text || !text[0]) {
        clv_use_fault(use, key, "a word is needed");
    }
    text = use->in->failed || !text ? "" : text;
    hash_if_early(use, text, strlen(text));
    return text;
}

const char *clv_text_of(clv_use *use, const char *key) {
    const char *text = need(use, key) ? clv_text_in(use, key, source_of(use, key)) : "";
    describe(use, key);
    clv_text_printf(&use->description, "%.*s", (int)strcspn(text, "\n"), text);
    return text;
}

const char *clv_name_of(clv_use *use, const char *key) {
    const char *name = clv_text_of(use, key);
    if (!clv_is_plain_name(name)) {
        clv_use_fault(use, key, "'%s' will not do: " CLV_PLAIN_NAME_RULE, name);
    }
    return name;
}

clv_path clv_path_of(clv_use *use, const char *key) {
    const char *text = clv_text_of(use, key);
    clv_source_of_value source = source_of(use, key);
    clv_path path = {""};
    if (!use->in->failed) {
        size_t line = source.key == CLV_KEY_TOTAL ? source.node->line : 0;
        clv_path folder = clv_settings_folder(use->in->model->settings, line);
        clv_use_check(use, key, clv_join_path(folder.string, text, &path, use->in->error));
    }
    /* From there the results spell it from their own folder: see io/relocation.h. */
    char *absolute =
        use->in->failed || source.key != CLV_KEY_TOTAL ? NULL : strdup(clv_absolute_path(path.string).string);
    if (absolute) {
        clv_node *node = (clv_node *)source.node;
        free(node->text);
        node->text = absolute;
    }
    return path;
}

int clv_choice_in(clv_use *use, const char *key, const char *text, const char *const *words) {
    const clv_parameter choice = {.name = key, .type = CLV_CHOICE, .words = words};
    clv_value value = {0};
    if (!use->in->failed) {
        clv_use_check(use, key, clv_value_read(&choice, text, "", &value, use->in->error));
    }
    int word = value.word;
    clv_value_free(&value);
    return word;
}

int clv_choice_or(clv_use *use, const char *key, const char *const *words, int fallback) {
    return clv_is_given(use, key) ? clv_choice_in(use, key, clv_text_of(use, key), words) : fallback;
}

clv_term clv_formula_of(clv_use *use, const char *key, clv_formula *formula) {
    describe(use, key);
    clv_text_printf(&use->description, "%s", clv_node_text(clv_argument(use, key)));
    return term_in(use, key, as_written(use, key), formula);
}

static void append_figure(clv_use *use, const char *key, char *formula, clv_text *sentence) {
    char *unit = strstr(formula, " in ");
    clv_dimension dimension = CLV_PLAIN;
    double scale = 1;
    if (unit) {
        *unit = '\0';
        unit += strlen(" in ");
        (void)clv_unit_at(unit, &dimension);
        clv_use_check(use, key, clv_convert(1, unit, dimension, &scale, use->in->error));
    }
    const clv_node node = {.text = formula, .built_in = true};
    double number =
        clv_number_in(use, key, (clv_source_of_value){&node, use->scope, CLV_KEY_TOTAL}, dimension);
    clv_text_printf(sentence, fabs(number / scale) >= 999.5 ? "%.0f%s%s" : "%.3g%s%s", number / scale,
                    unit ? " " : "", unit ? unit : "");
}

void clv_sentence_of(clv_use *use, const char *key, clv_text *sentence) {
    const char *text = need(use, key) ? clv_text_in(use, key, source_of(use, key)) : "";
    while (text[0] && !use->in->failed) {
        size_t plain = strcspn(text, "{");
        clv_text_append(sentence, text, plain);
        text += plain;
        const char *end = strchr(text, '}');
        if (!end) {
            clv_text_append(sentence, text, strlen(text));
            return;
        }
        char formula[256];
        snprintf(formula, sizeof formula, "%.*s", (int)(end - text - 1), text + 1);
        append_figure(use, key, formula, sentence);
        text = end + 1;
    }
}
