#include "stats/mean.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "stats/special.h"

#define LARGEST_SQUARE 1e30 /* stands for an infinite t statistic */
#define INTERVAL_ODDS 10

static double largest_size(const double *series, size_t count)
{
    double largest = 0;

    for (size_t i = 0; i < count; i++)
        largest = fabs(series[i]) > largest ? fabs(series[i]) : largest;
    return largest;
}

struct ovid_moments ovid_moments_of(const double *series, size_t count)
{
    /* Scaled, so that no square overflows; and shifted, so that a constant has no deviation. */
    double largest = largest_size(series, count), n = (double)count, sum = 0, squares = 0;

    if (largest == 0)
        return (struct ovid_moments){n, 0, 0};
    double scale = ldexp(1, -OVID_MAX(ilogb(largest), -1000)), first = series[0] * scale;
    for (size_t i = 0; i < count; i++)
        sum += series[i] * scale - first;
    sum /= n;
    for (size_t i = 0; i < count; i++) {
        double away = series[i] * scale - first - sum;
        squares += away * away;
    }
    return (struct ovid_moments){n, (first + sum) / scale, sqrt(squares / fmax(n - 1, 1)) / scale};
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void ovid_sort_numbers(double *series, size_t count)
{
    qsort(series, count, sizeof *series, ascending);
}

static double t_squared(struct ovid_moments moments)
{
    double effect = moments.mean == 0 ? 0 : moments.mean / moments.deviation;

    return fmin(moments.count * effect * effect, LARGEST_SQUARE);
}

double ovid_t_evidence(struct ovid_moments moments)
{
    double n = moments.count, square = t_squared(moments), shrunk = square / (1 + n);
    double either_way = n / 2 * (log1p(square / (n - 1)) - log1p(shrunk / (n - 1))) - log1p(n) / 2;
    double posterior = copysign(n * sqrt(shrunk / (n - 1 + shrunk)), moments.mean);

    return n < 2 ? 0 : either_way + log(2 * ovid_t_cdf(posterior, n));
}

double ovid_t_radius(struct ovid_moments moments)
{
    double n = moments.count, growth = pow(INTERVAL_ODDS * sqrt(1 + n), 2 / n);

    if (n < 2 || growth >= 1 + n)
        return INFINITY;
    return moments.deviation * sqrt((n - 1) * (growth - 1) / (1 - growth / (1 + n)) / n);
}

double ovid_t_score(struct ovid_moments moments)
{
    /* Wallace, "Bounds on normal approximations to Student's and the chi-square distributions". */
    double freedom = fmax(moments.count - 1, 1);

    return copysign(sqrt((freedom - 0.5) * log1p(t_squared(moments) / freedom)), moments.mean);
}

double ovid_cautious_evidence(const double *series, size_t count)
{
    double scale = 2 * largest_size(series, count), low = 0, high = 1, stake = 0, evidence = 0;

    /* The ratio is the wealth of the best steady bet on the series, and is concave in the stake. */
    for (int step = 0; scale > 0 && step < 40; step++) {
        double slope = 0, bend = 0;
        for (size_t i = 0; i < count; i++) {
            double gain = series[i] / (scale + stake * series[i]);
            slope += gain;
            bend += gain * gain;
        }
        *(slope > 0 ? &low : &high) = stake;
        if (slope * slope < 1e-6 * bend || high - low < 1e-6)
            break;
        stake += slope / bend;
        stake = stake > low && stake < high ? stake : (low + high) / 2;
    }
    for (size_t i = 0; stake > 0 && i < count; i++)
        evidence += log1p(stake * series[i] / scale);
    return fmin(evidence, (double)count * OVID_EVIDENCE_OF_A_TIE);
}

double ovid_sign_evidence(double wins, double losses)
{
    double half = (wins + losses) / 2;

    return copysign((wins > 0 ? wins * log(wins / half) : 0) +
                        (losses > 0 ? losses * log(losses / half) : 0),
                    wins - losses);
}

double ovid_score_of(double evidence)
{
    return copysign(sqrt(2 * fabs(evidence)), evidence);
}
