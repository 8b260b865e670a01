/* repeats.h: checks the `expect`s that are judged over repeats of each group.
 *
 * Groups are heard side by side, but concluded, and granted their risk, in order. So the verdict is
 * the same for any number of jobs. */
#ifndef OVID_ENGINE_REPEATS_H
#define OVID_ENGINE_REPEATS_H

#include "engine/hearing.h"

/* Over all groups, so that an outcome that comes once in 20 times is seen with 97.5%. */
enum { OVID_FEWEST_PAIRS_IN_ALL = 72 };

/* With `focus` a statement, looks for a witness of that `sometimes mean`. Else checks all repeated
 * `expect`s. Sets the finding's verdict, unless a repeat fails by itself and fills `sweep`. */
bool ovid_hear_groups(struct ovid_engine *engine, const struct ovid_plan *plan, uint32_t focus,
                      struct ovid_arena *arena, struct ovid_finding *finding,
                      struct ovid_sweep *sweep, struct ovid_error *err);

#endif
