/* engine.h: checks relations against a subject. */
#ifndef OVID_ENGINE_ENGINE_H
#define OVID_ENGINE_ENGINE_H

#include <signal.h>

#include "engine/group.h"
#include "engine/reuse.h"
#include "subject/subject.h"

enum { OVID_MAX_JOBS = 256, OVID_DEFAULT_SHRINK_SECONDS = 20 };

#define OVID_DEFAULT_FALSE_ALARMS 0.01
#define OVID_MOST_FALSE_ALARMS 0.2

enum ovid_strategy { OVID_RANDOM, OVID_LATIN, OVID_GUIDED };

struct ovid_settings {
    uint64_t seed;
    uint64_t first;  /* the number of the first group */
    uint64_t groups; /* to check; 0 for no such limit */
    double time;     /* 0 for no such limit; with neither limit, defaults apply */
    double shrink_time;
    double false_alarms; /* the chance of any, in a whole campaign; 0 for the default */
    enum ovid_strategy strategy;
    unsigned jobs;
    const struct ovid_dict *pins; /* may be NULL */
    bool shrink_pins;
    const volatile sig_atomic_t *interrupt; /* may be NULL */
    struct ovid_listener *listener;         /* may be NULL */
};

struct ovid_engine {
    struct ovid_subject *subject;
    const struct ovid_settings *settings;
    struct ovid_worker *workers; /* `jobs` of them, each started when it is first needed */
    struct ovid_reuse reuse;
};

/* Borrows both. */
void ovid_engine_init(struct ovid_engine *engine, struct ovid_subject *subject,
                      const struct ovid_settings *settings);
void ovid_engine_free(struct ovid_engine *engine);

/* Lets the subject end in good order. False if that shows that it was broken. */
bool ovid_engine_finish(struct ovid_engine *engine, struct ovid_error *err);

/* `relation` may be NULL. */
struct ovid_plan ovid_plan_for(const struct ovid_settings *settings,
                               const struct ovid_relation *relation);

/* Starts up to `wanted` more workers, waits a moment, and leaves the news of those that were busy.
 * False if one cannot start. */
bool ovid_engine_attend(struct ovid_engine *engine, double wanted, struct ovid_error *err);

/* Whether the subject builds and starts. Makes no run. */
bool ovid_engine_try_start(struct ovid_engine *engine, struct ovid_error *err);

/* Fills the finding from `arena`. False if the subject cannot be run at all. */
bool ovid_engine_check(struct ovid_engine *engine, const struct ovid_relation *relation,
                       struct ovid_arena *arena, struct ovid_finding *finding,
                       struct ovid_error *err);

static inline bool ovid_interrupted(const struct ovid_settings *settings)
{
    return settings->interrupt && *settings->interrupt;
}

static inline void ovid_notify(const struct ovid_settings *settings, enum ovid_event event,
                               const struct ovid_finding *finding)
{
    if (settings->listener)
        settings->listener->hear(settings->listener, event, finding);
}

#endif
