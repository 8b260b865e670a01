/* clock.h: seconds, for limits and measures. */
#ifndef OVID_BASE_CLOCK_H
#define OVID_BASE_CLOCK_H

#include <limits.h>
#include <math.h>
#include <time.h>

static inline double ovid_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double ovid_now(void)
{
    return ovid_clock(CLOCK_MONOTONIC);
}

/* As poll() takes it. */
static inline int ovid_milliseconds(double seconds)
{
    return (int)fmin(fmax(ceil(seconds * 1000), 0), INT_MAX);
}

#endif
