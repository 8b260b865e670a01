#include "engine/investigate.h"

#include "base/clock.h"
#include "engine/causes.h"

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

    for (uint32_t ordinal = 0; ordinal < ovid_ordinal_end(ev); ordinal++)
        if (ovid_run_at(ev, ordinal) && ovid_run_at(ev, ordinal)->state == OVID_DONE)
            return false;
    return group->outcome == OVID_FAULTED && ev->fault.kind < OVID_CRASH;
}

/* False if it turns out that the subject cannot be run. */
static bool pursue(struct ovid_inquiry *inquiry)
{
    const struct ovid_subject *subject = inquiry->replay.engine->subject;
    bool is_shared = subject->is_shared;

    ovid_notify(inquiry->settings, OVID_FOUND, inquiry->finding);
    ovid_inquiry_rerun(inquiry);
    ovid_audit(inquiry);
    bool vanished = inquiry->first->reruns && !inquiry->first->failed_reruns;
    if (vanished && !is_shared && subject->window > 1 && inquiry->first->reason == OVID_VIOLATION) {
        ovid_look_for_breakdown(inquiry);
        ovid_audit(inquiry);
    }
    if (inquiry->breakdown.message && !is_shared)
        return false;
    if (inquiry->breakdown.message)
        inquiry->finding->note =
            "the service has stopped answering; any request that was in flight may be the cause, "
            "and `concurrency = 1` with --jobs 1 tells which";
    else if (is_shared && vanished &&
             (inquiry->first->reason == OVID_TIMED_OUT || inquiry->first->reason == OVID_CRASHED))
        ovid_find_culprit(inquiry);
    if (!inquiry->finding->note)
        inquiry->finding->note = ovid_blame_chance(inquiry);
    ovid_inquiry_shrink(inquiry);
    return true;
}

bool ovid_investigate(const struct ovid_engine *engine, const struct ovid_plan *plan,
                      const struct ovid_sweep *sweep, struct ovid_arena *arena,
                      struct ovid_finding *finding, struct ovid_error *err)
{
    struct ovid_inquiry inquiry;
    const struct ovid_group *group = &inquiry.replay.group;

    ovid_inquiry_open(&inquiry, engine, plan, arena, finding);
    reenact(&inquiry.replay, sweep);
    ovid_inquiry_take_up(&inquiry);
    finding->is_spec_error = is_spec_error(group);
    finding->verdict = finding->is_spec_error ? OVID_INCONCLUSIVE : OVID_FAIL;
    if (finding->is_spec_error)
        finding->note = "the spec met an error while it built the inputs; mend that to settle it";
    finding->tally.checked += !finding->is_spec_error;
    finding->tally.runs += finding->is_spec_error ? 0 : group->ev.submitted;
    bool able = (!inquiry.breakdown.message && pursue(&inquiry)) ||
                ovid_fault_to_error(&inquiry.breakdown, err);
    ovid_inquiry_close(&inquiry);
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
    struct ovid_inquiry inquiry;

    for (uint32_t i = 0; !rate && i < finding->rate_count; i++)
        if (finding->rates[i].verdict == OVID_FAIL)
            rate = &finding->rates[i];
    if (!rate)
        return;
    struct ovid_relation strict = insist(plan->relation, rate, arena);
    struct ovid_plan strict_plan = *plan;
    strict_plan.relation = &strict;
    ovid_inquiry_open(&inquiry, engine, &strict_plan, arena, finding);
    inquiry.replay.deadline = ovid_now() + OVID_DEFAULT_SHRINK_SECONDS;
    for (uint64_t i = 0; i < finding->tally.checked + finding->tally.discarded && !inquiry.first &&
                         !inquiry.replay.gave_up;
         i++) {
        ovid_replay(&inquiry.replay, engine->settings->first + i, NULL);
        if (inquiry.replay.group.outcome == OVID_VIOLATED && !inquiry.replay.group.unchanged)
            ovid_inquiry_take_up(&inquiry);
    }
    ovid_inquiry_take_time(&inquiry);
    if (inquiry.first)
        pursue(&inquiry);
    ovid_inquiry_close(&inquiry);
}
