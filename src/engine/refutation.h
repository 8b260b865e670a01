/* refutation.h: shows and shrinks a group that its repeats have refuted. */
#ifndef OVID_ENGINE_REFUTATION_H
#define OVID_ENGINE_REFUTATION_H

#include "engine/hearing.h"

/* Gives the finding its counterexample. If that is shrunk, fresh repeats have refuted it too, and
 * the finding's estimate is theirs. */
void ovid_show_refutation(struct ovid_engine *engine, const struct ovid_plan *plan,
                          const struct ovid_hearing *hearing, struct ovid_arena *arena,
                          struct ovid_finding *finding);

#endif
