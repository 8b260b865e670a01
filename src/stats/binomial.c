#include "stats/binomial.h"

#include "stats/special.h"

double ovid_share_at_least(double hits, double trials, double risk)
{
    double low = 0, high = 1;

    /* The chance of so many hits or more grows with the share. */
    for (int step = 0; hits > 0 && step < 64; step++) {
        double middle = (low + high) / 2;
        *(ovid_beta_cdf(middle, hits, trials - hits + 1) < risk ? &low : &high) = middle;
    }
    return low;
}

double ovid_share_at_most(double hits, double trials, double risk)
{
    return 1 - ovid_share_at_least(trials - hits, trials, risk);
}
