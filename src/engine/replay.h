/* replay.h: evaluates a group in Ovid's own process, where no subject can damage it.
 *
 * A run takes a known ending if there is one, and else goes to a worker. */
#ifndef OVID_ENGINE_REPLAY_H
#define OVID_ENGINE_REPLAY_H

#include "engine/group.h"
#include "engine/worker.h"

struct ovid_replay {
    struct ovid_runner runner;
    const struct ovid_engine *engine;
    const struct ovid_plan *plan;
    struct ovid_worker worker;
    struct ovid_group group;
    struct ovid_record record; /* of the group */

    const struct ovid_ending_of_run *known;
    uint32_t known_count;
    double timeout_cap;
    double deadline; /* a run that passes it is given up */
    double slowest;  /* of the runs that did not time out */
    bool gave_up;    /* on an interrupt or the deadline, so the group tells nothing */
};

void ovid_replay_init(struct ovid_replay *replay, const struct ovid_engine *engine,
                      const struct ovid_plan *plan);
void ovid_replay_free(struct ovid_replay *replay);

/* Draws the group afresh if `script` is NULL. */
void ovid_replay(struct ovid_replay *replay, uint64_t number, const struct ovid_record *script);

#endif
