/* investigate.h: turns a failed group into a counterexample that a user can act on. It is shown at
 * once, run again in a fresh process, shrunk, and confirmed. */
#ifndef OVID_ENGINE_INVESTIGATE_H
#define OVID_ENGINE_INVESTIGATE_H

#include "engine/group.h"
#include "engine/sweep.h"

/* False if the failure was that the subject cannot be run at all. */
bool ovid_investigate(const struct ovid_engine *engine, const struct ovid_plan *plan,
                      const struct ovid_sweep *sweep, struct ovid_arena *arena,
                      struct ovid_finding *finding, struct ovid_error *err);

/* If one of the finding's rates has failed, adds a shrunk group in which it did not hold. */
void ovid_illustrate_rate(const struct ovid_engine *engine, const struct ovid_plan *plan,
                          struct ovid_arena *arena, struct ovid_finding *finding);

#endif
