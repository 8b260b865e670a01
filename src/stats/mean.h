/* mean.h: evidence about the mean of a series, which may be looked at as often as one likes.
 *
 * Evidence is in nats: e^-evidence bounds the chance of seeing so much if there is nothing to see.
 */
#ifndef OVID_STATS_MEAN_H
#define OVID_STATS_MEAN_H

#include <stddef.h>

/* What a run of equal outcomes says against one that comes once in 20 times: -log(0.95). */
#define OVID_EVIDENCE_OF_A_TIE 0.05129329438755058

struct ovid_moments {
    double count, mean, deviation;
};

struct ovid_moments ovid_moments_of(const double *series, size_t count);

/* None may be NaN. */
void ovid_sort_numbers(double *series, size_t count);

/* That the mean is above 0: the one-sided t-test's Bayes factor under a standard normal prior on
 * the effect size, which is a test martingale for normal data (Lai, "On confidence sequences",
 * 1976). */
double ovid_t_evidence(struct ovid_moments moments);

/* Half the width of the 90% interval that the two-sided form of that test gives. What passes at 5%
 * on one side lies outside it. */
double ovid_t_radius(struct ovid_moments moments);

/* The normal score with the tail that the t statistic has: above 0 if the mean is. */
double ovid_t_score(struct ovid_moments moments);

/* That the mean is above 0, whatever the shape: Owen's empirical likelihood ratio, made cautious in
 * two ways. An outcome twice as far out as any seen may exist, and no observation counts for more
 * than a tie does. */
double ovid_cautious_evidence(const double *series, size_t count);

/* That `wins` are likelier than `losses`; below 0 if there are fewer of them. */
double ovid_sign_evidence(double wins, double losses);

/* The normal score that so much evidence amounts to, with its sign. */
double ovid_score_of(double evidence);

#endif
