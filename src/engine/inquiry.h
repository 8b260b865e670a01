/* inquiry.h: one failure, evaluated again in Ovid's own process: rerun, then shrunk. */
#ifndef OVID_ENGINE_INQUIRY_H
#define OVID_ENGINE_INQUIRY_H

#include "engine/replay.h"
#include "engine/shrink/shrink.h"

/* Shrinking must not slip from one failure to another. */
struct ovid_signature {
    enum ovid_outcome outcome;
    enum ovid_fault_kind fault;
    uint32_t where;
    uint64_t cause; /* the signal, status or exception, which comes first in a message */
};

struct ovid_inquiry {
    struct ovid_trial trial;
    struct ovid_replay replay;
    const struct ovid_settings *settings;
    struct ovid_arena *arena;
    struct ovid_finding *finding;
    struct ovid_counterexample *first;
    struct ovid_record original;
    struct ovid_signature signature;
    struct ovid_fault breakdown; /* why the subject cannot be run, if it has a message */
    double deadline;
    bool isolate; /* a fresh process for each attempt */
};

bool ovid_inquiry_fails_alike(const struct ovid_inquiry *inquiry);

bool ovid_same_outputs(const struct ovid_counterexample *a, const struct ovid_counterexample *b);

void ovid_inquiry_note_breakdown(struct ovid_inquiry *inquiry,
                                 const struct ovid_counterexample *example);

/* Once is enough for a failure that comes back just as it was. */
void ovid_inquiry_rerun(struct ovid_inquiry *inquiry);

/* Lifts the deadline and the cap on timeouts. */
void ovid_inquiry_take_time(struct ovid_inquiry *inquiry);

/* Gives the finding its final counterexample. One that is unstable is not shrunk. */
void ovid_inquiry_shrink(struct ovid_inquiry *inquiry);

void ovid_inquiry_open(struct ovid_inquiry *inquiry, const struct ovid_engine *engine,
                       const struct ovid_plan *plan, struct ovid_arena *arena,
                       struct ovid_finding *finding);

void ovid_inquiry_close(struct ovid_inquiry *inquiry);

/* Makes the replay's group the failure that is looked into. */
void ovid_inquiry_take_up(struct ovid_inquiry *inquiry);

#endif
