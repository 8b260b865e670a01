/* operators.h: what each arithmetic operator means. */
#ifndef OVID_LANG_OPERATORS_H
#define OVID_LANG_OPERATORS_H

#include "lang/evaluator.h"

double ovid_float_operation(enum ovid_operator op, double a, double b);

/* Operands must be set. */
struct ovid_value ovid_binary(struct ovid_evaluator *ev, enum ovid_operator op, struct ovid_value a,
                              struct ovid_value b);
struct ovid_value ovid_unary(struct ovid_evaluator *ev, enum ovid_operator op, struct ovid_value a);

#endif
