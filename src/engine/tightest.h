/* tightest.h: the least tolerances that a relation's groups would have passed with. */
#ifndef OVID_ENGINE_TIGHTEST_H
#define OVID_ENGINE_TIGHTEST_H

#include "engine/expects.h"

void ovid_find_tightest(const struct ovid_relation *relation, struct ovid_arena *arena,
                        struct ovid_finding *finding);

#endif
