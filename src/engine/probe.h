/* probe.h: has the workers evaluate chosen groups, and brings back what became of each.
 *
 * A sweep only counts. Statistics, searches and surveys decide from one batch what to try next. */
#ifndef OVID_ENGINE_PROBE_H
#define OVID_ENGINE_PROBE_H

#include "engine/budget.h"
#include "engine/sweep.h"

struct ovid_probe {
    uint64_t group, repeat;
    const struct ovid_record *script; /* NULL to draw afresh */

    bool done;
    struct ovid_group_end end;
    struct ovid_reader wanted;          /* what the prober asked for */
    struct ovid_ending_of_run *endings; /* of a failure's runs */
    uint32_t ending_count;
};

struct ovid_prober {
    struct ovid_engine *engine;
    const struct ovid_relation *relation;
    enum ovid_want want;
    struct ovid_budget *budget; /* may be NULL */
    double deadline;
    bool impatient;     /* at the deadline, runs in flight are not waited for */
    bool past_failures; /* else the probes after a failure are left undone */

    struct ovid_probe *probes;
    size_t count, capacity;
    struct ovid_arena arena; /* holds what the probes brought back */
    double piece;            /* how many probes a worker takes at a time */
    struct ovid_tally tally; /* only its tolerances */
};

/* Drops the last batch. */
void ovid_prober_clear(struct ovid_prober *prober);
void ovid_prober_add(struct ovid_prober *prober, uint64_t group, uint64_t repeat,
                     const struct ovid_record *script);

/* Leaves some undone at the deadline or an interrupt. False if the subject cannot be run. */
bool ovid_prober_run(struct ovid_prober *prober, struct ovid_error *err);
void ovid_prober_free(struct ovid_prober *prober);

/* Makes the probe the sweep's failure. */
void ovid_probe_blame(const struct ovid_probe *probe, struct ovid_sweep *sweep);

#endif
