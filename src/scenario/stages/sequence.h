/* Lists of stages, and the two things that make a list a stage again: definitions and repeats. */
#pragma once

#include "scenario/stages/arguments.h"

void clv_expand_list(clv_expander *in, const clv_node *list, const clv_variable *scope);

/* Declares each name of `parameters`, and of `derived`, with its default, in front of `outer`. Both may be
 * NULL. The first variable is the scope, and the caller frees it. */
clv_variable *clv_declare_defaults(clv_expander *in, const clv_node *parameters, const clv_node *derived,
                                   const clv_variable *outer);

/* Refuses the user's definitions that are malformed or take an operator's name, also where nothing uses them.
 */
void clv_check_definitions(clv_expander *in, const clv_node *definitions);
void clv_check_parameters(clv_expander *in, const clv_node *parameters);
