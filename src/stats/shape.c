#include "stats/shape.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct ovid_sides_moments ovid_moments_of_sides(const struct ovid_pair *pairs, size_t count)
{
    double *values = ovid_alloc((2 * count + 1) * sizeof *values);

    for (size_t i = 0; i < count; i++) {
        values[i] = pairs[i].left;
        values[count + i] = pairs[i].right;
    }
    struct ovid_sides_moments sides = {ovid_moments_of(values, count),
                                       ovid_moments_of(values + count, count)};
    free(values);
    return sides;
}

/* Above 0 if the left side lies in the stretch more often. */
static double weigh(const struct ovid_pair *pairs, size_t count, const struct ovid_doubt *stretch,
                    const struct ovid_sides_moments *sides)
{
    double scale = sides->right.deviation > 0 ? sides->left.deviation / sides->right.deviation : 1;
    size_t raw[2][2] = {0}, aligned[2][2] = {0};

    for (size_t i = 0; i < count; i++) {
        bool left = ovid_in_stretch(stretch, pairs[i].left);
        raw[left][ovid_in_stretch(stretch, pairs[i].right)]++;
        aligned[left][ovid_in_stretch(stretch, sides->left.mean +
                                                   (pairs[i].right - sides->right.mean) * scale)]++;
    }
    double a = ovid_sign_evidence((double)raw[1][0], (double)raw[0][1]),
           b = ovid_sign_evidence((double)aligned[1][0], (double)aligned[0][1]);
    return a * b <= 0 ? 0 : copysign(fmin(fabs(a), fabs(b)), a);
}

/* Midway between two values, where a slight error in aligning the sides moves no atom across. */
static double cut_at(const double *sorted, size_t count, double level, double deviation)
{
    ptrdiff_t at = (ptrdiff_t)(level * (double)(count - 1)), step = level < 0.5 ? -1 : 1, next = at;

    if (level <= 0)
        return -INFINITY;
    while (next >= 0 && next < (ptrdiff_t)count && sorted[next] == sorted[at])
        next += step;
    return next >= 0 && next < (ptrdiff_t)count ? sorted[at] / 2 + sorted[next] / 2
                                                : sorted[at] + (double)step * deviation / 4;
}

struct ovid_doubt ovid_shape_doubt(const struct ovid_pair *pairs, size_t count)
{
    /* As quantiles: one tail for skew, and the middle for peak and tails. */
    static const double levels[][2] = {{0, 0.01},      {0, 0.05},      {0, 0.15},    {0, 0.3},
                                       {0, 0.5},       {0, 0.7},       {0, 0.85},    {0, 0.95},
                                       {0, 0.99},      {0.375, 0.625}, {0.25, 0.75}, {0.125, 0.875},
                                       {0.025, 0.975}, {0.005, 0.995}};
    struct ovid_sides_moments sides = ovid_moments_of_sides(pairs, count);
    double *sorted = ovid_alloc(count * sizeof *sorted);
    struct ovid_doubt strongest = {.aspect = OVID_OTHER_SHAPE};

    for (size_t i = 0; i < count; i++)
        sorted[i] = pairs[i].left;
    ovid_sort_numbers(sorted, count);
    for (size_t i = 0; i < OVID_COUNT(levels); i++) {
        struct ovid_doubt doubt = {.aspect = OVID_OTHER_SHAPE,
                                   .from =
                                       cut_at(sorted, count, levels[i][0], sides.left.deviation),
                                   .to = cut_at(sorted, count, levels[i][1], sides.left.deviation)};
        double evidence = weigh(pairs, count, &doubt, &sides);
        doubt.score = ovid_score_of(fabs(evidence));
        doubt.inverted = evidence < 0;
        strongest = doubt.score > strongest.score ? doubt : strongest;
    }
    free(sorted);
    return strongest;
}

double ovid_shape_evidence(const struct ovid_pair *pairs, size_t count,
                           const struct ovid_doubt *doubt)
{
    struct ovid_sides_moments sides = ovid_moments_of_sides(pairs, count);

    return fmax((doubt->inverted ? -1 : 1) * weigh(pairs, count, doubt, &sides), 0);
}
