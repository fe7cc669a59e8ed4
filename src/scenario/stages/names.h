/* What a name stands for: a parameter, a gauge, a fact about the grains, or a key of the scenario. */
#pragma once

#include "scenario/stages/expander.h"

/* The end of a chain of names that stand for each other: a node in its scope, and the key that it names. */
typedef struct clv_source_of_value {
    const clv_node *node;
    const clv_variable *scope;
    clv_key key; /* CLV_KEY_TOTAL where it names none */
} clv_source_of_value;

clv_source_of_value clv_follow(clv_expander *in, const clv_node *node, const clv_variable *scope);

/* NULL, or CLV_KEY_TOTAL, where there is none. */
const clv_variable *clv_find_variable(const clv_variable *scope, const char *name);
clv_key clv_find_key(const char *name);
bool clv_find_fact(const clv_expander *in, const char *name, double *number, clv_powers *powers);

/* A formula has read it, so the model depends on what it stands for. */
void clv_note_use_of_fact(clv_expander *in, const char *name);

/* Works out the facts that take a pass over the grains. */
void clv_gather_facts(clv_expander *in);

bool clv_is_known_name(const clv_expander *in, const clv_variable *scope, const char *name);
const char *clv_suggest_name(const clv_expander *in, const clv_variable *scope, const char *name);

/* Letters, digits and underscores, with no digit first, and short enough to be part of a gauge's name. */
bool clv_is_plain_name(const char *text);
#define CLV_PLAIN_NAME_RULE "a name is up to 32 letters, digits and underscores, and starts with a letter"

clv_powers clv_powers_of(clv_dimension dimension);
