#include "engine/sweep.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "engine/budget.h"

/* Long enough to hide the round trip, short enough to share the last groups evenly. */
#define STRETCH_SECONDS 0.02

enum { STARVING = 20 /* discards for a group */, MOST_SPARE = 1000 };

/* Neighbours that are both finished are merged, so there are at most two for each worker. */
struct span {
    uint64_t first, count;
    struct ovid_worker *worker; /* NULL once it is finished */
    double started;
    struct ovid_tally tally;
};

struct sweeper {
    struct ovid_engine *engine;
    const struct ovid_settings *settings;
    struct ovid_sweep *sweep;
    struct ovid_finding *finding; /* its tally holds all groups before the spans */
    struct ovid_budget budget;
    uint64_t relation, next;
    struct span *spans;
    unsigned span_count;
    double size; /* of the next stretch */
};

static double ahead(const struct sweeper *sweeper)
{
    return sweeper->span_count ? (double)(sweeper->next - sweeper->spans[0].first) : 0;
}

/* How many more groups are needed whatever becomes of those that are not counted yet. */
static double room(const struct sweeper *sweeper)
{
    return sweeper->sweep->failed ? 0 : ovid_budget_room(&sweeper->budget) - ahead(sweeper);
}

/* With few groups wanted and nearly all discarded, each round trip would bring only a few draws.
 * Then one worker takes all that is wanted, and replaces its discards by itself. */
static bool is_starving(const struct sweeper *sweeper)
{
    const struct ovid_tally *tally = &sweeper->finding->tally;

    return !sweeper->span_count && room(sweeper) <= fmin(sweeper->size, MOST_SPARE) &&
           tally->discarded - tally->discarded_after_runs > STARVING * (tally->checked + STARVING);
}

static void hand_out(struct sweeper *sweeper, struct ovid_worker *worker)
{
    double share = ceil((room(sweeper) + ahead(sweeper)) / sweeper->settings->jobs);
    struct ovid_stretch stretch = {
        .relation = sweeper->relation,
        .first = sweeper->next,
        .count = (uint64_t)fmin(fmin(room(sweeper), share),
                                fmax(sweeper->size, sweeper->engine->subject->at_once))};

    if (is_starving(sweeper)) {
        stretch.count = (uint64_t)room(sweeper);
        stretch.spare =
            (uint64_t)fmin(MOST_SPARE, ovid_budget_free_discards(&sweeper->budget) - room(sweeper));
    }
    sweeper->spans[sweeper->span_count++] = (struct span){.first = stretch.first,
                                                          .count = stretch.count + stretch.spare,
                                                          .worker = worker,
                                                          .started = ovid_now()};
    sweeper->next += stretch.count + stretch.spare;
    if (sweeper->budget.started == 0)
        sweeper->budget.started = ovid_now();
    worker->board->group = stretch.first;
    worker->board->stop = false;
    ovid_worker_begin(worker, sweeper->engine, OVID_ASK_GROUPS, &stretch, sizeof stretch);
    ovid_worker_ask(worker);
}

static void merge_finished(struct sweeper *sweeper)
{
    unsigned kept = 0;

    for (unsigned i = 0; i < sweeper->span_count; i++) {
        const struct span *span = &sweeper->spans[i];
        if (span->worker || (kept && sweeper->spans[kept - 1].worker))
            sweeper->spans[kept++] = *span;
        else
            ovid_tally_merge(kept ? &sweeper->spans[kept - 1].tally : &sweeper->finding->tally,
                             &span->tally);
    }
    sweeper->span_count = kept;
}

static void finish(struct span *span)
{
    span->tally = span->worker->board->tally;
    span->worker = NULL;
}

/* Later groups no longer matter; earlier ones may yet hold a failure with a lower number. */
static void take_failure(struct sweeper *sweeper, struct span *span)
{
    struct ovid_sweep *sweep = sweeper->sweep;
    struct ovid_worker *worker = span->worker;

    sweep->failed = true;
    sweep->group = OVID_MIN(worker->board->group - span->first, span->count - 1) + span->first;
    if (worker->news == OVID_SAID_FAILED) {
        struct ovid_reader reader = ovid_worker_answer(worker, sweeper->engine, 0);
        sweep->endings = ovid_decode_endings(&reader, &sweep->arena, &sweep->ending_count);
    } else {
        sweep->endings = NULL;
        sweep->ending_count = 0;
        OVID_APPEND(&sweep->arena, sweep->endings, sweep->ending_count,
                    ovid_worker_ending(worker, sweeper->engine->subject->spec, &sweep->arena));
    }
    while (&sweeper->spans[sweeper->span_count - 1] != span)
        if (sweeper->spans[--sweeper->span_count].worker)
            ovid_worker_stop(sweeper->spans[sweeper->span_count].worker);
    ovid_worker_stop(worker);
}

static void take_success(struct sweeper *sweeper, const struct span *span)
{
    double took = ovid_now() - span->started,
           done = (double)(span->worker->board->group - span->first);
    double fitting = done * STRETCH_SECONDS / took;

    if (fitting < done || done >= floor(sweeper->size))
        sweeper->size = fmin(fitting, 4 * done);
    ovid_worker_answer(span->worker, sweeper->engine, took);
    if (span->first + span->count == sweeper->next && !sweeper->budget.late)
        sweeper->next = span->worker->board->group; /* it may not have needed its spare groups */
    if (span->worker->board->grown)
        ovid_worker_stop(span->worker);
}

static bool advance(struct sweeper *sweeper, struct ovid_error *err)
{
    struct ovid_engine *engine = sweeper->engine;

    for (unsigned i = 0; i < sweeper->settings->jobs; i++)
        if (engine->workers[i].state == OVID_READY && room(sweeper) > 0)
            hand_out(sweeper, &engine->workers[i]);
    if (!ovid_engine_attend(engine, room(sweeper), err))
        return false;
    for (unsigned i = 0; i < sweeper->span_count; i++) {
        struct span *span = &sweeper->spans[i];
        if (!span->worker || span->worker->news == OVID_SAW_NOTHING)
            continue;
        if (span->worker->news == OVID_SAID_DONE)
            take_success(sweeper, span);
        else
            take_failure(sweeper, span);
        finish(span);
    }
    merge_finished(sweeper);
    return true;
}

/* Runs in flight are waited for when time is up: one of them may be a hang. */
static void watch_the_clock(struct sweeper *sweeper)
{
    ovid_budget_tick(&sweeper->budget);
    for (unsigned i = 0; sweeper->budget.late && i < sweeper->span_count; i++)
        if (sweeper->spans[i].worker)
            sweeper->spans[i].worker->board->stop = true;
}

static void abandon(struct sweeper *sweeper)
{
    for (unsigned i = 0; i < sweeper->span_count; i++) {
        if (sweeper->spans[i].worker) {
            ovid_worker_stop(sweeper->spans[i].worker);
            finish(&sweeper->spans[i]);
        }
    }
    merge_finished(sweeper);
}

bool ovid_sweep(struct ovid_engine *engine, const struct ovid_relation *relation,
                struct ovid_finding *finding, struct ovid_sweep *sweep, struct ovid_error *err)
{
    const struct ovid_settings *settings = engine->settings;
    struct sweeper sweeper = {
        .engine = engine,
        .settings = settings,
        .sweep = sweep,
        .finding = finding,
        .relation = (uint64_t)(relation - engine->subject->spec->relations),
        .budget = ovid_budget_for(settings, relation, finding),
        .next = settings->first,
        .spans = ovid_alloc((2 * settings->jobs + 1) * sizeof *sweeper.spans),
        .size = 1,
    };
    bool able = true;

    while (able && (sweeper.span_count || room(&sweeper) > 0) && !ovid_interrupted(settings)) {
        able = advance(&sweeper, err);
        watch_the_clock(&sweeper);
    }
    abandon(&sweeper);
    sweep->gave_up = ovid_budget_gave_up(&sweeper.budget);
    free(sweeper.spans);
    return able;
}
