#include "engine/engine.h"

#include <stdlib.h>

#include "base/clock.h"
#include "engine/guided.h"
#include "engine/investigate.h"
#include "engine/repeats.h"
#include "engine/survey.h"
#include "engine/tightest.h"
#include "engine/verdict.h"

/* Seconds for a run from which relations share their sources. A quick command stays well below the
 * first even on a busy machine, so that its count of runs does not depend on the load. */
#define COSTLY 0.02
#define COSTLY_IF_STOCHASTIC 0.0005

enum { DEFAULT_STRATA = 100 };

void ovid_engine_init(struct ovid_engine *engine, struct ovid_subject *subject,
                      const struct ovid_settings *settings)
{
    *engine =
        (struct ovid_engine){.subject = subject,
                             .settings = settings,
                             .workers = ovid_alloc(settings->jobs * sizeof *engine->workers),
                             /* Measures are only comparable between runs that are close in time. */
                             .reuse = {.costly = subject->spec->measures ? INFINITY
                                                 : subject->stochastic   ? COSTLY_IF_STOCHASTIC
                                                                         : COSTLY}};
}

bool ovid_engine_finish(struct ovid_engine *engine, struct ovid_error *err)
{
    return !engine->subject->kind->finish ||
           ovid_workers_dismiss(engine->workers, engine->settings->jobs, err);
}

void ovid_engine_free(struct ovid_engine *engine)
{
    for (unsigned i = 0; i < engine->settings->jobs; i++)
        ovid_worker_free(&engine->workers[i]);
    free(engine->workers);
    ovid_buffer_free(&engine->reuse.log);
}

bool ovid_engine_try_start(struct ovid_engine *engine, struct ovid_error *err)
{
    return ovid_worker_make_ready(engine->workers, engine, false, err);
}

bool ovid_engine_attend(struct ovid_engine *engine, double wanted, struct ovid_error *err)
{
    struct ovid_worker *workers = engine->workers;
    unsigned jobs = engine->settings->jobs;
    bool starting[OVID_MAX_JOBS] = {0};

    for (unsigned i = 0; i < jobs; i++)
        wanted -= starting[i] = workers[i].state == OVID_STARTING;
    for (unsigned i = 0; i < jobs && wanted > 0; i++) {
        if (workers[i].state != OVID_ABSENT)
            continue;
        if (!ovid_worker_start(&workers[i], engine, false, err))
            return false;
        wanted -= starting[i] = true;
    }
    ovid_workers_wait(workers, jobs);
    for (unsigned i = 0; i < jobs; i++)
        if (starting[i] && workers[i].news != OVID_SAW_NOTHING &&
            !ovid_worker_greet(&workers[i], engine->subject->spec, err))
            return false;
    return true;
}

struct ovid_plan ovid_plan_for(const struct ovid_settings *settings,
                               const struct ovid_relation *relation)
{
    /* The interval of a rate needs independent groups. */
    bool stratified = settings->strategy == OVID_LATIN &&
                      !(relation && ovid_count_expects(relation, ovid_is_rate));

    return (struct ovid_plan){.relation = relation,
                              .seed = settings->seed,
                              .pins = settings->pins,
                              .keeps_pins = !settings->shrink_pins,
                              .strata = !stratified        ? 0
                                        : settings->groups ? settings->groups
                                                           : DEFAULT_STRATA};
}

static void examine_failure(struct ovid_engine *engine, const struct ovid_plan *plan,
                            struct ovid_arena *arena, struct ovid_finding *finding)
{
    const struct ovid_counterexample *example = finding->counterexample;

    if (finding->verdict != OVID_FAIL || finding->statistics || engine->settings->groups == 1 ||
        example->failed_reruns < example->reruns || example->outputs_vary ||
        example->reason == OVID_TIMED_OUT ||
        (engine->subject->is_shared && example->reason == OVID_CRASHED))
        return;
    ovid_survey(engine, plan, arena, finding);
    if (finding->surveyed && example->reason == OVID_VIOLATION)
        ovid_find_tightest(plan->relation, arena, finding);
}

/* All but the `expect sometimes mean`s, which each have a search of their own. */
static bool check_groups(struct ovid_engine *engine, const struct ovid_plan *plan,
                         struct ovid_arena *arena, struct ovid_finding *finding,
                         struct ovid_sweep *sweep, struct ovid_error *err)
{
    const struct ovid_relation *relation = plan->relation;

    if (ovid_count_expects(relation, ovid_is_repeated))
        return ovid_hear_groups(engine, plan, OVID_ALL_STATEMENTS, arena, finding, sweep, err);
    finding->verdict = OVID_PASS;
    if (relation->has_expect && ovid_count_expects(relation, ovid_is_sometimes_mean) ==
                                    ovid_count_expects(relation, ovid_is_expect))
        return true;
    /* A search would bias the share of groups in which something holds. */
    bool guided = engine->settings->strategy == OVID_GUIDED && !relation->tally_count;
    return (guided ? ovid_search_by_margin : ovid_sweep)(engine, relation, finding, sweep, err);
}

static bool seek_witnesses(struct ovid_engine *engine, const struct ovid_plan *plan,
                           struct ovid_arena *arena, struct ovid_finding *finding,
                           struct ovid_sweep *sweep, struct ovid_error *err)
{
    for (uint32_t i = 0;
         i < plan->relation->statement_count && !sweep->failed && finding->verdict != OVID_FAIL;
         i++) {
        struct ovid_finding search = {.name = finding->name, .verdict = OVID_INCONCLUSIVE};
        if (!ovid_is_sometimes_mean(&plan->relation->statements[i]))
            continue;
        ovid_tally_clear(&search.tally);
        if (!ovid_hear_groups(engine, plan, i, arena, &search, sweep, err))
            return false;
        if (finding->tally.checked || finding->tally.discarded)
            finding->tally.runs += search.tally.runs;
        else
            finding->tally = search.tally;
        if (search.verdict == OVID_FAIL || finding->verdict == OVID_PASS) {
            finding->verdict = search.verdict;
            finding->note = search.note;
            finding->statistics = search.statistics;
        }
    }
    return true;
}

bool ovid_engine_check(struct ovid_engine *engine, const struct ovid_relation *relation,
                       struct ovid_arena *arena, struct ovid_finding *finding,
                       struct ovid_error *err)
{
    struct ovid_plan plan = ovid_plan_for(engine->settings, relation);
    struct ovid_sweep sweep = {0};
    double started = ovid_now();

    *finding = (struct ovid_finding){.name = ovid_arena_printf(arena, "%s", relation->name),
                                     .verdict = OVID_INCONCLUSIVE};
    ovid_tally_clear(&finding->tally);
    bool able = check_groups(engine, &plan, arena, finding, &sweep, err) &&
                seek_witnesses(engine, &plan, arena, finding, &sweep, err);
    finding->seconds = ovid_now() - started;
    finding->needs_all_groups = !sweep.failed || sweep.scripted || plan.strata;
    if (able && sweep.failed) {
        /* Their idle connections could still tie up the service. */
        for (unsigned i = 0; engine->subject->is_shared && i < engine->settings->jobs; i++)
            ovid_worker_stop(&engine->workers[i]);
        finding->note = NULL;
        if (finding->statistics)
            finding->statistics->estimate.pairs = 0;
        finding->needs_all_groups |= sweep.repeat > 0;
        able = ovid_investigate(engine, &plan, &sweep, arena, finding, err);
        if (able)
            examine_failure(engine, &plan, arena, finding);
    } else if (able && !finding->counterexample) {
        ovid_decide(engine, relation, &sweep, arena, finding);
        ovid_illustrate_rate(engine, &plan, arena, finding);
        if (finding->verdict == OVID_PASS)
            ovid_find_tightest(relation, arena, finding);
    }
    ovid_arena_free(&sweep.arena);
    ovid_record_free(&sweep.script);
    return able;
}
