#include "result/result.h"

#include <math.h>

void ovid_tally_clear(struct ovid_tally *tally)
{
    *tally = (struct ovid_tally){.least_margin = INFINITY};
}

void ovid_tally_merge(struct ovid_tally *into, const struct ovid_tally *more)
{
    into->checked += more->checked;
    into->discarded += more->discarded;
    into->runs += more->runs;
    into->discarded_after_runs += more->discarded_after_runs;
    for (int i = 0; i < OVID_CAUSES; i++)
        into->discards[i] += more->discards[i];
    for (int i = 0; i < OVID_TALLIES; i++)
        into->held[i] += more->held[i];
    into->least_margin = fmin(into->least_margin, more->least_margin);
    ovid_tally_widen(into, more);
}

void ovid_tally_widen(struct ovid_tally *into, const struct ovid_tally *more)
{
    for (int i = 0; i < OVID_GAUGED; i++)
        for (int j = 0; j < OVID_GAUGES; j++)
            into->widest[i][j] = OVID_MAX(into->widest[i][j], more->widest[i][j]);
}

const char *ovid_verdict_name(enum ovid_verdict verdict)
{
    static const char *const names[] = {"pass", "fail", "inconclusive"};

    return names[verdict];
}

const char *ovid_reason_name(enum ovid_reason reason)
{
    static const char *const names[] = {"violation", "crash", "timeout", "error"};

    return names[reason];
}

uint32_t ovid_result_count(const struct ovid_result *result, enum ovid_verdict verdict)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < result->count; i++)
        count += result->findings[i].verdict == verdict;
    return count;
}

int ovid_result_status(const struct ovid_result *result)
{
    if (ovid_result_count(result, OVID_FAIL))
        return 1;
    for (uint32_t i = 0; i < result->count; i++)
        if (result->findings[i].is_spec_error)
            return 2;
    return ovid_result_count(result, OVID_INCONCLUSIVE) || !result->count ? 3 : 0;
}
