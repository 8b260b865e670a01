/* shape.h: whether the sides of pairs differ by more than a shift and a scale.
 *
 * A sign test on how often each side falls in a stretch of values is exact for equal distributions.
 * It must succeed twice: on the values as they are, and with the right side given the left's mean
 * and variance. */
#ifndef OVID_STATS_SHAPE_H
#define OVID_STATS_SHAPE_H

#include "stats/claim.h"

struct ovid_sides_moments {
    struct ovid_moments left, right;
};

struct ovid_sides_moments ovid_moments_of_sides(const struct ovid_pair *pairs, size_t count);

/* The stretch in which the shapes differ most. */
struct ovid_doubt ovid_shape_doubt(const struct ovid_pair *pairs, size_t count);

double ovid_shape_evidence(const struct ovid_pair *pairs, size_t count,
                           const struct ovid_doubt *doubt);

static inline bool ovid_in_stretch(const struct ovid_doubt *doubt, double value)
{
    return value > doubt->from && value <= doubt->to;
}

#endif
