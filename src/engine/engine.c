#include "engine/engine.h"

#include <stdlib.h>

#include "base/clock.h"
#include "engine/investigate.h"
#include "engine/verdict.h"

void ovid_engine_init(struct ovid_engine *engine, struct ovid_subject *subject,
                      const struct ovid_settings *settings)
{
    *engine = (struct ovid_engine){subject, settings,
                                   ovid_alloc(settings->jobs * sizeof *engine->workers)};
}

void ovid_engine_free(struct ovid_engine *engine)
{
    if (engine->subject->kind->finish)
        ovid_workers_dismiss(engine->workers, engine->settings->jobs);
    for (unsigned i = 0; i < engine->settings->jobs; i++)
        ovid_worker_free(&engine->workers[i]);
    free(engine->workers);
}

bool ovid_engine_try_start(struct ovid_engine *engine, struct ovid_error *err)
{
    return ovid_worker_make_ready(engine->workers, engine, false, err);
}

bool ovid_engine_check(struct ovid_engine *engine, const struct ovid_relation *relation,
                       struct ovid_arena *arena, struct ovid_finding *finding,
                       struct ovid_error *err)
{
    struct ovid_plan plan = {relation, engine->settings->seed, engine->settings->pins,
                             !engine->settings->shrink_pins};
    struct ovid_sweep sweep = {0};
    double started = ovid_now();

    *finding = (struct ovid_finding){.name = ovid_arena_printf(arena, "%s", relation->name),
                                     .verdict = OVID_INCONCLUSIVE};
    ovid_tally_clear(&finding->tally);
    bool able = ovid_sweep(engine, relation, finding, &sweep, err);
    finding->seconds = ovid_now() - started;
    if (able && sweep.failed) {
        /* Their idle connections could still tie up the service. */
        for (unsigned i = 0; engine->subject->is_shared && i < engine->settings->jobs; i++)
            ovid_worker_stop(&engine->workers[i]);
        able = ovid_investigate(engine, &plan, &sweep, arena, finding, err);
    } else if (able) {
        ovid_decide(engine, relation, &sweep, arena, finding);
        ovid_illustrate_rate(engine, &plan, arena, finding);
    }
    ovid_arena_free(&sweep.arena);
    return able;
}
