/* exhibit.h: a group as users see it, copied out of its evaluator and with secrets hidden. */
#ifndef OVID_ENGINE_EXHIBIT_H
#define OVID_ENGINE_EXHIBIT_H

#include "engine/group.h"

/* Its runs, locals and seed; and, if it failed, why. */
struct ovid_counterexample *ovid_exhibit(struct ovid_group *group, struct ovid_arena *arena);

/* The expression that happened to read a failed run's output is not to blame. */
struct ovid_place ovid_place_of_fault(const struct ovid_evaluator *ev);

/* One repeat of a group whose repeats break that statement's comparison. */
struct ovid_counterexample *ovid_exhibit_claim(struct ovid_group *group, uint32_t statement,
                                               uint32_t reading,
                                               const struct ovid_estimate *estimate,
                                               struct ovid_arena *arena);

/* A mend for a violation that may only be rounding or a NaN, or NULL. `worst` may be NULL. */
const char *ovid_float_hint(const struct ovid_sides *sides, const struct ovid_sides *worst,
                            struct ovid_arena *arena);

#endif
