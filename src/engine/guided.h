/* guided.h: searches for a violation by driving the relation's margin down.
 *
 * Climbers each keep the group with the least margin that they have met, and try changes of its
 * choices. Rounds are fixed by the count of groups alone, so jobs do not change the search. */
#ifndef OVID_ENGINE_GUIDED_H
#define OVID_ENGINE_GUIDED_H

#include "engine/probe.h"

/* As ovid_sweep. */
bool ovid_search_by_margin(struct ovid_engine *engine, const struct ovid_relation *relation,
                           struct ovid_finding *finding, struct ovid_sweep *sweep,
                           struct ovid_error *err);

#endif
