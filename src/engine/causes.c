#include "engine/causes.h"

#include "base/clock.h"
#include "engine/exhibit.h"

enum { OTHER_SEEDS = 8 };

void ovid_find_culprit(struct ovid_inquiry *inquiry)
{
    struct ovid_replay *replay = &inquiry->replay;
    uint64_t first = inquiry->first->group,
             count = 2 * (uint64_t)replay->engine->subject->window * inquiry->settings->jobs;

    for (uint64_t i = 1; i < count && !ovid_interrupted(inquiry->settings); i++) {
        ovid_replay(replay, first + i, NULL);
        if (!ovid_inquiry_fails_alike(inquiry))
            continue;
        ovid_inquiry_take_up(inquiry);
        ovid_inquiry_rerun(inquiry);
        break;
    }
    if (inquiry->first->failed_reruns || inquiry->first->reason != OVID_TIMED_OUT)
        return;
    inquiry->finding->verdict = OVID_INCONCLUSIVE;
    inquiry->finding->note = "the service was too slow only while it had other requests; lower the "
                             "subject's `concurrency` and --jobs, or raise its `timeout`";
}

void ovid_look_for_breakdown(struct ovid_inquiry *inquiry)
{
    struct ovid_replay *replay = &inquiry->replay;
    uint64_t window = replay->engine->subject->window, failed = inquiry->first->group;

    replay->deadline = ovid_now() + OVID_DEFAULT_SHRINK_SECONDS;
    for (uint64_t number = failed - OVID_MIN(window, failed - inquiry->settings->first);
         number < failed + window && !inquiry->breakdown.message && !replay->gave_up; number++) {
        ovid_replay(replay, number, NULL);
        if (!replay->gave_up && replay->group.outcome == OVID_FAULTED)
            ovid_inquiry_note_breakdown(inquiry, ovid_exhibit(&replay->group, inquiry->arena));
    }
    ovid_inquiry_take_time(inquiry);
}

void ovid_audit(struct ovid_inquiry *inquiry)
{
    struct ovid_error err;

    if (inquiry->replay.engine->subject->kind->finish && !inquiry->breakdown.message &&
        !ovid_workers_dismiss(&inquiry->replay.worker, 1, &err))
        inquiry->breakdown =
            (struct ovid_fault){.place = inquiry->replay.engine->subject->spec->subject,
                                .message = ovid_arena_printf(inquiry->arena, "%s", err.message)};
}

/* Whether the failure is the luck of its seed. */
static bool holds_by_other_seeds(struct ovid_inquiry *inquiry)
{
    struct ovid_replay *replay = &inquiry->replay;
    uint64_t repeat = replay->group.repeat;
    bool holds = false, varies = true;

    replay->deadline = ovid_now() + inquiry->settings->shrink_time;
    for (unsigned i = 1; i <= OTHER_SEEDS && varies && !holds && !replay->gave_up; i++) {
        replay->group.repeat = repeat + i;
        ovid_replay(replay, inquiry->first->group, &inquiry->original);
        holds = replay->group.outcome == OVID_HELD;
        varies = !ovid_same_outputs(inquiry->first, ovid_exhibit(&replay->group, inquiry->arena));
    }
    replay->group.repeat = repeat;
    ovid_inquiry_take_time(inquiry);
    return holds;
}

const char *ovid_blame_chance(struct ovid_inquiry *inquiry)
{
    const struct ovid_subject *subject = inquiry->replay.engine->subject;
    const struct ovid_counterexample *first = inquiry->first;

    if (first->reason != OVID_VIOLATION || inquiry->finding->rate_count)
        return NULL;
    if (first->outputs_vary)
        return subject->stochastic ? "the subject is random but does not follow `seed`, so single "
                                     "runs cannot be compared; "
                                     "pass it the seed, or compare means with `expect mean:`"
                                   : "the cause may be that the subject varies from run to run, "
                                     "though it is not declared "
                                     "stochastic; if it is meant to, set `stochastic = True` and "
                                     "use `expect mean:`";
    if (!subject->reads_seed || first->failed_reruns < first->reruns ||
        !holds_by_other_seeds(inquiry))
        return NULL;
    return subject->stochastic
               ? "this group holds under other seeds; if the relation is about averages, use "
                 "`expect mean:`"
               : "this group holds under other seeds, so the subject is random though it is not "
                 "declared "
                 "stochastic; set `stochastic = True`, and for averages use `expect mean:`";
}
