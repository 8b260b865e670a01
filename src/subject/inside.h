/* inside.h: the way into and out of a subject that runs in the worker's own process. */
#ifndef OVID_SUBJECT_INSIDE_H
#define OVID_SUBJECT_INSIDE_H

#include <fenv.h>

#include "subject/keys.h"

struct ovid_inside {
    const volatile char *original; /* reads 0 in a copy that the subject forked */
    bool has_helpers;              /* its set-up started processes, which may stay */
    bool own_mode;                 /* it changed the rounding, or flushes small numbers to zero */
    femode_t mode;
    double started[2];
};

bool ovid_inside_start(struct ovid_inside *inside, struct ovid_error *err);

/* From here until the end of the set-up, a crash or a hang is blamed on that. Optional. */
void ovid_inside_begin_set_up(struct ovid_subject *subject);

/* Call once the subject is loaded. `setup` may be NULL. */
void ovid_inside_set_up(struct ovid_inside *inside, struct ovid_subject *subject,
                        void (*setup)(void));

/* Between these two, a crash or a hang is blamed on `run`. False with a fault. */
bool ovid_inside_enter(struct ovid_inside *inside, struct ovid_subject *subject,
                       struct ovid_evaluator *ev, struct ovid_run *run);
struct ovid_value ovid_inside_leave(struct ovid_inside *inside, struct ovid_subject *subject,
                                    struct ovid_evaluator *ev, struct ovid_run *run,
                                    struct ovid_value out);

/* Kills the processes that the subject left; false if there were any, or if it closed the channel.
 */
bool ovid_inside_is_tidy(const struct ovid_inside *inside);

#endif
