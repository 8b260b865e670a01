/* tolerance.h: how near two values are, under the evaluator's tolerance. */
#ifndef OVID_LANG_TOLERANCE_H
#define OVID_LANG_TOLERANCE_H

#include "lang/evaluator.h"

/* How far floats may differ without a `within`. */
#define OVID_DEFAULT_RELATIVE 1e-9

struct ovid_closeness {
    bool holds;
    double margin; /* negative exactly when it does not hold */
};

/* Sets the evaluator's tolerance from a statement's `within`, which may be NULL. */
bool ovid_set_tolerance(struct ovid_evaluator *ev, const struct ovid_node *within);

/* A tolerant comparison. For containers of one shape, `worst` is the part with the least margin. */
struct ovid_closeness ovid_near(struct ovid_evaluator *ev, enum ovid_comparison comparison,
                                struct ovid_value a, struct ovid_value b, uint32_t *worst);

/* The same with no tolerance at all, which gives `==` a margin. */
struct ovid_closeness ovid_near_exactly(struct ovid_evaluator *ev, struct ovid_value a,
                                        struct ovid_value b, uint32_t *worst);

/* Of two numbers: right for ints that doubles cannot tell apart, and 0 for equal infinities. */
double ovid_difference(struct ovid_value a, struct ovid_value b);

/* Where two values are furthest from satisfying a comparison. */
struct ovid_gap {
    struct ovid_value left, right; /* the parts that differ */
    struct ovid_value path;        /* the keys that lead to them */
    double size;                   /* NaN unless both are numbers */
    double allowed;
};

struct ovid_judgement;
struct ovid_gap ovid_gap_of(struct ovid_evaluator *ev, const struct ovid_judgement *judgement);

#endif
