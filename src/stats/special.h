/* special.h: distribution functions. */
#ifndef OVID_STATS_SPECIAL_H
#define OVID_STATS_SPECIAL_H

/* The regularised incomplete beta function, for `a` and `b` above 0. */
double ovid_beta_cdf(double x, double a, double b);

/* Of Student's distribution. */
double ovid_t_cdf(double t, double freedom);

#endif
