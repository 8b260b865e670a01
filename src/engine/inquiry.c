#include "engine/inquiry.h"

#include "base/clock.h"
#include "engine/exhibit.h"
#include "value/compare.h"

enum { MOST_RERUNS = 5, PROBES_INSIDE = 200, PROBES_OUTSIDE = 20, TIMEOUT_FACTOR = 10 };
#define SHORTEST_TIMEOUT 0.1
#define CHEAP_RUN 0.1

static struct ovid_signature signature_of(const struct ovid_group *group)
{
    const struct ovid_fault *fault = &group->ev.fault;

    if (group->outcome != OVID_FAULTED)
        return (struct ovid_signature){group->outcome, OVID_NO_FAULT, group->next, 0};
    struct ovid_place place = ovid_place_of_fault(&group->ev);
    /* A message with a place is about a value, which shrinking changes. */
    bool has_cause = !place.source && fault->kind != OVID_TIMEOUT && fault->message;
    return (struct ovid_signature){
        group->outcome, fault->kind, place.source ? place.start : 0,
        has_cause ? ovid_hash_bytes(0, fault->message, strcspn(fault->message, ":\n")) : 0};
}

bool ovid_inquiry_fails_alike(const struct ovid_inquiry *inquiry)
{
    struct ovid_signature found = signature_of(&inquiry->replay.group), wanted = inquiry->signature;

    return !inquiry->replay.gave_up && found.outcome == wanted.outcome &&
           found.fault == wanted.fault && found.where == wanted.where &&
           found.cause == wanted.cause;
}

static bool rerun(struct ovid_inquiry *inquiry, const struct ovid_record *script)
{
    ovid_worker_stop(&inquiry->replay.worker);
    ovid_replay(&inquiry->replay, inquiry->first->group, script);
    return ovid_inquiry_fails_alike(inquiry);
}

bool ovid_same_outputs(const struct ovid_counterexample *a, const struct ovid_counterexample *b)
{
    for (uint32_t i = 0; i < a->run_count && i < b->run_count; i++)
        if (ovid_is_set(a->runs[i].out) && ovid_is_set(b->runs[i].out) &&
            !ovid_alike(a->runs[i].out, b->runs[i].out, OVID_IDENTICAL))
            return false;
    return true;
}

void ovid_inquiry_note_breakdown(struct ovid_inquiry *inquiry,
                                 const struct ovid_counterexample *example)
{
    const struct ovid_group *group = &inquiry->replay.group;

    if (group->outcome == OVID_FAULTED && group->ev.fault.kind == OVID_BROKEN)
        inquiry->breakdown = (struct ovid_fault){
            .place = group->ev.fault.place, .message = example->message, .hint = example->hint};
}

void ovid_inquiry_rerun(struct ovid_inquiry *inquiry)
{
    struct ovid_counterexample *first = inquiry->first;

    inquiry->deadline = ovid_now() + inquiry->settings->shrink_time;
    do {
        bool failed = rerun(inquiry, &inquiry->original);
        if (inquiry->replay.gave_up)
            return;
        struct ovid_counterexample *again = ovid_exhibit(&inquiry->replay.group, inquiry->arena);
        ovid_inquiry_note_breakdown(inquiry, again);
        first->reruns++;
        first->failed_reruns += failed;
        first->outputs_vary |= !ovid_same_outputs(first, again);
        if (failed) /* only a rerun keeps what a function printed */
            first->message = again->message;
    } while ((first->outputs_vary || first->failed_reruns < first->reruns ||
              inquiry->replay.engine->subject->spec->measures) &&
             first->reruns < MOST_RERUNS && ovid_now() < inquiry->deadline);
}

/* A hang met on the way must not use up the time, so runs get little more than the slowest took. */
static void hurry(struct ovid_inquiry *inquiry)
{
    inquiry->replay.deadline = inquiry->deadline;
    inquiry->replay.timeout_cap = fmax(SHORTEST_TIMEOUT, TIMEOUT_FACTOR * inquiry->replay.slowest);
}

void ovid_inquiry_take_time(struct ovid_inquiry *inquiry)
{
    inquiry->replay.deadline = inquiry->replay.timeout_cap = INFINITY;
}

static enum ovid_attempt attempt(struct ovid_trial *trial, const struct ovid_record *script)
{
    struct ovid_inquiry *inquiry = (struct ovid_inquiry *)trial;

    if (ovid_now() > inquiry->deadline || ovid_interrupted(inquiry->settings))
        return OVID_OUT_OF_TIME;
    if (inquiry->isolate)
        ovid_worker_stop(&inquiry->replay.worker);
    else
        hurry(inquiry);
    ovid_replay(&inquiry->replay, inquiry->first->group, script);
    inquiry->first->shrink_attempts++;
    ovid_notify(inquiry->settings, OVID_SHRINKING, inquiry->finding);
    return inquiry->replay.gave_up             ? OVID_OUT_OF_TIME
           : ovid_inquiry_fails_alike(inquiry) ? OVID_STILL_FAILS
                                               : OVID_NO_LONGER_FAILS;
}

/* NULL if it finds nothing smaller that also fails in a fresh process with the full timeout. */
static struct ovid_counterexample *shrink(struct ovid_inquiry *inquiry, bool *vanished)
{
    struct ovid_record best = {0};
    struct ovid_counterexample *shrunk = NULL;

    ovid_record_copy(&best, &inquiry->original);
    inquiry->replay.deadline = inquiry->deadline;
    struct ovid_shrunk result = ovid_shrink(&inquiry->trial, &best);
    inquiry->first->shrink_cut_short = result.cut_short;
    ovid_inquiry_take_time(inquiry);
    if (result.smaller && rerun(inquiry, &best))
        shrunk = ovid_exhibit(&inquiry->replay.group, inquiry->arena);
    *vanished = result.smaller && !shrunk && !inquiry->replay.gave_up;
    ovid_record_free(&best);
    return shrunk;
}

/* The first failure says little of how wrong the subject can be, so a few more groups are tried. */
static const struct ovid_counterexample *find_worst(struct ovid_inquiry *inquiry)
{
    struct ovid_replay *replay = &inquiry->replay;
    const struct ovid_counterexample *worst = inquiry->first;
    unsigned probes = replay->slowest > CHEAP_RUN || inquiry->settings->groups == 1 ? 0
                      : replay->engine->subject->kind->is_tidy                      ? PROBES_INSIDE
                                                               : PROBES_OUTSIDE;

    hurry(inquiry);
    for (unsigned i = 1;
         i <= probes && !replay->gave_up && replay->group.ev.fault.kind != OVID_TIMEOUT; i++) {
        ovid_replay(replay, inquiry->first->group + i, NULL);
        if (ovid_inquiry_fails_alike(inquiry) && replay->group.judgement.right_node &&
            ovid_gap_of(&replay->group.ev, &replay->group.judgement).size > worst->sides.gap)
            worst = ovid_exhibit(&replay->group, inquiry->arena);
    }
    return worst;
}

void ovid_inquiry_shrink(struct ovid_inquiry *inquiry)
{
    struct ovid_counterexample *first = inquiry->first, *shown = NULL;
    bool vanished = false;

    if (first->reruns && first->failed_reruns == first->reruns) {
        inquiry->deadline = ovid_now() + inquiry->settings->shrink_time;
        shown = shrink(inquiry, &vanished);
    }
    /* One attempt may have damaged the worker for the next, or only been slow. */
    inquiry->isolate = vanished;
    if (vanished)
        shown = shrink(inquiry, &vanished);
    if (shown) {
        shown->reruns = first->reruns;
        shown->failed_reruns = first->failed_reruns;
        shown->outputs_vary = first->outputs_vary;
        shown->shrink_attempts = first->shrink_attempts;
        shown->shrink_cut_short = first->shrink_cut_short;
    } else {
        shown = OVID_NEW(inquiry->arena, struct ovid_counterexample, 1);
        *shown = *first;
    }
    if (first->reason == OVID_VIOLATION) {
        shown->worst = isnan(first->sides.gap) ? NULL : find_worst(inquiry);
        shown->hint = ovid_float_hint(&shown->sides, shown->worst ? &shown->worst->sides : NULL,
                                      inquiry->arena);
    }
    inquiry->finding->counterexample = shown;
}

void ovid_inquiry_open(struct ovid_inquiry *inquiry, const struct ovid_engine *engine,
                       const struct ovid_plan *plan, struct ovid_arena *arena,
                       struct ovid_finding *finding)
{
    *inquiry = (struct ovid_inquiry){.trial = {attempt, &inquiry->replay.record},
                                     .settings = engine->settings,
                                     .arena = arena,
                                     .finding = finding};
    ovid_replay_init(&inquiry->replay, engine, plan);
}

void ovid_inquiry_close(struct ovid_inquiry *inquiry)
{
    ovid_record_free(&inquiry->original);
    ovid_replay_free(&inquiry->replay);
}

void ovid_inquiry_take_up(struct ovid_inquiry *inquiry)
{
    struct ovid_group *group = &inquiry->replay.group;

    inquiry->finding->counterexample = inquiry->first = ovid_exhibit(group, inquiry->arena);
    inquiry->signature = signature_of(group);
    ovid_record_copy(&inquiry->original, &inquiry->replay.record);
    ovid_inquiry_note_breakdown(inquiry, inquiry->first);
}
