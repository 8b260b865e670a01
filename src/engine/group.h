/* group.h: one group, from its draws to its outcome.
 *
 * The source's draws depend on the seed and the group's number alone, so all relations see the same
 * sources. The relation's draws also depend on its name. */
#ifndef OVID_ENGINE_GROUP_H
#define OVID_ENGINE_GROUP_H

#include "engine/readings.h"
#include "lang/runs.h"
#include "result/result.h"

struct ovid_plan {
    const struct ovid_relation *relation; /* NULL to draw the inputs alone */
    uint64_t seed;
    const struct ovid_dict *pins; /* inputs and locals that are given, by name; may be NULL */
    bool keeps_pins;              /* else they shrink by value */
    uint64_t strata;              /* of a Latin hypercube of sources; 0 for none */
};

enum ovid_outcome {
    OVID_WAITING, /* for an output */
    OVID_HELD,
    OVID_DISCARDED,
    OVID_VIOLATED,
    OVID_FAULTED, /* see the evaluator's fault */
};

struct ovid_group {
    struct ovid_evaluator ev;
    const struct ovid_plan *plan;
    uint64_t number;
    enum ovid_outcome outcome;
    uint32_t next;    /* the statement that it stands at */
    uint32_t assumed; /* how many of the relation's `assume`s held */
    uint32_t held;    /* a bit for each tallied `expect` */
    bool unchanged;   /* the follow-up equals the source */
    double margin;    /* the least of its `expect`s */
    struct ovid_judgement judgement;
    struct ovid_readings readings;

    /* The caller's to set. */
    uint64_t repeat;              /* each gives the same draws another seed */
    bool takes_readings;          /* else the `expect`s that need repeats are passed over */
    double (*widest)[OVID_UNITS]; /* by statement, as in a tally; may be NULL */
};

/* What is counted of a group that has an outcome. */
struct ovid_group_end {
    enum ovid_outcome outcome;
    enum ovid_fault_kind fault;
    uint32_t cause, runs, held;
    double margin;
};

/* Both go on until the group has an outcome or must wait. The evaluator is the caller's to make. */
void ovid_group_start(struct ovid_group *group, const struct ovid_plan *plan, uint64_t number);
void ovid_group_resume(struct ovid_group *group);

static inline bool ovid_group_failed(const struct ovid_group *group)
{
    return group->outcome >= OVID_VIOLATED;
}

static inline struct ovid_group_end ovid_end_of(const struct ovid_group *group)
{
    return (struct ovid_group_end){group->outcome,      group->ev.fault.kind, group->ev.fault.cause,
                                   group->ev.submitted, group->held,          group->margin};
}

/* Adds a group that held or was discarded. */
void ovid_tally_add(struct ovid_tally *tally, const struct ovid_group_end *end);

#endif
