/* runs.h: the runs of a group. A run starts when one of its outputs is first read. */
#ifndef OVID_LANG_RUNS_H
#define OVID_LANG_RUNS_H

#include "lang/evaluator.h"

/* With the seed and inputs of `model`, if that is not NULL. */
static inline struct ovid_run *ovid_run_new(struct ovid_evaluator *ev, const struct ovid_run *model,
                                            uint32_t ordinal)
{
    const struct ovid_spec *spec = ev->spec;
    struct ovid_run *run =
        ovid_arena_alloc(&ev->arena, sizeof *run + spec->let_end * sizeof run->values[0]);

    run->state = OVID_IDLE;
    run->ordinal = ordinal;
    uint32_t slot = 0, input_end = spec->input_end, let_end = spec->let_end;
    for (; slot < OVID_SEED; slot++)
        run->values[slot].type = OVID_UNSET;
    for (; model && slot < input_end; slot++)
        run->values[slot] = model->values[slot];
    for (; slot < let_end; slot++)
        run->values[slot].type = OVID_UNSET;
    return run;
}

/* Sets an input, and forgets the `let`s. */
static inline void ovid_run_set(const struct ovid_spec *spec, struct ovid_run *run, uint32_t slot,
                                struct ovid_value value)
{
    run->values[slot] = value;
    for (uint32_t let = spec->input_end; let < spec->let_end; let++)
        run->values[let].type = OVID_UNSET;
}

/* For runners. The measures that the spec reads must be set first. */
static inline void ovid_run_finish(struct ovid_evaluator *ev, struct ovid_run *run,
                                   struct ovid_value out)
{
    run->values[OVID_OUT] = out;
    run->state = OVID_DONE;
    ev->running--;
    ev->busy_since = 0;
}

/* For runners: the evaluator's present fault becomes the run's. */
void ovid_run_fail(struct ovid_evaluator *ev, struct ovid_run *run) OVID_COLD;

/* Submits the run unless it has started. */
void ovid_run_start(struct ovid_evaluator *ev, struct ovid_run *run);

struct ovid_value ovid_run_compute(struct ovid_evaluator *ev, struct ovid_run *run, uint32_t slot);

static inline struct ovid_value ovid_run_value(struct ovid_evaluator *ev, struct ovid_run *run,
                                               uint32_t slot)
{
    return ovid_is_set(run->values[slot]) ? run->values[slot] : ovid_run_compute(ev, run, slot);
}

/* False, with a fault, unless the run satisfies every top-level `assume`. */
bool ovid_run_in_domain(struct ovid_evaluator *ev, struct ovid_run *run);

/* A dict of the inputs by name, less those that are not drawn yet. */
struct ovid_value ovid_run_inputs(struct ovid_evaluator *ev, const struct ovid_run *run);

/* Above the ordinal of every run so far. */
static inline uint32_t ovid_ordinal_end(const struct ovid_evaluator *ev)
{
    return ev->made_count + 2;
}

/* The run with this ordinal, or NULL. */
static inline struct ovid_run *ovid_run_at(const struct ovid_evaluator *ev, uint32_t ordinal)
{
    return ordinal == 0 ? ev->source : ordinal == 1 ? ev->follow_up : ev->made[ordinal - 2];
}

/* The value with each text of the list `secrets` replaced. */
struct ovid_value ovid_hide(struct ovid_value secrets, struct ovid_arena *arena,
                            struct ovid_value value);

/* The same for the spec's secrets. */
struct ovid_value ovid_redact(const struct ovid_spec *spec, struct ovid_arena *arena,
                              struct ovid_value value);

ovid_evaluation ovid_evaluate_run_value, ovid_evaluate_new_run, ovid_evaluate_run_field,
    ovid_evaluate_run_record;

#endif
