#include "engine/survey.h"

#include <math.h>

#include "base/clock.h"
#include "engine/exhibit.h"
#include "engine/features.h"
#include "engine/preview.h"

/* A cheap subject is surveyed finely; a dear one only until the region is roughly known. */
enum {
    FIRST_ROUND = 32,
    MOST_GROUPS = 20000,
    MOST_DRAWN = 10 * MOST_GROUPS,
    ROUGH = 60,
    FINE = 1000,
    FEWEST_GROUPS = 300
};
#define FINE_SECONDS 0.3
#define ROUGH_SECONDS 1.0
#define SHARE_OF_SHRINK_TIME 0.25

struct surveyor {
    struct ovid_prober prober;
    struct ovid_features features;
    struct ovid_group group; /* drawn up to its first run */
    struct ovid_arena scratch;
    size_t failures;
};

static void take_round(struct surveyor *surveyor, const struct ovid_plan *plan)
{
    const struct ovid_prober *prober = &surveyor->prober;

    for (const struct ovid_probe *probe = prober->probes; probe < prober->probes + prober->count;
         probe++) {
        if (!probe->done || probe->end.outcome == OVID_DISCARDED ||
            surveyor->features.rows == MOST_GROUPS)
            continue;
        ovid_group_start(&surveyor->group, plan, probe->group);
        ovid_arena_reset(&surveyor->scratch);
        ovid_features_add(&surveyor->features, ovid_exhibit(&surveyor->group, &surveyor->scratch),
                          probe->end.outcome != OVID_HELD);
        surveyor->failures += probe->end.outcome != OVID_HELD;
    }
}

static bool knows_enough(const struct surveyor *surveyor, double seconds,
                         uint64_t groups_to_failure)
{
    size_t rows = surveyor->features.rows, passes = rows - surveyor->failures;

    if (seconds < FINE_SECONDS)
        return rows == MOST_GROUPS || OVID_MIN(surveyor->failures, passes) >= FINE;
    return rows == MOST_GROUPS ||
           ((rows >= FEWEST_GROUPS || seconds > ROUGH_SECONDS) &&
            (surveyor->failures >= ROUGH || rows >= 4 * ROUGH * groups_to_failure));
}

void ovid_survey(struct ovid_engine *engine, const struct ovid_plan *plan, struct ovid_arena *arena,
                 struct ovid_finding *finding)
{
    const struct ovid_settings *settings = engine->settings;
    double started = ovid_now();
    struct surveyor surveyor = {
        .prober = {.engine = engine,
                   .relation = plan->relation,
                   .deadline = started + SHARE_OF_SHRINK_TIME * settings->shrink_time,
                   .impatient = true,
                   .past_failures = true},
        .features = {.most_rows = MOST_GROUPS},
        .failures = 1};
    struct ovid_runner idle = ovid_idle_runner();
    struct ovid_error ignored;
    bool able = true;

    ovid_evaluator_init(&surveyor.group.ev, engine->subject->spec, &idle);
    surveyor.group.ev.may_suspend = true;
    ovid_features_add(&surveyor.features, finding->counterexample, true);
    for (uint64_t drawn = 0;
         able && drawn < MOST_DRAWN && ovid_now() < surveyor.prober.deadline &&
         !ovid_interrupted(settings) &&
         !knows_enough(&surveyor, ovid_now() - started, finding->tally.checked);) {
        ovid_prober_clear(&surveyor.prober);
        for (uint64_t end = drawn + FIRST_ROUND + drawn / 2; drawn < end; drawn++)
            ovid_prober_add(&surveyor.prober, settings->first + drawn, 0, NULL);
        able = ovid_prober_run(&surveyor.prober, &ignored);
        take_round(&surveyor, plan);
    }
    finding->surveyed = surveyor.features.rows - 1;
    finding->region = ovid_features_region(&surveyor.features, arena);
    ovid_tally_widen(&finding->tally, &surveyor.prober.tally);
    ovid_arena_free(&surveyor.features.arena);
    ovid_arena_free(&surveyor.scratch);
    ovid_evaluator_free(&surveyor.group.ev);
    ovid_prober_free(&surveyor.prober);
}
