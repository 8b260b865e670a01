#include "stats/region.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "stats/mean.h"

enum { FEWEST_FAILURES = 5, NEAREST = 11, GAP = 2 };
#define GAPS_OF_ROOM 6   /* beyond the last failure, in mean gaps between those near it */
#define LONELY_ROOM 0.05 /* beyond a single failure, as a share of its size */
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
        snprintf(text, sizeof text, "%.*e", digits + 1,
                 ceil(low / unit * (1 - copysign(1e-15, low))) * unit);
        double rounded = strtod(text, NULL);
        if (rounded >= low && rounded <= high)
            return rounded;
    }
    return high;
}

/* The limit before `nearest`, which are the failures beside it; `step` leads away from it. */
static struct ovid_limit limit_before(const double *nearest, ptrdiff_t step, size_t count)
{
    size_t gaps = OVID_MIN(count, NEAREST) - 1;
    double sign = (double)step, first = sign * nearest[0],
           span = sign * nearest[step * (ptrdiff_t)gaps] - first;
    double room = gaps ? GAPS_OF_ROOM * span / (double)gaps : LONELY_ROOM * fabs(first);
    double limit = shortest_between(first - fmax(room, 1e-9 * fabs(first)), first);

    return (struct ovid_limit){isfinite(room) && isfinite(limit), limit < first,
                               sign * limit + 0.0};
}

/* How many failures lie below the stretch between two of them that holds the most other samples. */
static size_t widest_gap(const struct samples *samples, const double *values, const double *sorted)
{
    size_t *between = ovid_alloc((samples->failures + 1) * sizeof *between), widest = 1;

    for (size_t i = 0; i < samples->count; i++) {
        size_t low = 0, high = samples->failures;
        while (low < high) {
            size_t middle = (low + high) / 2;
            low = sorted[middle] < values[i] ? middle + 1 : low;
            high = sorted[middle] < values[i] ? high : middle;
        }
        between[low] += !samples->outside[i] && low < samples->failures && values[i] < sorted[low];
    }
    for (size_t i = 1; i < samples->failures; i++)
        widest = between[i] > between[widest] ? i : widest;
    free(between);
    return widest;
}

/* A lower bound, an upper one and a gap. False if a failure has no value. */
static bool fit(const struct samples *samples, const double *values, struct ovid_bound *bounds)
{
    double *sorted = ovid_alloc(samples->failures * sizeof *sorted);
    size_t count = 0;

    for (size_t i = 0; i < samples->count; i++)
        if (samples->failed[i] && !isnan(values[i]))
            sorted[count++] = values[i];
    if (count == samples->failures) {
        ovid_sort_numbers(sorted, count);
        size_t below = widest_gap(samples, values, sorted);
        bounds[0].lower = limit_before(sorted, 1, count);
        bounds[1].upper = limit_before(sorted + count - 1, -1, count);
        bounds[GAP].upper = limit_before(sorted + below - 1, -1, below);
        bounds[GAP].lower = limit_before(sorted + below, 1, count - below);
    }
    free(sorted);
    return count == samples->failures;
}

static bool is_outside(const struct ovid_bound *bound, double value)
{
    struct ovid_limit lower = bound->lower, upper = bound->upper;

    return (!lower.is_set || value < lower.value || (lower.is_strict && value == lower.value)) &&
           (!upper.is_set || value > upper.value || (upper.is_strict && value == upper.value));
}

static size_t count_excluded(const struct samples *samples, const double *values,
                             const struct ovid_bound *bound)
{
    size_t excluded = 0;

    for (size_t i = 0; i < samples->count; i++)
        excluded += !samples->outside[i] && is_outside(bound, values[i]);
    return excluded;
}

static bool add_bound(struct samples *samples, const struct ovid_feature *features,
                      size_t feature_count, struct ovid_box *box)
{
    struct ovid_bound best = {0};
    size_t most = 0;
    double best_worth = 0;

    for (size_t i = 0; i < feature_count; i++) {
        struct ovid_bound bounds[] = {{.feature = i}, {.feature = i}, {.feature = i}};
        bool fitted = fit(samples, features[i].values, bounds);
        for (int kind = 0; fitted && kind <= GAP; kind++) {
            size_t excluded =
                bounds[kind].lower.is_set + bounds[kind].upper.is_set == 1 + (kind == GAP)
                    ? count_excluded(samples, features[i].values, &bounds[kind])
                    : 0;
            double worth = (double)excluded * (features[i].is_derived ? DERIVED_HANDICAP : 1);
            if (worth > best_worth) {
                best = bounds[kind];
                best_worth = worth;
                most = excluded;
            }
        }
    }
    /* The chance that so many failures all miss a part of that size, somewhere in some feature. */
    double places = best.lower.is_set && best.upper.is_set ? (double)samples->failures : 2;
    double chance = places * (double)feature_count *
                    pow(1 - (double)most / (double)box->inside, (double)samples->failures - 1);
    if (chance > CHANCE ||
        (double)most < LEAST_SHARE * (double)(samples->count - samples->failures) || !most)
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
