/* rate.h: the verdict on an `expect rate`. */
#ifndef OVID_ENGINE_RATE_H
#define OVID_ENGINE_RATE_H

#include "engine/expects.h"

struct ovid_rate ovid_judge_rate(const struct ovid_engine *engine,
                                 const struct ovid_statement *statement,
                                 const struct ovid_tally *tally, struct ovid_arena *arena);

/* Of an inconclusive rate: what would settle it. */
const char *ovid_rate_advice(const struct ovid_rate *rate, uint64_t groups,
                             struct ovid_arena *arena);

/* How many groups give each of the relation's rates a fair chance to pass; 0 if it has none. */
double ovid_groups_for_rates(const struct ovid_relation *relation);

#endif
