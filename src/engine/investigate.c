#include "engine/investigate.h"

#include "base/clock.h"
#include "engine/exhibit.h"
#include "engine/replay.h"
#include "engine/shrink/shrink.h"
#include "value/compare.h"

enum {
    MOST_RERUNS = 5,
    OTHER_SEEDS = 8,
    PROBES_INSIDE = 200,
    PROBES_OUTSIDE = 20,
    TIMEOUT_FACTOR = 10
};
#define SHORTEST_TIMEOUT 0.1
#define CHEAP_RUN 0.1

/* Shrinking must not slip from one failure to another. */
struct signature {
    enum ovid_outcome outcome;
    enum ovid_fault_kind fault;
    uint32_t where;
    uint64_t cause; /* the signal, status or exception, which comes first in a message */
};

struct inquiry {
    struct ovid_trial trial;
    struct ovid_replay replay;
    const struct ovid_settings *settings;
    struct ovid_arena *arena;
    struct ovid_finding *finding;
    struct ovid_counterexample *first;
    struct ovid_record original;
    struct signature signature;
    struct ovid_fault breakdown; /* why the subject cannot be run, if it has a message */
    double deadline;
    bool isolate; /* a fresh process for each attempt */
};

static struct signature signature_of(const struct ovid_group *group)
{
    const struct ovid_fault *fault = &group->ev.fault;

    if (group->outcome != OVID_FAULTED)
        return (struct signature){group->outcome, OVID_NO_FAULT, group->next, 0};
    struct ovid_place place = ovid_place_of_fault(&group->ev);
    /* A message with a place is about a value, which shrinking changes. */
    bool has_cause = !place.source && fault->kind != OVID_TIMEOUT && fault->message;
    return (struct signature){
        group->outcome, fault->kind, place.source ? place.start : 0,
        has_cause ? ovid_hash_bytes(0, fault->message, strcspn(fault->message, ":\n")) : 0};
}

static bool fails_alike(const struct inquiry *inquiry)
{
    struct signature found = signature_of(&inquiry->replay.group), wanted = inquiry->signature;

    return !inquiry->replay.gave_up && found.outcome == wanted.outcome &&
           found.fault == wanted.fault && found.where == wanted.where &&
           found.cause == wanted.cause;
}

static bool rerun(struct inquiry *inquiry, const struct ovid_record *script)
{
    ovid_worker_stop(&inquiry->replay.worker);
    ovid_replay(&inquiry->replay, inquiry->first->group, script);
    return fails_alike(inquiry);
}

static bool same_outputs(const struct ovid_counterexample *a, const struct ovid_counterexample *b)
{
    for (uint32_t i = 0; i < a->run_count && i < b->run_count; i++)
        if (ovid_is_set(a->runs[i].out) && ovid_is_set(b->runs[i].out) &&
            !ovid_alike(a->runs[i].out, b->runs[i].out, OVID_IDENTICAL))
            return false;
    return true;
}

static void note_breakdown(struct inquiry *inquiry, const struct ovid_counterexample *example)
{
    const struct ovid_group *group = &inquiry->replay.group;

    if (group->outcome == OVID_FAULTED && group->ev.fault.kind == OVID_BROKEN)
        inquiry->breakdown = (struct ovid_fault){
            .place = group->ev.fault.place, .message = example->message, .hint = example->hint};
}

/* Once is enough for a failure that comes back just as it was. */
static void test_stability(struct inquiry *inquiry)
{
    struct ovid_counterexample *first = inquiry->first;

    inquiry->deadline = ovid_now() + inquiry->settings->shrink_time;
    do {
        bool failed = rerun(inquiry, &inquiry->original);
        if (inquiry->replay.gave_up)
            return;
        struct ovid_counterexample *again = ovid_exhibit(&inquiry->replay.group, inquiry->arena);
        note_breakdown(inquiry, again);
        first->reruns++;
        first->failed_reruns += failed;
        first->outputs_vary |= !same_outputs(first, again);
        if (failed) /* only a rerun keeps what a function printed */
            first->message = again->message;
    } while ((first->outputs_vary || first->failed_reruns < first->reruns ||
              inquiry->replay.engine->subject->spec->measures) &&
             first->reruns < MOST_RERUNS && ovid_now() < inquiry->deadline);
}

/* A hang met on the way must not use up the time, so runs get little more than the slowest took. */
static void hurry(struct inquiry *inquiry)
{
    inquiry->replay.deadline = inquiry->deadline;
    inquiry->replay.timeout_cap = fmax(SHORTEST_TIMEOUT, TIMEOUT_FACTOR * inquiry->replay.slowest);
}

static void take_time(struct inquiry *inquiry)
{
    inquiry->replay.deadline = inquiry->replay.timeout_cap = INFINITY;
}

static enum ovid_attempt attempt(struct ovid_trial *trial, const struct ovid_record *script)
{
    struct inquiry *inquiry = (struct inquiry *)trial;

    if (ovid_now() > inquiry->deadline || ovid_interrupted(inquiry->settings))
        return OVID_OUT_OF_TIME;
    if (inquiry->isolate)
        ovid_worker_stop(&inquiry->replay.worker);
    else
        hurry(inquiry);
    ovid_replay(&inquiry->replay, inquiry->first->group, script);
    inquiry->first->shrink_attempts++;
    ovid_notify(inquiry->settings, OVID_SHRINKING, inquiry->finding);
    return inquiry->replay.gave_up ? OVID_OUT_OF_TIME
           : fails_alike(inquiry)  ? OVID_STILL_FAILS
                                   : OVID_NO_LONGER_FAILS;
}

/* NULL if it finds nothing smaller that also fails in a fresh process with the full timeout. */
static struct ovid_counterexample *shrink(struct inquiry *inquiry, bool *vanished)
{
    struct ovid_record best = {0};
    struct ovid_counterexample *shrunk = NULL;

    ovid_record_copy(&best, &inquiry->original);
    inquiry->replay.deadline = inquiry->deadline;
    struct ovid_shrunk result = ovid_shrink(&inquiry->trial, &best);
    inquiry->first->shrink_cut_short = result.cut_short;
    take_time(inquiry);
    if (result.smaller && rerun(inquiry, &best))
        shrunk = ovid_exhibit(&inquiry->replay.group, inquiry->arena);
    *vanished = result.smaller && !shrunk && !inquiry->replay.gave_up;
    ovid_record_free(&best);
    return shrunk;
}

/* The first failure says little of how wrong the subject can be, so a few more groups are tried. */
static const struct ovid_counterexample *find_worst(struct inquiry *inquiry)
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
        if (fails_alike(inquiry) && replay->group.judgement.right_node &&
            ovid_gap_of(&replay->group.ev, &replay->group.judgement).size > worst->sides.gap)
            worst = ovid_exhibit(&replay->group, inquiry->arena);
    }
    return worst;
}

static void look_closer(struct inquiry *inquiry)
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

/* Rebuilds the failure from what the worker left. */
static void reenact(struct ovid_replay *replay, const struct ovid_sweep *sweep)
{
    static const struct ovid_fault mystery = {
        .kind = OVID_CRASH,
        .message = "the group failed beside the subject, but holds on the same outputs elsewhere",
        .hint = "the subject may have overwritten memory that is not its own"};
    struct ovid_group *group = &replay->group;

    replay->known = sweep->endings;
    replay->known_count = sweep->ending_count;
    group->repeat = sweep->repeat;
    ovid_replay(replay, sweep->group, sweep->scripted ? &sweep->script : NULL);
    replay->known_count = 0;
    if (!ovid_group_failed(group) || replay->gave_up) {
        group->outcome = OVID_FAULTED;
        group->ev.fault = sweep->ending_count && sweep->endings[0].fault.kind >= OVID_CRASH
                              ? sweep->endings[0].fault
                              : mystery;
    }
}

/* An error before the subject has given anything cannot be the subject's. */
static bool is_spec_error(const struct ovid_group *group)
{
    const struct ovid_evaluator *ev = &group->ev;

    for (uint32_t ordinal = 0; ordinal < ev->made_count + 2; ordinal++)
        if (ovid_run_at(ev, ordinal) && ovid_run_at(ev, ordinal)->state == OVID_DONE)
            return false;
    return group->outcome == OVID_FAULTED && ev->fault.kind < OVID_CRASH;
}

static void open_inquiry(struct inquiry *inquiry, const struct ovid_engine *engine,
                         const struct ovid_plan *plan, struct ovid_arena *arena,
                         struct ovid_finding *finding)
{
    *inquiry = (struct inquiry){.trial = {attempt, &inquiry->replay.record},
                                .settings = engine->settings,
                                .arena = arena,
                                .finding = finding};
    ovid_replay_init(&inquiry->replay, engine, plan);
}

static void close_inquiry(struct inquiry *inquiry)
{
    ovid_record_free(&inquiry->original);
    ovid_replay_free(&inquiry->replay);
}

/* Makes the replay's group the failure that is looked into. */
static void take_up(struct inquiry *inquiry)
{
    struct ovid_group *group = &inquiry->replay.group;

    inquiry->finding->counterexample = inquiry->first = ovid_exhibit(group, inquiry->arena);
    inquiry->signature = signature_of(group);
    ovid_record_copy(&inquiry->original, &inquiry->replay.record);
    note_breakdown(inquiry, inquiry->first);
}

/* A service that stalls on one request fails others too, so the lowest group that failed need not
 * be to blame. Each that may have been in flight is tried alone. */
static void find_culprit(struct inquiry *inquiry)
{
    struct ovid_replay *replay = &inquiry->replay;
    uint64_t first = inquiry->first->group,
             count = 2 * (uint64_t)replay->engine->subject->window * inquiry->settings->jobs;

    for (uint64_t i = 1; i < count && !ovid_interrupted(inquiry->settings); i++) {
        ovid_replay(replay, first + i, NULL);
        if (!fails_alike(inquiry))
            continue;
        take_up(inquiry);
        test_stability(inquiry);
        break;
    }
    if (inquiry->first->failed_reruns || inquiry->first->reason != OVID_TIMED_OUT)
        return;
    inquiry->finding->verdict = OVID_INCONCLUSIVE;
    inquiry->finding->note = "the service was too slow only while it had other requests; lower the "
                             "subject's `concurrency` and --jobs, or raise its `timeout`";
}

/* An answer too many gives later runs the wrong outputs, so the run that caused it lies among those
 * that were in flight. */
static void look_for_breakdown(struct inquiry *inquiry)
{
    struct ovid_replay *replay = &inquiry->replay;
    uint64_t window = replay->engine->subject->window, failed = inquiry->first->group;

    replay->deadline = ovid_now() + OVID_DEFAULT_SHRINK_SECONDS;
    for (uint64_t number = failed - OVID_MIN(window, failed - inquiry->settings->first);
         number < failed + window && !inquiry->breakdown.message && !replay->gave_up; number++) {
        ovid_replay(replay, number, NULL);
        if (!replay->gave_up && replay->group.outcome == OVID_FAULTED)
            note_breakdown(inquiry, ovid_exhibit(&replay->group, inquiry->arena));
    }
    take_time(inquiry);
}

/* A worker that answered once too often shows it only at its end. */
static void audit(struct inquiry *inquiry)
{
    struct ovid_error err;

    if (inquiry->replay.engine->subject->kind->finish && !inquiry->breakdown.message &&
        !ovid_workers_dismiss(&inquiry->replay.worker, 1, &err))
        inquiry->breakdown =
            (struct ovid_fault){.place = inquiry->replay.engine->subject->spec->subject,
                                .message = ovid_arena_printf(inquiry->arena, "%s", err.message)};
}

/* Whether the failure is the luck of its seed. */
static bool holds_by_other_seeds(struct inquiry *inquiry)
{
    struct ovid_replay *replay = &inquiry->replay;
    uint64_t repeat = replay->group.repeat;
    bool holds = false, varies = true;

    replay->deadline = ovid_now() + inquiry->settings->shrink_time;
    for (unsigned i = 1; i <= OTHER_SEEDS && varies && !holds && !replay->gave_up; i++) {
        replay->group.repeat = repeat + i;
        ovid_replay(replay, inquiry->first->group, &inquiry->original);
        holds = replay->group.outcome == OVID_HELD;
        varies = !same_outputs(inquiry->first, ovid_exhibit(&replay->group, inquiry->arena));
    }
    replay->group.repeat = repeat;
    take_time(inquiry);
    return holds;
}

static const char *blame_chance(struct inquiry *inquiry)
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

/* False if it turns out that the subject cannot be run. */
static bool pursue(struct inquiry *inquiry)
{
    const struct ovid_subject *subject = inquiry->replay.engine->subject;
    bool is_shared = subject->is_shared;

    ovid_notify(inquiry->settings, OVID_FOUND, inquiry->finding);
    test_stability(inquiry);
    audit(inquiry);
    bool vanished = inquiry->first->reruns && !inquiry->first->failed_reruns;
    if (vanished && !is_shared && subject->window > 1 && inquiry->first->reason == OVID_VIOLATION) {
        look_for_breakdown(inquiry);
        audit(inquiry);
    }
    if (inquiry->breakdown.message && !is_shared)
        return false;
    if (inquiry->breakdown.message)
        inquiry->finding->note =
            "the service has stopped answering; any request that was in flight may be the cause, "
            "and `concurrency = 1` with --jobs 1 tells which";
    else if (is_shared && vanished &&
             (inquiry->first->reason == OVID_TIMED_OUT || inquiry->first->reason == OVID_CRASHED))
        find_culprit(inquiry);
    if (!inquiry->finding->note)
        inquiry->finding->note = blame_chance(inquiry);
    look_closer(inquiry);
    return true;
}

bool ovid_investigate(const struct ovid_engine *engine, const struct ovid_plan *plan,
                      const struct ovid_sweep *sweep, struct ovid_arena *arena,
                      struct ovid_finding *finding, struct ovid_error *err)
{
    struct inquiry inquiry;
    const struct ovid_group *group = &inquiry.replay.group;

    open_inquiry(&inquiry, engine, plan, arena, finding);
    reenact(&inquiry.replay, sweep);
    take_up(&inquiry);
    finding->is_spec_error = is_spec_error(group);
    finding->verdict = finding->is_spec_error ? OVID_INCONCLUSIVE : OVID_FAIL;
    if (finding->is_spec_error)
        finding->note = "the spec met an error while it built the inputs; mend that to settle it";
    finding->tally.checked += !finding->is_spec_error;
    finding->tally.runs += finding->is_spec_error ? 0 : group->ev.submitted;
    bool able = (!inquiry.breakdown.message && pursue(&inquiry)) ||
                ovid_fault_to_error(&inquiry.breakdown, err);
    close_inquiry(&inquiry);
    return able;
}

/* The relation as if the rate's `expect` had to hold always. */
static struct ovid_relation insist(const struct ovid_relation *relation,
                                   const struct ovid_rate *rate, struct ovid_arena *arena)
{
    struct ovid_relation strict = *relation;

    strict.statements = OVID_NEW(arena, struct ovid_statement, relation->statement_count);
    for (uint32_t i = 0; i < relation->statement_count; i++) {
        strict.statements[i] = relation->statements[i];
        if (strict.statements[i].quantifier == OVID_RATE &&
            strict.statements[i].tally == rate->statement)
            strict.statements[i].quantifier = OVID_ALWAYS;
    }
    return strict;
}

void ovid_illustrate_rate(const struct ovid_engine *engine, const struct ovid_plan *plan,
                          struct ovid_arena *arena, struct ovid_finding *finding)
{
    const struct ovid_rate *rate = NULL;
    struct inquiry inquiry;

    for (uint32_t i = 0; !rate && i < finding->rate_count; i++)
        if (finding->rates[i].verdict == OVID_FAIL)
            rate = &finding->rates[i];
    if (!rate)
        return;
    struct ovid_relation strict = insist(plan->relation, rate, arena);
    struct ovid_plan strict_plan = *plan;
    strict_plan.relation = &strict;
    open_inquiry(&inquiry, engine, &strict_plan, arena, finding);
    inquiry.replay.deadline = ovid_now() + OVID_DEFAULT_SHRINK_SECONDS;
    for (uint64_t i = 0; i < finding->tally.checked + finding->tally.discarded && !inquiry.first &&
                         !inquiry.replay.gave_up;
         i++) {
        ovid_replay(&inquiry.replay, engine->settings->first + i, NULL);
        if (inquiry.replay.group.outcome == OVID_VIOLATED && !inquiry.replay.group.unchanged)
            take_up(&inquiry);
    }
    take_time(&inquiry);
    if (inquiry.first)
        pursue(&inquiry);
    close_inquiry(&inquiry);
}
