#include "stats/special.h"

#include <math.h>

/* lgamma() would write to a global. */
static double log_gamma(double x)
{
    int sign;

    return lgamma_r(x, &sign);
}

/* The continued fraction of DLMF 8.17.22, by Lentz's method. Below the mean it settles within some
 * sqrt(max(a, b)) terms. */
static double beta_fraction(double x, double a, double b)
{
    double value = 1, above = 1, below = 0;

    for (long term = 1; term < 100000000; term++) {
        double m = floor((double)term / 2);
        double d = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                            : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        above = 1 + d / above;
        below = 1 + d * below;
        above = above == 0 ? 1e-300 : above;
        below = below == 0 ? 1e300 : 1 / below;
        value *= above * below;
        if (fabs(above * below - 1) < 1e-15)
            break;
    }
    return 1 / value;
}

double ovid_beta_cdf(double x, double a, double b)
{
    if (x <= 0 || x >= 1)
        return x >= 1;
    double front = exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b));
    return x < (a + 1) / (a + b + 2) ? front * beta_fraction(x, a, b) / a
                                     : 1 - front * beta_fraction(1 - x, b, a) / b;
}

double ovid_t_cdf(double t, double freedom)
{
    double tail = ovid_beta_cdf(freedom / (freedom + t * t), freedom / 2, 0.5) / 2;

    return t > 0 ? 1 - tail : tail;
}
