/* binomial.h: exact bounds on a share, after Clopper and Pearson (Biometrika 26, 1934).
 *
 * Each is one-sided: the true share lies beyond it with a probability of at most `risk`. */
#ifndef OVID_STATS_BINOMIAL_H
#define OVID_STATS_BINOMIAL_H

double ovid_share_at_least(double hits, double trials, double risk);
double ovid_share_at_most(double hits, double trials, double risk);

#endif
