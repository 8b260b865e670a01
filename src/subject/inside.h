/* inside.h: the way into and out of a subject that runs in the worker's own process.
 *
 * The subject keeps any floating-point mode and locale that it sets, while the spec's own
 * arithmetic and text keep the usual ones. */
#ifndef OVID_SUBJECT_INSIDE_H
#define OVID_SUBJECT_INSIDE_H

#include <fenv.h>
#include <locale.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "subject/keys.h"

struct ovid_float_mode {
    bool is_own; /* it changed the rounding, or flushes small numbers to zero */
    femode_t bits;
};

struct ovid_inside {
    const volatile char *original; /* reads 0 in a copy that the subject forked */
    bool has_helpers;              /* its set-up started processes, which may stay */
    bool is_plain;                 /* the calls need nothing but the pulse */
    struct ovid_float_mode mode;
    locale_t locale; /* the subject's, once it may differ from ours; else 0 */
    double started[2];
};

bool ovid_inside_start(struct ovid_inside *inside, struct ovid_error *err);

/* From here until the end of the set-up, a crash or a hang is blamed on that. Optional. */
void ovid_inside_begin_set_up(struct ovid_subject *subject);

/* Call once the subject is loaded. `setup` may be NULL. */
void ovid_inside_set_up(struct ovid_inside *inside, struct ovid_subject *subject,
                        void (*setup)(void));

/* False if the subject left processes, which this kills, closed the channel or changed the locale
 * since the last look. The calls since then must be made again, with care. */
bool ovid_inside_is_tidy(struct ovid_inside *inside);

/* The whole of ovid_inside_enter and ovid_inside_leave, which skip what they can. */
bool ovid_inside_enter_slowly(struct ovid_inside *inside, struct ovid_subject *subject,
                              struct ovid_evaluator *ev, struct ovid_run *run);
struct ovid_value ovid_inside_leave_slowly(struct ovid_inside *inside, struct ovid_subject *subject,
                                           struct ovid_evaluator *ev, struct ovid_run *run,
                                           struct ovid_value out);

static inline void ovid_beat(struct ovid_pulse *pulse)
{
    atomic_store_explicit(&pulse->beats,
                          atomic_load_explicit(&pulse->beats, memory_order_relaxed) + 1,
                          memory_order_release);
}

static inline bool ovid_has_usual_float_mode(void)
{
#ifdef __x86_64__
    return (_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
#else
    return fegetround() == FE_TONEAREST;
#endif
}

/* Between these two, a crash or a hang is blamed on `run`. False with a fault. */
static inline bool ovid_inside_enter(struct ovid_inside *inside, struct ovid_subject *subject,
                                     struct ovid_evaluator *ev, struct ovid_run *run)
{
    if (OVID_UNLIKELY(!inside->is_plain))
        return ovid_inside_enter_slowly(inside, subject, ev, run);
    subject->pulse->ordinal = run->ordinal;
    ovid_beat(subject->pulse);
    return true;
}

static inline struct ovid_value ovid_inside_leave(struct ovid_inside *inside,
                                                  struct ovid_subject *subject,
                                                  struct ovid_evaluator *ev, struct ovid_run *run,
                                                  struct ovid_value out)
{
    if (OVID_UNLIKELY(!inside->is_plain || !*inside->original || !ovid_has_usual_float_mode()))
        return ovid_inside_leave_slowly(inside, subject, ev, run, out);
    ovid_beat(subject->pulse);
    return out;
}

#endif
