#include "stats/region.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

enum { FEWEST_FAILURES = 5, NEAREST = 11 };
#define GAPS_OF_ROOM 6 /* beyond the last failure, in mean gaps between those near it */
#define CHANCE 1e-3
#define LEAST_SHARE 0.05
#define DERIVED_HANDICAP 0.9

struct samples {
    const bool *failed;
    bool *outside;
    size_t count, failures;
};

/* The lowest of the decimals of fewest digits from `low` to `high`. */
static double shortest_between(double low, double high)
{
    if (low <= 0 && high >= 0)
        return 0;
    for (int digits = 0; digits < 15; digits++) {
        double unit = pow(10, floor(log10(fmax(fabs(low), fabs(high)))) - digits);
        char text[32];
        snprintf(text, sizeof text, "%.*e", digits + 1, ceil(low / unit * (1 - copysign(1e-15, low))) * unit);
        double rounded = strtod(text, NULL);
        if (rounded >= low && rounded <= high)
            return rounded;
    }
    return high;
}

/* False if a failure has no value. */
static bool fit(const struct samples *samples, const double *values, struct ovid_bound *bound)
{
    double sign = bound->is_lower ? 1 : -1, least[NEAREST];
    size_t known = 0;

    for (size_t i = 0; i < samples->count; i++) {
        if (!samples->failed[i])
            continue;
        if (isnan(values[i]))
            return false;
        double value = sign * values[i];
        for (size_t j = 0; j < known; j++) {
            double larger = fmax(value, least[j]);
            least[j] = fmin(value, least[j]);
            value = larger;
        }
        if (known < NEAREST)
            least[known++] = value;
    }
    if (known < 2 || !isfinite(least[known - 1] - least[0]))
        return false;
    double room = GAPS_OF_ROOM * (least[known - 1] - least[0]) / (double)(known - 1);
    double limit = shortest_between(least[0] - fmax(room, 1e-9 * fabs(least[0])), least[0]);
    bound->limit = sign * limit + 0.0;
    bound->is_strict = limit < least[0];
    return isfinite(limit);
}

static bool is_outside(const struct ovid_bound *bound, double value)
{
    return (bound->is_lower ? value < bound->limit : value > bound->limit) ||
           (bound->is_strict && value == bound->limit);
}

static size_t count_excluded(const struct samples *samples, const double *values, const struct ovid_bound *bound)
{
    size_t excluded = 0;

    for (size_t i = 0; i < samples->count; i++)
        excluded += !samples->outside[i] && is_outside(bound, values[i]);
    return excluded;
}

static bool add_bound(struct samples *samples, const struct ovid_feature *features, size_t feature_count,
                      struct ovid_box *box)
{
    struct ovid_bound best = {0};
    size_t most = 0;
    double best_worth = 0;

    for (size_t i = 0; i < 2 * feature_count; i++) {
        const struct ovid_feature *feature = &features[i / 2];
        struct ovid_bound bound = {.feature = i / 2, .is_lower = i % 2 == 0};
        size_t excluded = fit(samples, feature->values, &bound) ? count_excluded(samples, feature->values, &bound) : 0;
        double worth = (double)excluded * (feature->is_derived ? DERIVED_HANDICAP : 1);
        if (worth > best_worth) {
            best = bound;
            best_worth = worth;
            most = excluded;
        }
    }
    /* The chance that so many failures all miss a part of that size, for some feature. */
    double chance = 2 * (double)feature_count * pow(1 - (double)most / (double)box->inside, (double)samples->failures - 1);
    if (chance > CHANCE || (double)most < LEAST_SHARE * (double)(samples->count - samples->failures) || !most)
        return false;
    for (size_t i = 0; i < samples->count; i++)
        samples->outside[i] |= is_outside(&best, features[best.feature].values[i]);
    box->bounds[box->count++] = best;
    box->inside -= most;
    return true;
}

struct ovid_box ovid_enclose(const struct ovid_feature *features, size_t feature_count,
                             const bool *failed, size_t sample_count)
{
    struct samples samples = {failed, ovid_alloc(sample_count + 1), sample_count, 0};
    struct ovid_box box = {.inside = sample_count};

    for (size_t i = 0; i < sample_count; i++)
        samples.failures += failed[i];
    while (samples.failures >= FEWEST_FAILURES && box.count < OVID_MOST_BOUNDS &&
           add_bound(&samples, features, feature_count, &box))
        continue;
    free(samples.outside);
    return box;
}
