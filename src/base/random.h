/* random.h: hashing and seeded random numbers (SplitMix64: Steele, Lea and Flood, "Fast splittable
 * pseudorandom number generators"). One word of state makes a stream free to start and to save. */
#ifndef OVID_BASE_RANDOM_H
#define OVID_BASE_RANDOM_H

#include "base/memory.h"

#define OVID_GOLDEN_GAMMA 0x9E3779B97F4A7C15U

struct ovid_random {
    uint64_t state;
};

static inline uint64_t ovid_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t ovid_hash_word(uint64_t hash, uint64_t word)
{
    return ovid_mix(hash * 0xD1342543DE82EF95U + (word + 1) * OVID_GOLDEN_GAMMA);
}

static inline uint64_t ovid_hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001B3U;
    return ovid_hash_word(hash, size);
}

static inline uint64_t ovid_random_bits(struct ovid_random *random)
{
    return ovid_mix(random->state += OVID_GOLDEN_GAMMA);
}

/* From 0 to `bound` - 1, biased by at most `bound` in 2^64. */
static inline uint64_t ovid_random_below(struct ovid_random *random, uint64_t bound)
{
    return (uint64_t)(((ovid_uwide)ovid_random_bits(random) * bound) >> 64);
}

/* In [0, 1). */
static inline double ovid_random_unit(struct ovid_random *random)
{
    return (double)(int64_t)(ovid_random_bits(random) >> 11) * 0x1p-53;
}

#endif
