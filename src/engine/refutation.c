#include "engine/refutation.h"

#include <math.h>

#include "base/clock.h"
#include "engine/exhibit.h"
#include "engine/replay.h"
#include "engine/shrink/shrink.h"

/* A smaller group must show its doubt this strongly, within twice the pairs that the first would
 * need for that. Else shrinking would end at an effect too faint to confirm. */
#define SCORE_TO_KEEP 4.0
enum { FEWEST_TRIED = 30 };

/* Apart, so that no test sees a seed that chose what it tests. */
enum {
    SHRINKING_SEEDS = OVID_MOST_REPEATS_OF_A_GROUP,
    FINAL_SEEDS = 2 * OVID_MOST_REPEATS_OF_A_GROUP
};

struct retrial {
    struct ovid_trial trial;
    struct ovid_replay replay;
    struct ovid_prober prober;
    const struct ovid_hearing *original;
    struct ovid_finding *finding;
    double most_pairs;
};

static struct ovid_hearing rehearing(const struct retrial *retrial,
                                     const struct ovid_record *script, uint64_t first_repeat)
{
    const struct ovid_hearing *original = retrial->original;

    return (struct ovid_hearing){.relation = original->relation,
                                 .group = original->group,
                                 .first_repeat = first_repeat,
                                 .script = script,
                                 .focus = original->claims[original->suspect].statement,
                                 .odds = original->odds};
}

/* False if there is no time for it. */
static bool step(struct retrial *retrial, struct ovid_hearing *hearing)
{
    struct ovid_prober *prober = &retrial->prober;
    struct ovid_error ignored;

    ovid_prober_clear(prober);
    size_t count = ovid_hearing_ask(hearing, prober);
    return ovid_prober_run(prober, &ignored) &&
           (ovid_hearing_take(hearing, prober->probes, count) || prober->probes[count - 1].done);
}

static enum ovid_attempt attempt(struct ovid_trial *trial, const struct ovid_record *script)
{
    struct retrial *retrial = (struct retrial *)trial;
    enum ovid_attempt outcome = OVID_NO_LONGER_FAILS;

    ovid_replay(&retrial->replay, retrial->original->group, script);
    retrial->finding->counterexample->shrink_attempts++;
    ovid_notify(retrial->prober.engine->settings, OVID_SHRINKING, retrial->finding);
    if (retrial->replay.gave_up || ovid_now() > retrial->prober.deadline)
        return OVID_OUT_OF_TIME;
    if (retrial->replay.group.outcome != OVID_HELD)
        return outcome;

    struct ovid_hearing hearing = rehearing(retrial, trial->made, SHRINKING_SEEDS);
    while (outcome == OVID_NO_LONGER_FAILS && hearing.state < OVID_SHOWN &&
           (double)hearing.repeats < retrial->most_pairs) {
        hearing.state = OVID_SCREENING;
        if (!step(retrial, &hearing))
            outcome = OVID_OUT_OF_TIME;
        else if ((hearing.state == OVID_IN_DOUBT || hearing.state == OVID_SUSPECTED) &&
                 hearing.doubt.aspect == retrial->original->doubt.aspect &&
                 hearing.doubt.score >= SCORE_TO_KEEP)
            outcome = OVID_STILL_FAILS;
    }
    ovid_hearing_free(&hearing);
    return outcome;
}

/* One repeat stands for the group; the sides are those of all. */
static struct ovid_counterexample *
exhibit(struct retrial *retrial, const struct ovid_hearing *hearing, struct ovid_arena *arena)
{
    const struct ovid_heard_claim *claim = &hearing->claims[hearing->suspect];
    struct ovid_replay *replay = &retrial->replay;

    replay->deadline = INFINITY;
    replay->group.repeat = hearing->telling_repeat;
    ovid_replay(replay, hearing->group, hearing->script);
    retrial->finding->statistics->estimate = ovid_hearing_estimate(hearing, arena);
    return ovid_exhibit_claim(&replay->group, claim->statement, claim->reading,
                              &retrial->finding->statistics->estimate, arena);
}

static void confirm(struct retrial *retrial, const struct ovid_record *script,
                    struct ovid_arena *arena)
{
    struct ovid_hearing hearing = rehearing(retrial, script, FINAL_SEEDS);
    const struct ovid_counterexample *first = retrial->finding->counterexample;

    while (hearing.state < OVID_SHOWN && step(retrial, &hearing))
        if (hearing.state == OVID_IN_DOUBT)
            ovid_hearing_confirm(&hearing, retrial->original->risk);
    if (hearing.state == OVID_REFUTED) {
        struct ovid_counterexample *shrunk = exhibit(retrial, &hearing, arena);
        shrunk->shrink_attempts = first->shrink_attempts;
        shrunk->shrink_cut_short = first->shrink_cut_short;
        retrial->finding->counterexample = shrunk;
    }
    ovid_hearing_free(&hearing);
}

void ovid_show_refutation(struct ovid_engine *engine, const struct ovid_plan *plan,
                          const struct ovid_hearing *hearing, struct ovid_arena *arena,
                          struct ovid_finding *finding)
{
    const struct ovid_claim *claim = &hearing->claims[hearing->suspect].claim;
    double score = fmax(ovid_claim_doubt(claim).score, 1), seconds = engine->settings->shrink_time;
    struct retrial retrial = {
        .trial = {attempt, &retrial.replay.record},
        .prober = {.engine = engine,
                   .relation = plan->relation,
                   .want = OVID_WANT_READINGS,
                   .impatient = true},
        .original = hearing,
        .finding = finding,
        .most_pairs =
            hearing->doubt.aspect == OVID_NO_EFFECT
                ? FEWEST_TRIED
                : fmax(FEWEST_TRIED, 2 * (double)claim->count * pow(SCORE_TO_KEEP / score, 2)),
    };
    struct ovid_record best = {0};

    ovid_replay_init(&retrial.replay, engine, plan);
    finding->counterexample = exhibit(&retrial, hearing, arena);
    ovid_notify(engine->settings, OVID_FOUND, finding);
    ovid_record_copy(&best, &retrial.replay.record);
    retrial.replay.deadline = retrial.prober.deadline = ovid_now() + seconds;
    struct ovid_shrunk result = ovid_shrink(&retrial.trial, &best);
    finding->counterexample->shrink_cut_short = result.cut_short;
    retrial.prober.deadline = ovid_now() + seconds;
    if (result.smaller)
        confirm(&retrial, &best, arena);
    ovid_record_free(&best);
    ovid_prober_free(&retrial.prober);
    ovid_replay_free(&retrial.replay);
}
