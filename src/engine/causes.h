/* causes.h: what lies behind a failure that is not simply its inputs' doing. */
#ifndef OVID_ENGINE_CAUSES_H
#define OVID_ENGINE_CAUSES_H

#include "engine/inquiry.h"

/* A service that stalls on one request fails others too, so the lowest group that failed need not
 * be to blame. Each that may have been in flight is tried alone. */
void ovid_find_culprit(struct ovid_inquiry *inquiry);

/* An answer too many gives later runs the wrong outputs, so the run that caused it lies among those
 * that were in flight. */
void ovid_look_for_breakdown(struct ovid_inquiry *inquiry);

/* A worker that answered once too often shows it only at its end. */
void ovid_audit(struct ovid_inquiry *inquiry);

/* A note on randomness as the cause of a violation, or NULL. */
const char *ovid_blame_chance(struct ovid_inquiry *inquiry);

#endif
