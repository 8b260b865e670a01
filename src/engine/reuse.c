#include "engine/reuse.h"

#include <math.h>

#include "engine/wire.h"

enum { LARGEST_LOG = 64 << 20 };

static bool is_costly(const struct ovid_reuse *reuse)
{
    return isfinite(reuse->costly) && reuse->seconds >= reuse->runs * reuse->costly;
}

void ovid_reuse_next_relation(struct ovid_reuse *reuse, bool is_last)
{
    reuse->needed = !is_last;
    if (is_costly(reuse))
        reuse->offered = reuse->log.size;
}

static void add_block(struct ovid_buffer *out, const struct ovid_buffer *from, size_t start,
                      size_t end)
{
    size_t block = ovid_open_block(out);

    if (end > start)
        ovid_buffer_add(out, from->data + start, end - start);
    ovid_close_block(out, block);
}

void ovid_reuse_brief(const struct ovid_reuse *reuse, size_t *sent, struct ovid_buffer *request)
{
    ovid_buffer_putc(request,
                     (char)(reuse->needed && is_costly(reuse) && reuse->log.size < LARGEST_LOG));
    add_block(request, &reuse->log, *sent, reuse->offered);
    *sent = reuse->offered;
}

void ovid_reuse_debrief(struct ovid_reuse *reuse, struct ovid_reader *answer)
{
    struct ovid_reader block = ovid_read_block(answer);

    if (reuse->log.size < LARGEST_LOG)
        ovid_buffer_add(&reuse->log, block.at, (size_t)(block.end - block.at));
}

static struct ovid_value key_of(struct ovid_memo *memo, const struct ovid_evaluator *ev)
{
    memo->key.size = 0;
    for (uint32_t slot = OVID_SEED; slot < ev->spec->input_end; slot++)
        ovid_encode(&memo->key, ev->source->values[slot]);
    return (struct ovid_value){
        .type = OVID_BYTES, .size = (uint32_t)memo->key.size, .text = memo->key.data};
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct ovid_memo *memo = (struct ovid_memo *)runner;
    const struct ovid_value *out =
        run == ev->source ? ovid_dict_find(memo->outputs, key_of(memo, ev)) : NULL;

    if (!out) {
        memo->subject->submit(memo->subject, ev, run);
        return;
    }
    ev->submitted--;
    ovid_run_finish(ev, run, *out);
}

static void collect(struct ovid_runner *runner)
{
    struct ovid_runner *subject = ((struct ovid_memo *)runner)->subject;

    subject->collect(subject);
}

struct ovid_runner *ovid_memo_brief(struct ovid_memo *memo, struct ovid_reader *request)
{
    char keeps;

    ovid_read_raw(request, &keeps, sizeof keeps);
    memo->keeps = keeps;
    memo->runner = (struct ovid_runner){submit, collect};
    memo->outputs = memo->outputs ? memo->outputs : ovid_dict_new(&memo->arena);
    for (struct ovid_reader block = ovid_read_block(request);
         block.at < block.end && !block.damaged;) {
        struct ovid_value key = ovid_decode(&block, &memo->arena),
                          out = ovid_decode(&block, &memo->arena);
        if (!block.damaged)
            ovid_dict_put(&memo->arena, memo->outputs, key, out);
    }
    return memo->outputs->size ? &memo->runner : memo->subject;
}

void ovid_memo_keep(struct ovid_memo *memo, const struct ovid_evaluator *ev)
{
    if (ev->source->state != OVID_DONE || memo->fresh.size > LARGEST_LOG)
        return;
    struct ovid_value key = key_of(memo, ev);
    if (ovid_dict_find(memo->outputs, key))
        return;
    ovid_encode(&memo->fresh, key);
    ovid_encode(&memo->fresh, ev->source->values[OVID_OUT]);
}

void ovid_memo_debrief(struct ovid_memo *memo, struct ovid_buffer *answer)
{
    add_block(answer, &memo->fresh, 0, memo->fresh.size);
    memo->fresh.size = 0;
}
