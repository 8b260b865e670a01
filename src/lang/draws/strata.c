#include "lang/draws/strata.h"

#include <math.h>

enum { ROUNDS = 6 };

void ovid_strata_start(struct ovid_strata *strata, uint64_t seed, uint64_t group, uint64_t count)
{
    strata->count = count;
    strata->key = ovid_hash_word(~seed, group / count);
    strata->place = group % count;
    strata->site_count = 0;
}

/* A Feistel network permutes a power of four; what lands beyond `count` goes round again. */
static uint64_t permute(uint64_t place, uint64_t count, uint64_t key)
{
    int half = (65 - __builtin_clzll(count | 8)) / 2;
    uint64_t mask = (UINT64_C(1) << half) - 1;

    do {
        for (uint64_t round = 0; round < ROUNDS; round++)
            place = (place & mask) << half |
                    ((place >> half ^ ovid_hash_word(key + round, place & mask)) & mask);
    } while (place >= count);
    return place;
}

double ovid_strata_share(struct ovid_strata *strata, const void *site, uint64_t name,
                         struct ovid_random *random)
{
    uint32_t at = 0;

    while (at < strata->site_count && strata->sites[at].site != site)
        at++;
    if (at == OVID_STRATIFIED_SITES)
        return ovid_random_unit(random);
    if (at == strata->site_count) {
        strata->sites[strata->site_count++].site = site;
        strata->sites[at].draws = 0;
    }
    uint64_t key = ovid_hash_word(ovid_hash_word(strata->key, name), strata->sites[at].draws++);
    return fmin(((double)permute(strata->place, strata->count, key) + ovid_random_unit(random)) /
                    (double)strata->count,
                1 - 0x1p-53);
}
