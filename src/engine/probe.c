#include "engine/probe.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"

#define PIECE_SECONDS 0.02

struct piece {
    size_t first, count; /* no count while its worker has none */
    double started;
};

struct batch {
    struct ovid_prober *prober;
    struct piece pieces[OVID_MAX_JOBS];
    bool *taken;
    size_t next, end; /* all before `next` are taken; those from `end` on do not matter */
    unsigned busy;
};

void ovid_prober_clear(struct ovid_prober *prober)
{
    prober->count = 0;
    ovid_arena_reset(&prober->arena);
}

void ovid_prober_add(struct ovid_prober *prober, uint64_t group, uint64_t repeat,
                     const struct ovid_record *script)
{
    OVID_RESERVE(prober->probes, prober->capacity, prober->count + 1);
    prober->probes[prober->count++] =
        (struct ovid_probe){.group = group, .repeat = repeat, .script = script};
}

void ovid_prober_free(struct ovid_prober *prober)
{
    free(prober->probes);
    ovid_arena_free(&prober->arena);
}

static bool has_work(struct batch *batch)
{
    while (batch->next < batch->end && batch->taken[batch->next])
        batch->next++;
    return batch->next < batch->end && ovid_now() < batch->prober->deadline;
}

static void hand_out(struct batch *batch, unsigned job)
{
    struct ovid_prober *prober = batch->prober;
    struct ovid_engine *engine = prober->engine;
    struct ovid_worker *worker = &engine->workers[job];
    struct piece *piece = &batch->pieces[job];
    double most = fmin(ceil((double)batch->end / engine->settings->jobs),
                       fmax(prober->piece, engine->subject->at_once));
    struct ovid_errand errand = {(uint32_t)(prober->relation - engine->subject->spec->relations),
                                 prober->want};
    const struct ovid_record *last = NULL;

    *piece = (struct piece){batch->next, 0, ovid_now()};
    ovid_worker_begin(worker, engine, OVID_ASK_PROBES, &errand, sizeof errand);
    for (size_t i = piece->first; i < batch->end && !batch->taken[i] && (double)piece->count < most;
         i++, piece->count++) {
        const struct ovid_probe *probe = &prober->probes[i];
        struct ovid_probe_order order = {probe->group, probe->repeat,
                                         !probe->script          ? OVID_NO_SCRIPT
                                         : probe->script == last ? OVID_SAME_SCRIPT
                                                                 : OVID_NEW_SCRIPT};
        ovid_buffer_add(&worker->outbox, &order, sizeof order);
        if (order.script == OVID_NEW_SCRIPT)
            ovid_encode_record(&worker->outbox, last = probe->script);
        batch->taken[i] = true;
    }
    worker->board->group = 0;
    ovid_worker_ask(worker);
    batch->busy++;
    if (prober->budget && prober->budget->started == 0)
        prober->budget->started = piece->started;
}

static void note_failure(struct batch *batch, const struct ovid_probe *probe)
{
    if (!batch->prober->past_failures)
        batch->end = OVID_MIN(batch->end, (size_t)(probe - batch->prober->probes) + 1);
}

/* False if the worker should be replaced. */
static bool take_answers(struct batch *batch, struct ovid_worker *worker, const struct piece *piece)
{
    struct ovid_prober *prober = batch->prober;
    double took = ovid_now() - piece->started, count = (double)piece->count;
    struct ovid_reader sent = ovid_worker_answer(worker, prober->engine, took);
    size_t size = (size_t)(sent.end - sent.at);
    const char *copy = ovid_arena_copy(&prober->arena, sent.at, size);
    struct ovid_reader reader = {copy, copy + size, false};
    bool sound = true;

    for (struct ovid_probe *probe = prober->probes + piece->first;
         probe < prober->probes + piece->first + piece->count && reader.at < reader.end; probe++) {
        ovid_read_raw(&reader, &probe->end, sizeof probe->end);
        probe->wanted = ovid_read_block(&reader);
        probe->done = true;
        if (probe->end.outcome < OVID_VIOLATED)
            continue;
        struct ovid_reader endings = ovid_read_block(&reader);
        probe->endings = ovid_decode_endings(&endings, &prober->arena, &probe->ending_count);
        note_failure(batch, probe);
        sound &= !ovid_ends_worker(probe->end);
    }
    ovid_tally_widen(&prober->tally, &worker->board->tally);
    if (took > PIECE_SECONDS || count >= floor(prober->piece))
        prober->piece = fmin(count * PIECE_SECONDS / took, 4 * count);
    return sound && !worker->board->grown;
}

static void take_death(struct batch *batch, const struct ovid_worker *worker,
                       const struct piece *piece)
{
    struct ovid_prober *prober = batch->prober;
    struct ovid_probe *probe =
        &prober->probes[piece->first + OVID_MIN(worker->board->group, piece->count - 1)];

    OVID_APPEND(&prober->arena, probe->endings, probe->ending_count,
                ovid_worker_ending(worker, prober->engine->subject->spec, &prober->arena));
    probe->end =
        (struct ovid_group_end){.outcome = OVID_FAULTED, .fault = probe->endings->fault.kind};
    probe->wanted = (struct ovid_reader){0};
    probe->done = true;
    note_failure(batch, probe);
}

static void take_news(struct batch *batch, unsigned job)
{
    struct ovid_worker *worker = &batch->prober->engine->workers[job];
    struct piece *piece = &batch->pieces[job];

    if (worker->news != OVID_SAID_DONE)
        take_death(batch, worker, piece);
    else if (!take_answers(batch, worker, piece))
        ovid_worker_stop(worker);
    for (size_t i = piece->first; i < piece->first + piece->count; i++)
        batch->taken[i] = batch->prober->probes[i].done;
    batch->next = OVID_MIN(batch->next, piece->first);
    piece->count = 0;
    batch->busy--;
}

static void abandon(struct batch *batch, size_t from)
{
    for (unsigned job = 0; job < batch->prober->engine->settings->jobs; job++) {
        if (batch->pieces[job].count && batch->pieces[job].first >= from) {
            ovid_worker_stop(&batch->prober->engine->workers[job]);
            batch->pieces[job].count = 0;
            batch->busy--;
        }
    }
}

bool ovid_prober_run(struct ovid_prober *prober, struct ovid_error *err)
{
    struct ovid_engine *engine = prober->engine;
    struct batch batch = {.prober = prober,
                          .taken = OVID_NEW(&prober->arena, bool, prober->count + 1),
                          .end = prober->count};
    unsigned jobs = engine->settings->jobs;
    bool able = true;

    while (able && (batch.busy || has_work(&batch)) && !ovid_interrupted(engine->settings)) {
        for (unsigned job = 0; job < jobs; job++)
            if (engine->workers[job].state == OVID_READY && has_work(&batch))
                hand_out(&batch, job);
        able = ovid_engine_attend(engine, has_work(&batch) ? (double)(batch.end - batch.next) : 0,
                                  err);
        for (unsigned job = 0; job < jobs; job++)
            if (batch.pieces[job].count && engine->workers[job].news != OVID_SAW_NOTHING)
                take_news(&batch, job);
        abandon(&batch, prober->impatient && ovid_now() > prober->deadline ? 0 : batch.end);
        if (prober->budget)
            ovid_budget_tick(prober->budget);
    }
    abandon(&batch, 0);
    /* Whether a later one got done depends on the jobs. */
    for (size_t i = batch.end; i < prober->count; i++)
        prober->probes[i].done = false;
    return able;
}

void ovid_probe_blame(const struct ovid_probe *probe, struct ovid_sweep *sweep)
{
    sweep->failed = true;
    sweep->group = probe->group;
    sweep->repeat = probe->repeat;
    sweep->scripted = probe->script;
    if (probe->script)
        ovid_record_copy(&sweep->script, probe->script);
    sweep->endings = NULL;
    sweep->ending_count = 0;
    for (uint32_t i = 0; i < probe->ending_count; i++)
        OVID_APPEND(&sweep->arena, sweep->endings, sweep->ending_count,
                    ovid_copy_ending(&probe->endings[i], &sweep->arena));
}
