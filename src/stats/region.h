/* region.h: a box that holds all failures among some samples, and leaves out many of the rest. */
#ifndef OVID_STATS_REGION_H
#define OVID_STATS_REGION_H

#include <stdbool.h>
#include <stddef.h>

enum { OVID_MOST_BOUNDS = 3 };

struct ovid_feature {
    const double *values; /* one for each sample; NaN where it has none */
    bool is_derived;      /* so it must do clearly better to be chosen */
};

struct ovid_limit {
    bool is_set, is_strict;
    double value; /* as short a decimal as the samples allow */
};

/* Failures lie below `upper` or above `lower`. With both, that leaves a gap. */
struct ovid_bound {
    size_t feature;
    struct ovid_limit upper, lower;
};

struct ovid_box {
    struct ovid_bound bounds[OVID_MOST_BOUNDS];
    size_t count;
    size_t inside; /* samples, failed or not */
};

/* Has only bounds that chance is unlikely to give, and so often none. */
struct ovid_box ovid_enclose(const struct ovid_feature *features, size_t feature_count,
                             const bool *failed, size_t sample_count);

#endif
