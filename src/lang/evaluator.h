/* evaluator.h: the state of one group's evaluation, and how evaluations fail.
 *
 * An evaluation that fails gives an unset value and leaves the cause in `fault`. All values live
 * in the evaluator's arena until the next group starts. */
#ifndef OVID_LANG_EVALUATOR_H
#define OVID_LANG_EVALUATOR_H

#include "lang/draws/choices.h"
#include "lang/spec.h"

enum {
    OVID_MAX_CALLS = 1000, /* deep */
    OVID_MAX_MEMORY = 1 << 30,
    OVID_MAX_SECONDS = 5, /* of CPU time, evaluating between two runs */
};

enum ovid_fault_kind {
    OVID_NO_FAULT,
    OVID_SUSPENDED, /* an output is not there yet; repeat the statement once it is */
    OVID_DISCARD,
    OVID_OVERFLOW,
    OVID_ERROR, /* in the spec's own evaluation */

    /* The subject's. */
    OVID_CRASH,
    OVID_TIMEOUT,
    OVID_REJECTED, /* a status not accepted, an exception, or bad behaviour */
    OVID_BROKEN,   /* Ovid could not run it at all */
};

/* Why a group is discarded. Each `assume` has its own number from OVID_BY_ASSUME on. */
enum ovid_cause { OVID_BY_NO_CHANGE, OVID_BY_OVERFLOW, OVID_BY_DRAW, OVID_BY_ASSUME };

struct ovid_fault {
    enum ovid_fault_kind kind;
    uint32_t cause;
    struct ovid_place place;
    const char *message, *hint;
};

enum ovid_run_state { OVID_IDLE, OVID_RUNNING, OVID_DONE, OVID_FAILED };

struct ovid_run {
    enum ovid_run_state state;
    uint32_t ordinal;               /* 0 the source, 1 the follow-up, then those of run() */
    const struct ovid_fault *fault; /* if it failed */
    struct ovid_value values[];     /* by slot; a `let` is unset until it is needed */
};

/* Where outputs come from: a subject, or a log of one. */
struct ovid_runner {
    /* Starts the run. It ends, now or in a later `collect`, by ovid_run_finish or ovid_run_fail. */
    void (*submit)(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run);

    /* Waits until at least one run has ended. NULL if runs always end in `submit`. */
    void (*collect)(struct ovid_runner *runner);
};

struct ovid_closure {
    const struct ovid_node *node;
    const struct ovid_value *frame;
    struct ovid_run *run; /* NULL for a constant */
};

struct ovid_tolerance {
    bool given;
    double amounts[OVID_UNITS]; /* 0 for a unit that is not used */
};

/* Remembers where characters lie in a long text, so that a loop over it stays linear. */
struct ovid_text_cursor {
    const char *text;
    uint32_t size, length, index, offset;
};

struct ovid_evaluator {
    /* `frame` and `run` lie apart: saved by one wide load, they would wait for two recent stores.
     */
    struct ovid_value *frame;
    struct ovid_run *source, *follow_up;
    struct ovid_run *run; /* whose values unprimed names read */
    struct ovid_arena arena;
    const struct ovid_spec *spec;
    struct ovid_runner *runner;
    struct ovid_fault fault;

    struct ovid_run **made; /* by run() */
    uint32_t made_count;
    uint32_t made_next; /* below `made_count` while a statement is repeated */
    uint32_t running;   /* submitted and not ended; the arena must stay until this is 0 */
    uint32_t submitted; /* in this group */
    bool may_suspend;
    bool follows_source; /* the follow-up is identical, so one run serves both */
    bool saw_nan;        /* in a comparison */
    bool single_precision;
    struct ovid_tolerance tolerance;
    double *widest; /* by unit: the gaps that tolerant comparisons have met. May be NULL */

    uint32_t calls, steps, cursors_used;
    const char *stack_base;
    double busy_since, last_tick;
    struct ovid_text_cursor cursors[4];
    struct ovid_buffer scratch; /* for text being built; users must restore its size */
    struct ovid_regexes *regexes;
    struct ovid_bulk *bulks; /* in the arena; NULL until a large container is measured */

    struct ovid_chooser chooser;
};

void ovid_evaluator_init(struct ovid_evaluator *ev, const struct ovid_spec *spec,
                         struct ovid_runner *runner);
void ovid_evaluator_free(struct ovid_evaluator *ev);

/* Drops all values and runs, and makes a source run with nothing set. */
void ovid_evaluator_reset(struct ovid_evaluator *ev);

static inline struct ovid_value ovid_evaluate(struct ovid_evaluator *ev,
                                              const struct ovid_node *node)
{
    /* Leaves are half of all nodes, and cost less than a call. */
    if (node->kind == OVID_CONSTANT)
        return node->value;
    return node->kind == OVID_LOCAL ? ev->frame[node->slot] : node->evaluate(ev, node);
}

/* Evaluates a definition for `run` in a frame of its own, which starts with `count` locals. */
struct ovid_value ovid_evaluate_definition(struct ovid_evaluator *ev,
                                           const struct ovid_definition *definition,
                                           struct ovid_run *run, const struct ovid_value *locals,
                                           uint32_t count);

/* These return an unset value. The node that is being evaluated adds its place. */
struct ovid_value ovid_raise(struct ovid_evaluator *ev, enum ovid_fault_kind kind,
                             const char *format, ...) OVID_PRINTF(3, 4) OVID_COLD;
struct ovid_value ovid_advise(struct ovid_evaluator *ev, const char *format, ...)
    OVID_PRINTF(2, 3) OVID_COLD;
struct ovid_value ovid_discard(struct ovid_evaluator *ev, uint32_t cause);
struct ovid_value ovid_overflow(struct ovid_evaluator *ev) OVID_COLD;
#define ovid_error(ev, ...) ovid_raise((ev), OVID_ERROR, __VA_ARGS__)

/* Gives the fault this place unless it has one, and passes `value` on. */
static inline struct ovid_value ovid_placed(struct ovid_evaluator *ev, const struct ovid_node *node,
                                            struct ovid_value value)
{
    if (OVID_UNLIKELY(!ovid_is_set(value)) && !ev->fault.place.source)
        ev->fault.place = node->place;
    return value;
}

/* The fault as an error of Ovid's. Returns false. */
bool ovid_fault_to_error(const struct ovid_fault *fault, struct ovid_error *err);

/* A value for a message, cut short. */
const char *ovid_show(struct ovid_evaluator *ev, struct ovid_value value);

bool ovid_check_limits(struct ovid_evaluator *ev) OVID_COLD;

/* Call once for each turn of a loop. False, with a fault, once a limit is passed. */
static inline bool ovid_step(struct ovid_evaluator *ev)
{
    return OVID_LIKELY((++ev->steps & 31) && ev->arena.size <= OVID_MAX_MEMORY) ||
           ovid_check_limits(ev);
}

/* Around a call, so that recursion is bounded. Leave only what was entered. */
bool ovid_enter(struct ovid_evaluator *ev);

static inline void ovid_leave(struct ovid_evaluator *ev)
{
    ev->calls--;
}

/* NULL, with a fault, for more items than a list can have. */
struct ovid_value *ovid_new_items(struct ovid_evaluator *ev, ovid_wide count);

/* Adds to a list that was built by this call alone, from ovid_list(NULL, 0). */
bool ovid_push(struct ovid_evaluator *ev, struct ovid_value *list, struct ovid_value item);

/* What `scratch` holds from `start` on, as text; cuts it back to `start`. */
struct ovid_value ovid_take_text(struct ovid_evaluator *ev, size_t start);

/* Whether text of this size is allowed; else a fault. */
bool ovid_text_fits(struct ovid_evaluator *ev, ovid_wide size);

static inline struct ovid_value ovid_checked_integer(struct ovid_evaluator *ev, ovid_wide number)
{
    return ovid_wide_fits(number) ? ovid_integer(number) : ovid_overflow(ev);
}

#endif
