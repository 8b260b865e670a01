#include "engine/replay.h"

#include "base/clock.h"

static bool must_give_up(struct ovid_replay *replay)
{
    return replay->gave_up =
               ovid_interrupted(replay->engine->settings) || ovid_now() > replay->deadline;
}

static struct ovid_ending_of_run ask_worker(struct ovid_replay *replay, struct ovid_evaluator *ev,
                                            const struct ovid_run *run)
{
    struct ovid_worker *worker = &replay->worker;
    struct ovid_error err;

    if (must_give_up(replay) || !ovid_worker_make_ready(worker, replay->engine, true, &err))
        return (struct ovid_ending_of_run){
            .fault = {.kind = OVID_BROKEN,
                      .message = must_give_up(replay)
                                     ? "given up"
                                     : ovid_arena_printf(&ev->arena, "%s", err.message)}};
    ovid_message_begin(&worker->outbox, OVID_ASK_RUN, &replay->timeout_cap, sizeof(double));
    for (uint32_t slot = OVID_SEED; slot < ev->spec->input_end; slot++)
        ovid_encode(&worker->outbox, run->values[slot]);
    double started = ovid_now();
    ovid_worker_ask(worker);
    do
        ovid_workers_wait(worker, 1);
    while (worker->news == OVID_SAW_NOTHING && !must_give_up(replay));

    double took = ovid_now() - started;
    if (worker->news != OVID_SAID_ENDING) {
        ovid_worker_stop(worker);
        if (worker->news == OVID_SAW_DEATH)
            replay->slowest = fmax(replay->slowest, took);
        return (struct ovid_ending_of_run){.fault =
                                               ovid_worker_fault(worker, ev->spec, &ev->arena)};
    }
    struct ovid_reader reader = ovid_worker_message(worker);
    uint32_t count;
    struct ovid_ending_of_run ending = *ovid_decode_endings(&reader, &ev->arena, &count);
    if (ending.fault.kind != OVID_TIMEOUT)
        replay->slowest = fmax(replay->slowest, took);
    return ending;
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct ovid_replay *replay = (struct ovid_replay *)runner;

    for (uint32_t i = 0; i < replay->known_count; i++) {
        if (replay->known[i].ordinal == run->ordinal) {
            ovid_apply_ending(ev, run, &replay->known[i]);
            return;
        }
    }
    struct ovid_ending_of_run ending = ask_worker(replay, ev, run);
    ovid_apply_ending(ev, run, &ending);
}

void ovid_replay_init(struct ovid_replay *replay, const struct ovid_engine *engine,
                      const struct ovid_plan *plan)
{
    struct ovid_evaluator *ev = &replay->group.ev;

    *replay = (struct ovid_replay){.runner = {submit, NULL},
                                   .engine = engine,
                                   .plan = plan,
                                   .timeout_cap = INFINITY,
                                   .deadline = INFINITY};
    ovid_evaluator_init(ev, engine->subject->spec, &replay->runner);
    ev->single_precision = engine->subject->single_precision;
    ev->chooser.record = &replay->record;
    replay->group.takes_readings = true;
}

void ovid_replay_free(struct ovid_replay *replay)
{
    ovid_worker_free(&replay->worker);
    ovid_evaluator_free(&replay->group.ev);
    ovid_record_free(&replay->record);
}

void ovid_replay(struct ovid_replay *replay, uint64_t number, const struct ovid_record *script)
{
    replay->gave_up = false;
    replay->group.ev.chooser.script = script;
    ovid_group_start(&replay->group, replay->plan, number);
}
