#include "engine/sweep.h"

#include <stdlib.h>

#include "base/clock.h"
#include "engine/rate.h"

enum {
    /* With no limit given: many groups of a cheap subject, and enough of a dear one. */
    DEFAULT_GROUPS = 1000000,
    DEFAULT_SECONDS = 1,
    DEFAULT_LEAST_GROUPS = 100,
    DEFAULT_MOST_SECONDS = 60,

    /* Discards that are put up with: at first, and more for each group checked. */
    FREE_DISCARDS = 100000,
    FREE_DISCARDS_EACH = 1000,
    COSTLY_DISCARDS = 1000,
    COSTLY_DISCARDS_EACH = 100,
};

/* Long enough to hide the round trip, short enough to share the last groups evenly. */
#define STRETCH_SECONDS 0.02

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
    uint64_t relation, wanted, next;
    double least; /* groups, unless a limit is given */
    struct span *spans;
    unsigned span_count;
    double size;    /* of the next stretch */
    double started; /* 0 until a worker is ready */
    bool late;
};

static double ahead(const struct sweeper *sweeper)
{
    return sweeper->span_count ? (double)(sweeper->next - sweeper->spans[0].first) : 0;
}

/* How many more groups are needed whatever becomes of those that are not counted yet. */
static double room(const struct sweeper *sweeper)
{
    const struct ovid_tally *tally = &sweeper->finding->tally;
    double checked = (double)tally->checked, wanted = (double)sweeper->wanted;
    double costly =
        fmin(COSTLY_DISCARDS + COSTLY_DISCARDS_EACH * checked, COSTLY_DISCARDS_EACH * wanted) -
        (double)tally->discarded_after_runs;
    double any = FREE_DISCARDS + FREE_DISCARDS_EACH * checked - (double)tally->discarded;

    return sweeper->late || sweeper->sweep->failed
               ? 0
               : fmin(wanted - checked, fmin(costly, any)) - ahead(sweeper);
}

static void hand_out(struct sweeper *sweeper, struct ovid_worker *worker)
{
    double share = ceil((room(sweeper) + ahead(sweeper)) / sweeper->settings->jobs);
    struct ovid_stretch stretch = {
        sweeper->relation, sweeper->next,
        (uint64_t)fmin(fmin(room(sweeper), share),
                       fmax(sweeper->size, sweeper->engine->subject->at_once))};

    sweeper->spans[sweeper->span_count++] = (struct span){
        .first = stretch.first, .count = stretch.count, .worker = worker, .started = ovid_now()};
    sweeper->next += stretch.count;
    if (sweeper->started == 0)
        sweeper->started = ovid_now();
    ovid_tally_clear(&worker->board->tally);
    worker->board->group = stretch.first;
    worker->board->stop = false;
    ovid_message_begin(&worker->outbox, OVID_ASK_GROUPS, &stretch, sizeof stretch);
    ovid_worker_ask(worker);
}

static bool employ(struct sweeper *sweeper, struct ovid_error *err)
{
    struct ovid_worker *workers = sweeper->engine->workers;
    unsigned jobs = sweeper->settings->jobs, starting = 0;

    for (unsigned i = 0; i < jobs; i++) {
        if (workers[i].state == OVID_READY && room(sweeper) > 0)
            hand_out(sweeper, &workers[i]);
        starting += workers[i].state == OVID_STARTING;
    }
    for (unsigned i = 0; i < jobs && starting < room(sweeper); i++) {
        if (workers[i].state != OVID_ABSENT)
            continue;
        if (!ovid_worker_start(&workers[i], sweeper->engine, false, err))
            return false;
        starting++;
    }
    return true;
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
    sweep->ending_count = 0;
    if (worker->news == OVID_SAID_FAILED) {
        for (struct ovid_reader reader = ovid_worker_message(worker);
             reader.at < reader.end && !reader.damaged;)
            OVID_APPEND(&sweep->arena, sweep->endings, sweep->ending_count,
                        ovid_decode_ending(&reader, &sweep->arena));
    } else {
        OVID_APPEND(&sweep->arena, sweep->endings, sweep->ending_count,
                    ((struct ovid_ending_of_run){
                        .ordinal = worker->board->pulse.ordinal,
                        .fault = ovid_worker_fault(worker, sweeper->engine->subject->spec,
                                                   &sweep->arena)}));
    }
    while (&sweeper->spans[sweeper->span_count - 1] != span)
        if (sweeper->spans[--sweeper->span_count].worker)
            ovid_worker_stop(sweeper->spans[sweeper->span_count].worker);
    ovid_worker_stop(worker);
}

static void take_success(struct sweeper *sweeper, const struct span *span)
{
    struct ovid_reader reader = ovid_worker_message(span->worker);
    double fitting = (double)span->count * STRETCH_SECONDS / (ovid_now() - span->started);
    char grown;

    if (fitting < (double)span->count || (double)span->count >= floor(sweeper->size))
        sweeper->size = fmin(fitting, 4 * (double)span->count);
    ovid_read_raw(&reader, &grown, sizeof grown);
    if (grown)
        ovid_worker_stop(span->worker);
}

static bool take_news(struct sweeper *sweeper, struct ovid_error *err)
{
    struct ovid_engine *engine = sweeper->engine;
    bool starting[OVID_MAX_JOBS] = {0};

    for (unsigned i = 0; i < sweeper->settings->jobs; i++)
        starting[i] = engine->workers[i].state == OVID_STARTING;
    ovid_workers_wait(engine->workers, sweeper->settings->jobs);
    for (unsigned i = 0; i < sweeper->settings->jobs; i++)
        if (starting[i] && engine->workers[i].news != OVID_SAW_NOTHING &&
            !ovid_worker_greet(&engine->workers[i], engine->subject->spec, err))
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
    const struct ovid_settings *settings = sweeper->settings;
    struct ovid_finding *finding = sweeper->finding;
    double checked = (double)finding->tally.checked;

    finding->seconds = sweeper->started == 0 ? 0 : ovid_now() - sweeper->started;
    double by_time = settings->time > 0 ? finding->seconds / settings->time
                     : settings->groups
                         ? 0
                         : fmax(fmin(finding->seconds / DEFAULT_SECONDS, checked / sweeper->least),
                                finding->seconds / DEFAULT_MOST_SECONDS);
    finding->progress = fmin(fmax(by_time, checked / (double)sweeper->wanted), 1);
    sweeper->late = by_time >= 1;
    for (unsigned i = 0; sweeper->late && i < sweeper->span_count; i++)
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
        .wanted = settings->groups     ? settings->groups
                  : settings->time > 0 ? INT64_MAX
                                       : DEFAULT_GROUPS,
        .next = settings->first,
        .spans = ovid_alloc((2 * settings->jobs + 1) * sizeof *sweeper.spans),
        .least = fmax(DEFAULT_LEAST_GROUPS, ovid_groups_for_rates(relation)),
        .size = 1,
    };
    bool able = true;

    while (able && (sweeper.span_count || room(&sweeper) > 0) &&
           !(sweep->interrupted = ovid_interrupted(settings))) {
        able = employ(&sweeper, err) && take_news(&sweeper, err);
        watch_the_clock(&sweeper);
        ovid_notify(settings, OVID_CHECKING, finding);
    }
    abandon(&sweeper);
    sweep->gave_up =
        !sweeper.late && !sweep->interrupted && finding->tally.checked < sweeper.wanted;
    free(sweeper.spans);
    return able;
}
