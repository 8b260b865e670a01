/* preview.h: draws groups without running the subject, as far as they go without an output. */
#ifndef OVID_ENGINE_PREVIEW_H
#define OVID_ENGINE_PREVIEW_H

#include "engine/group.h"

/* Sets `*groups` to up to `*count` groups that are not discarded, and `*count` to how many there
 * are. `groups` may be NULL. False on an error in the spec. */
bool ovid_preview(const struct ovid_spec *spec, const struct ovid_plan *plan,
                  struct ovid_arena *arena, struct ovid_counterexample ***groups, uint32_t *count,
                  struct ovid_error *err);

/* Ends no run, so that a group stops where it first needs an output. */
struct ovid_runner ovid_idle_runner(void);

#endif
