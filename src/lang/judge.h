/* judge.h: whether a condition holds, by what margin, and which comparison decides it.
 *
 * The margin is the distance to the other verdict, in the units of the values compared: positive
 * while the condition holds with room, negative once it is broken. `and` and `all` take the least
 * of their parts, `or` and `any` the greatest. What is not a number has margin 1 or -1. */
#ifndef OVID_LANG_JUDGE_H
#define OVID_LANG_JUDGE_H

#include "lang/tolerance.h"

struct ovid_judgement {
    bool holds;
    bool strict;  /* a comparison that equal sides cannot satisfy */
    bool negated; /* by an odd number of `not`s */
    uint8_t comparison;
    double margin;
    const struct ovid_node *left_node, *right_node; /* the right is NULL if nothing is compared */
    struct ovid_value left, right;
};

/* False with a fault. */
bool ovid_judge(struct ovid_evaluator *ev, const struct ovid_node *node,
                struct ovid_judgement *judgement);

ovid_evaluation ovid_evaluate_comparison;

/* `all` or `any`, whose one argument is not evaluated yet. */
struct ovid_value ovid_quantify(struct ovid_evaluator *ev, const struct ovid_value *args,
                                const struct ovid_node *call);

#endif
