#include "subject/inside.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "base/children.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"

enum { SETUP_SECONDS = 60, LARGEST_STACK = 256 << 20 };

/* Ovid's exit handlers, or those of a program that embeds it, are not the subject's to run. */
static void exit_at_once(int status, void *context OVID_UNUSED)
{
    _exit(status);
}

/* Endless recursion should end in a crash, not take all the machine's memory. */
static void bound_stack(void)
{
    struct rlimit stack;

    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur == RLIM_INFINITY)
        setrlimit(RLIMIT_STACK, &(struct rlimit){LARGEST_STACK, stack.rlim_max});
}

bool ovid_inside_start(struct ovid_inside *inside, struct ovid_error *err)
{
    char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (page == MAP_FAILED)
        return ovid_fail(err, "cannot start a worker: %s", strerror(errno));
    madvise(page, 1, MADV_WIPEONFORK);
    *page = 1;
    inside->original = page;
    on_exit(exit_at_once, NULL);
    bound_stack();
    return true;
}

static bool has_usual_mode(void)
{
#ifdef __x86_64__
    return (_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
#else
    return fegetround() == FE_TONEAREST;
#endif
}

/* The subject keeps its floating-point mode, and the spec's arithmetic keeps the usual one. */
static void restore_mode(struct ovid_inside *inside)
{
    inside->own_mode = !has_usual_mode();
    if (OVID_UNLIKELY(inside->own_mode)) {
        fegetmode(&inside->mode);
        fesetmode(FE_DFL_MODE);
    }
}

OVID_COLD static void start_measures(struct ovid_inside *inside, unsigned measures)
{
    if (measures >> OVID_PEAK_MEMORY & 1)
        ovid_reset_peak_memory();
    inside->started[0] = ovid_clock(CLOCK_PROCESS_CPUTIME_ID);
    inside->started[1] = ovid_now();
}

OVID_COLD static void take_measures(const struct ovid_inside *inside, unsigned measures,
                                    struct ovid_run *run)
{
    struct ovid_buffer status = {0};

    run->values[OVID_WALL_TIME] = ovid_float(ovid_now() - inside->started[1]);
    run->values[OVID_CPU_TIME] =
        ovid_float(ovid_clock(CLOCK_PROCESS_CPUTIME_ID) - inside->started[0]);
    if (measures >> OVID_PEAK_MEMORY & 1) {
        ovid_file_read("/proc/self/status", SIZE_MAX, &status);
        const char *peak = strstr(ovid_buffer_text(&status), "VmHWM:");
        run->values[OVID_PEAK_MEMORY] =
            peak ? ovid_int(1024 * strtol(peak + strlen("VmHWM:"), NULL, 10)) : ovid_none();
    }
    ovid_buffer_free(&status);
}

static void beat(struct ovid_pulse *pulse)
{
    atomic_store_explicit(&pulse->beats,
                          atomic_load_explicit(&pulse->beats, memory_order_relaxed) + 1,
                          memory_order_release);
}

void ovid_inside_begin_set_up(struct ovid_subject *subject)
{
    const struct ovid_definition *timeout = subject->timeout;
    double seconds =
        timeout && ovid_key_is_constant(timeout) ? ovid_as_double(timeout->node->value) : 0;

    subject->pulse->timeout = fmax(seconds, SETUP_SECONDS);
    subject->pulse->ordinal = OVID_IN_SETUP;
    beat(subject->pulse);
}

void ovid_inside_set_up(struct ovid_inside *inside, struct ovid_subject *subject,
                        void (*setup)(void))
{
    /* What it printed before a crash helps, and must not be lost in a buffer. */
    if (subject->careful)
        setvbuf(stdout, NULL, _IOLBF, 0);
    if (!(subject->pulse->beats & 1))
        ovid_inside_begin_set_up(subject);
    if (setup)
        setup();
    beat(subject->pulse);
    if (!inside->own_mode || !has_usual_mode())
        restore_mode(inside);
    inside->has_helpers = ovid_children_remain(0);
}

bool ovid_inside_enter(struct ovid_inside *inside, struct ovid_subject *subject,
                       struct ovid_evaluator *ev, struct ovid_run *run)
{
    double timeout = subject->timeout
                         ? ovid_subject_timeout(subject, &(struct ovid_keys){.ev = ev, .run = run})
                         : OVID_MIN(subject->kind->default_timeout, subject->timeout_cap);

    if (timeout == 0)
        return false;
    atomic_store_explicit(&subject->pulse->timeout, timeout, memory_order_relaxed);
    subject->pulse->ordinal = run->ordinal;
    beat(subject->pulse);
    if (ev->spec->measures)
        start_measures(inside, ev->spec->measures);
    if (OVID_UNLIKELY(inside->own_mode))
        fesetmode(&inside->mode);
    return true;
}

static bool has_channel(void)
{
    return fcntl(OVID_CHANNEL, F_GETFD) >= 0;
}

/* With no channel to tell Ovid through, the worker ends inside the call that is to blame. */
OVID_COLD static void require_channel(struct ovid_pulse *pulse)
{
    if (has_channel())
        return;
    snprintf(pulse->last_words, sizeof pulse->last_words,
             "it closed descriptor %d, which is Ovid's", OVID_CHANNEL);
    abort();
}

struct ovid_value ovid_inside_leave(struct ovid_inside *inside, struct ovid_subject *subject,
                                    struct ovid_evaluator *ev, struct ovid_run *run,
                                    struct ovid_value out)
{
    if (OVID_UNLIKELY(!*inside->original))
        _exit(0);
    restore_mode(inside);
    if (ev->spec->measures)
        take_measures(inside, ev->spec->measures, run);
    if (OVID_UNLIKELY(subject->careful))
        require_channel(subject->pulse);
    beat(subject->pulse);
    if (OVID_UNLIKELY(subject->careful) && !ovid_inside_is_tidy(inside))
        return ovid_raise(ev, OVID_REJECTED,
                          "the function returned but left child processes running");
    return out;
}

bool ovid_inside_is_tidy(const struct ovid_inside *inside)
{
    /* A stand-in lets the careful second pass see which call closes it. */
    if (!has_channel()) {
        dup2(open("/dev/null", O_RDWR), OVID_CHANNEL);
        return false;
    }
    if (inside->has_helpers || !ovid_children_remain(OVID_CHILD_GRACE))
        return true;
    ovid_children_kill();
    return false;
}
