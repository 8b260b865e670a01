#include "subject/inside.h"

#include "base/children.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SETUP_SECONDS = 60, LARGEST_STACK = 256 << 20 };

/* Ovid's exit handlers, or those of a program that embeds it, are not the subject's to run. */
static void exit_at_once(int status, void *context OVID_UNUSED)
{
    fflush(NULL);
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

static bool has_usual_locale(void)
{
    return uselocale((locale_t)0) == LC_GLOBAL_LOCALE && strcmp(setlocale(LC_ALL, NULL), "C") == 0;
}

static void use_own_locale(struct ovid_inside *inside)
{
    inside->locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    inside->is_plain = false;
}

static void hand_over(const struct ovid_inside *inside)
{
    if (inside->locale)
        freelocale(uselocale(inside->locale));
    if (inside->mode.is_own)
        fesetmode(&inside->mode.bits);
}

static void take_back(struct ovid_inside *inside)
{
    inside->mode.is_own = !ovid_has_usual_float_mode();
    if (inside->mode.is_own) {
        fegetmode(&inside->mode.bits);
        fesetmode(FE_DFL_MODE);
        inside->is_plain = false;
    }
    if (inside->locale)
        use_own_locale(inside);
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

void ovid_inside_begin_set_up(struct ovid_subject *subject)
{
    const struct ovid_definition *timeout = subject->timeout;
    double seconds =
        timeout && ovid_key_is_constant(timeout) ? ovid_as_double(timeout->node->value) : 0;

    subject->pulse->timeout = fmax(seconds, SETUP_SECONDS);
    subject->pulse->ordinal = OVID_IN_SETUP;
    ovid_beat(subject->pulse);
}

void ovid_inside_set_up(struct ovid_inside *inside, struct ovid_subject *subject,
                        void (*setup)(void))
{
    /* What it printed before a crash helps, and must not be lost in a buffer. */
    if (subject->careful)
        setvbuf(stdout, NULL, _IONBF, 0);
    if (!(subject->pulse->beats & 1))
        ovid_inside_begin_set_up(subject);
    hand_over(inside);
    if (setup)
        setup();
    if (!*inside->original)
        _exit(0);
    ovid_beat(subject->pulse);
    inside->is_plain = !subject->spec->measures && ovid_key_is_constant(subject->timeout);
    if (inside->is_plain)
        subject->pulse->timeout = ovid_subject_timeout(subject, &(struct ovid_keys){0});
    take_back(inside);
    if (!inside->locale && (subject->careful || !has_usual_locale()))
        use_own_locale(inside);
    inside->has_helpers = ovid_children_remain(0);
}

bool ovid_inside_enter_slowly(struct ovid_inside *inside, struct ovid_subject *subject,
                              struct ovid_evaluator *ev, struct ovid_run *run)
{
    double timeout = ovid_subject_timeout(subject, &(struct ovid_keys){.ev = ev, .run = run});

    if (timeout == 0)
        return false;
    atomic_store_explicit(&subject->pulse->timeout, timeout, memory_order_relaxed);
    subject->pulse->ordinal = run->ordinal;
    ovid_beat(subject->pulse);
    if (ev->spec->measures)
        start_measures(inside, ev->spec->measures);
    hand_over(inside);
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

static bool kill_leftovers(const struct ovid_inside *inside)
{
    if (inside->has_helpers || !ovid_children_remain(OVID_CHILD_GRACE))
        return false;
    ovid_children_kill();
    return true;
}

struct ovid_value ovid_inside_leave_slowly(struct ovid_inside *inside, struct ovid_subject *subject,
                                           struct ovid_evaluator *ev, struct ovid_run *run,
                                           struct ovid_value out)
{
    if (!*inside->original)
        _exit(0);
    take_back(inside);
    if (ev->spec->measures)
        take_measures(inside, ev->spec->measures, run);
    if (subject->careful)
        require_channel(subject->pulse);
    ovid_beat(subject->pulse);
    if (subject->careful && kill_leftovers(inside))
        return ovid_raise(ev, OVID_REJECTED,
                          "the function returned but left child processes running");
    return out;
}

bool ovid_inside_is_tidy(struct ovid_inside *inside)
{
    bool tidy = !kill_leftovers(inside);

    /* A stand-in lets the careful second pass see which call closes it. */
    if (!has_channel()) {
        dup2(open("/dev/null", O_RDWR), OVID_CHANNEL);
        tidy = false;
    }
    if (!inside->locale && !has_usual_locale()) {
        use_own_locale(inside);
        tidy = false;
    }
    inside->is_plain &= tidy;
    return tidy;
}
