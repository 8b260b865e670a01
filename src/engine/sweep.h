/* sweep.h: shares a relation's groups among the workers, until one fails or a limit is reached.
 *
 * Stretches of groups are counted in order, and none is handed out that a single worker would not
 * have reached. So the counts and the failure are the same for any number of jobs. */
#ifndef OVID_ENGINE_SWEEP_H
#define OVID_ENGINE_SWEEP_H

#include "engine/worker.h"

struct ovid_sweep {
    struct ovid_arena arena;
    bool gave_up; /* on too many discards */

    /* The lowest group that failed, which the tally leaves out. */
    bool failed;
    uint64_t group, repeat;
    bool scripted;
    struct ovid_record script;
    struct ovid_ending_of_run *endings; /* those that are known */
    uint32_t ending_count;
};

/* Keeps the finding's tally and progress up to date. */
bool ovid_sweep(struct ovid_engine *engine, const struct ovid_relation *relation,
                struct ovid_finding *finding, struct ovid_sweep *sweep, struct ovid_error *err);

#endif
