/* claim.h: a comparison of two random quantities, judged from pairs of them.
 *
 * Every test is on differences within pairs, so it holds however the sides of a pair depend on each
 * other. A claim is shown by evidence for each of its aspects. A doubt is only a lead: evidence for
 * it must come from pairs that played no part in finding it. */
#ifndef OVID_STATS_CLAIM_H
#define OVID_STATS_CLAIM_H

#include <stdbool.h>

#include "stats/mean.h"

enum ovid_claim_kind {
    OVID_OF_MEANS,
    OVID_OF_DISTRIBUTIONS,
    OVID_OF_MOST_PAIRS, /* that the difference is more often above 0 than not */
};

struct ovid_pair {
    double left, right; /* less the claim's origin */
    double difference, allowed;
};

struct ovid_claim {
    enum ovid_claim_kind kind;
    bool at_least, at_most; /* of the left side; with neither, the sides differ */
    bool strict;
    bool by_deviation; /* the tolerance is a share of the standard deviation */
    double share;      /* of the right side's mean, as a further tolerance */
    double origin;
    struct ovid_pair *pairs; /* on the heap */
    size_t count, capacity;
};

enum ovid_aspect {
    OVID_NO_DOUBT,
    OVID_TOO_LOW, /* the left side's mean */
    OVID_TOO_HIGH,
    OVID_TOO_NARROW,
    OVID_TOO_WIDE,
    OVID_OTHER_SHAPE,
    OVID_NO_EFFECT,
    OVID_MOSTLY_BROKEN,
};

struct ovid_doubt {
    enum ovid_aspect aspect;
    double score;    /* as a normal score */
    double from, to; /* for a shape: the left side lies here more often than the right */
    bool inverted;   /* or less often */
};

/* What the aspect is about: a difference of means or of shares, or a ratio of variances. */
struct ovid_interval {
    double left, right;
    double value, low, high;
    double allowed;
};

void ovid_claim_add(struct ovid_claim *claim, struct ovid_pair pair);
void ovid_claim_free(struct ovid_claim *claim);

/* Whether the odds for it are at least `odds` to 1. */
bool ovid_claim_is_shown(const struct ovid_claim *claim, double odds);

/* The strongest that is worth a test, if any. */
struct ovid_doubt ovid_claim_doubt(const struct ovid_claim *claim);

/* From the pairs from `first` on. */
double ovid_doubt_evidence(const struct ovid_claim *claim, const struct ovid_doubt *doubt,
                           size_t first);
struct ovid_interval ovid_doubt_interval(const struct ovid_claim *claim,
                                         const struct ovid_doubt *doubt, size_t first);

#endif
