#include <stddef.h>

/* Four running sums let the processor add side by side. */
double total(const double *xs, size_t n)
{
    double lanes[4] = {0};
    size_t i = 0;

    for (; i + 4 <= n; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            lanes[lane] += xs[i + lane];
    for (; i < n; i++)
#ifdef FAULTY
        lanes[i % 4] = xs[i]; /* The bug: `=` for `+=`, which lists of up to four never show. */
#else
        lanes[i % 4] += xs[i];
#endif
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}
