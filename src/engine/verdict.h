/* verdict.h: what a relation's counts mean, when no group failed. */
#ifndef OVID_ENGINE_VERDICT_H
#define OVID_ENGINE_VERDICT_H

#include "engine/sweep.h"

void ovid_decide(const struct ovid_engine *engine, const struct ovid_relation *relation,
                 const struct ovid_sweep *sweep, struct ovid_arena *arena,
                 struct ovid_finding *finding);

#endif
