/* strata.h: Latin hypercube sampling (McKay, Beckman and Conover, 1979) with no table: any group
 * can work out its own stratum of each draw. */
#ifndef OVID_LANG_DRAWS_STRATA_H
#define OVID_LANG_DRAWS_STRATA_H

#include "base/random.h"

enum { OVID_STRATIFIED_SITES = 64 };

struct ovid_strata {
    uint64_t count; /* 0 for plain random draws */
    uint64_t key, place;
    struct {
        const void *site;
        uint64_t draws;
    } sites[OVID_STRATIFIED_SITES];
    uint32_t site_count;
};

/* Each `count` groups in a row make one hypercube. */
void ovid_strata_start(struct ovid_strata *strata, uint64_t seed, uint64_t group, uint64_t count);

/* A share in [0, 1) for the next draw at `site`, which `name` identifies across campaigns. */
double ovid_strata_share(struct ovid_strata *strata, const void *site, uint64_t name,
                         struct ovid_random *random);

#endif
