/* Reads a value such as "2 * radius + 5 mm" or "upper < 400", and checks its units. */
#pragma once

#include "scenario/stages/names.h"

/* A number, a formula of the run's gauges, or a word such as `none` or `instant`. */
typedef struct clv_term {
    double number;
    bool varies;
    clv_powers powers;
    clv_name word; /* empty for the other two */
    const clv_node *word_node;
    const clv_variable *word_scope;
} clv_term;

/* `formula` may be NULL; otherwise it gets the code, for the caller to free. A fault is not yet placed unless
 * it lies in another node. */
clv_term clv_read_term(clv_expander *in, const char *text, const clv_variable *scope, clv_formula *formula);

/* Makes a fault of a word. */
void clv_need_number(clv_expander *in, const clv_term *term);

/* A number without a unit suits every kind. */
bool clv_powers_match(clv_powers powers, clv_powers wanted);
bool clv_powers_suit(clv_powers powers, clv_dimension dimension);
