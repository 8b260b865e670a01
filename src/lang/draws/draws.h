/* draws.h: what the rest of the language needs of the built-ins that draw. */
#ifndef OVID_LANG_DRAWS_DRAWS_H
#define OVID_LANG_DRAWS_DRAWS_H

#include "lang/builtins/builtin.h"

/* Draws a length within the two `bounds`, and opens the list. -1 with a fault. */
int64_t ovid_choose_list_length(struct ovid_evaluator *ev, const struct ovid_value *bounds,
                                const struct ovid_node *call);

ovid_evaluation ovid_evaluate_fresh;
ovid_builtin_function ovid_draw_list, ovid_draw_one_of, ovid_draw_from_regex;

#endif
