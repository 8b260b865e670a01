#include "subject/pipeline.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "value/compare.h"

enum { MOST_IDLE = 8, SATURATION = 1 << 20, BATCH = 32, NAP_MICROSECONDS = 100 };

static bool names_the_process(const struct ovid_definition *key)
{
    return strcmp(key->name, "timeout") != 0;
}

void ovid_pipeline_prepare(struct ovid_subject *subject, const struct ovid_dialect *dialect,
                           struct ovid_reach *reach)
{
    struct ovid_pipeline *pipeline = (struct ovid_pipeline *)subject;
    const struct ovid_spec *spec = subject->spec;

    pipeline->dialect = dialect;
    for (uint32_t i = 0; i < spec->key_count; i++)
        pipeline->varies |=
            names_the_process(&spec->keys[i]) && !ovid_key_is_constant(&spec->keys[i]);
    for (uint32_t slot = OVID_SEED; slot < spec->input_end; slot++)
        ovid_reach_name(reach, slot);
    subject->window = spec->measures ? 1 : OVID_WINDOW;
}

static void drop_idle(struct ovid_pipeline *pipeline)
{
    unsigned idle = 0;

    for (struct ovid_conversation **link = &pipeline->conversations; *link;) {
        struct ovid_conversation *each = *link;
        if (each->count || ++idle <= MOST_IDLE) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        ovid_resident_free(&each->resident);
        ovid_arena_free(&each->arena);
        free(each);
    }
}

/* NULL with a fault. */
static struct ovid_conversation *find_conversation(struct ovid_pipeline *pipeline,
                                                   struct ovid_evaluator *ev, struct ovid_run *run)
{
    const struct ovid_spec *spec = ev->spec;
    struct ovid_value *values = ovid_items(&ev->arena, spec->key_count),
                      identity = ovid_list(values, spec->key_count);

    for (uint32_t i = 0; i < spec->key_count; i++)
        if (!ovid_is_set(values[i] = ovid_key_value(
                             &(struct ovid_keys){.ev = ev, .run = run},
                             names_the_process(&spec->keys[i]) ? &spec->keys[i] : NULL)))
            return NULL;
    for (struct ovid_conversation *each = pipeline->conversations; each; each = each->next)
        if (ovid_alike(each->identity, identity, OVID_IDENTICAL))
            return each;
    drop_idle(pipeline);
    struct ovid_conversation *made = ovid_alloc(sizeof *made);
    made->dialect = pipeline->dialect;
    made->key = ovid_spec_key(spec, pipeline->subject.kind->key);
    made->identity = ovid_value_copy(&made->arena, identity);
    made->next = pipeline->conversations;
    return pipeline->conversations = made;
}

bool ovid_pipeline_start(struct ovid_subject *subject, struct ovid_error *err)
{
    struct ovid_pipeline *pipeline = (struct ovid_pipeline *)subject;
    struct ovid_evaluator ev;

    signal(SIGPIPE, SIG_IGN);
    if (pipeline->varies)
        return true;
    ovid_evaluator_init(&ev, subject->spec, NULL);
    bool started = ovid_conversation_open(find_conversation(pipeline, &ev, NULL), &ev, NULL) ||
                   ovid_fault_to_error(&ev.fault, err);
    ovid_evaluator_free(&ev);
    return started;
}

/* A program may have files to close, or coverage to write. */
bool ovid_pipeline_finish(struct ovid_subject *subject, struct ovid_error *err)
{
    struct ovid_pipeline *pipeline = (struct ovid_pipeline *)subject;
    double deadline = ovid_now() + OVID_LEAVING_SECONDS;
    bool waiting = true;

    while (waiting && ovid_now() < deadline) {
        waiting = false;
        for (struct ovid_conversation *each = pipeline->conversations; each; each = each->next) {
            if (each->resident.pid)
                ovid_resident_close_input(&each->resident);
            waiting |= each->resident.pid != 0;
        }
        if (waiting)
            ovid_conversations_wait(pipeline->conversations);
    }
    for (struct ovid_conversation *each = pipeline->conversations; each; each = each->next)
        if (!ovid_conversation_audit(each, subject->spec, err))
            return false;
    return true;
}

/* Large inputs, and processes that each serve few runs, must not pile up. */
static void weigh(struct ovid_pipeline *pipeline)
{
    size_t waiting = 0, busy = 0;

    for (const struct ovid_conversation *each = pipeline->conversations; each; each = each->next) {
        waiting += each->count ? each->resident.outbox.size : 0;
        busy += each->count > 0;
    }
    pipeline->subject.saturated = waiting > SATURATION || busy >= MOST_IDLE;
}

void ovid_pipeline_submit(struct ovid_runner *runner, struct ovid_evaluator *ev,
                          struct ovid_run *run)
{
    struct ovid_pipeline *pipeline = (struct ovid_pipeline *)runner;
    struct ovid_question question = {
        ev, run,
        ovid_subject_timeout(&pipeline->subject, &(struct ovid_keys){.ev = ev, .run = run})};
    struct ovid_conversation *conversation = question.timeout == 0 ? NULL
                                             : pipeline->varies
                                                 ? find_conversation(pipeline, ev, run)
                                                 : pipeline->conversations;

    if (!conversation || !ovid_conversation_ask(conversation, &question))
        ovid_run_fail(ev, run);
    weigh(pipeline);
}

void ovid_pipeline_collect(struct ovid_runner *runner)
{
    struct ovid_pipeline *pipeline = (struct ovid_pipeline *)runner;
    uint32_t settled = 0;

    /* Waking for each answer costs both sides more than a quick run does, so let some gather. */
    if (pipeline->last_settled < BATCH && pipeline->conversations->count > 2 * BATCH &&
        pipeline->conversations->resident.pid) {
        ovid_resident_watch(&pipeline->conversations->resident,
                            (struct pollfd[OVID_RESIDENT_FDS]){0});
        usleep(NAP_MICROSECONDS);
    }
    while (!settled) {
        ovid_conversations_wait(pipeline->conversations);
        for (struct ovid_conversation *each = pipeline->conversations; each; each = each->next)
            settled += ovid_conversation_settle(each);
    }
    pipeline->last_settled = settled;
    weigh(pipeline);
}
