/* The draws of the bare loops: uniform, and as cheap as a decent generator allows. */
#ifndef BENCH_DRAW_H
#define BENCH_DRAW_H

#include <stddef.h>
#include <stdint.h>

enum { LONGEST_LIST = 5000 };

/* The SplitMix64 generator of Steele, Lea and Flood (2014). */
static inline uint64_t draw_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15;

    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

static inline size_t draw_below(uint64_t *state, size_t count)
{
    return (draw_bits(state) >> 32) * count >> 32;
}

static inline double draw_angle(uint64_t *state)
{
    return (double)(draw_bits(state) >> 11) * 0x1p-53 * 2000 - 1000;
}

/* Fills `xs` with a list and `shuffled` with a shuffle of it. Returns their length. */
static inline size_t draw_lists(uint64_t *state, size_t longest, int *xs, int *shuffled)
{
    size_t count = draw_below(state, longest + 1);

    for (size_t i = 0; i < count; i++) {
        size_t other = draw_below(state, i + 1);
        shuffled[i] = xs[i] = (int)draw_below(state, 2001) - 1000;
        shuffled[i] = shuffled[other];
        shuffled[other] = xs[i];
    }
    return count;
}

#endif
