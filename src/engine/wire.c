#include "engine/wire.h"

#include <errno.h>
#include <sys/socket.h>

void ovid_message_begin(struct ovid_buffer *buffer, enum ovid_message message, const void *data,
                        size_t size)
{
    struct ovid_header header = {message, 0};

    buffer->size = 0;
    ovid_buffer_add(buffer, &header, sizeof header);
    ovid_buffer_add(buffer, data, size);
}

bool ovid_message_send(int channel, struct ovid_buffer *buffer)
{
    ((struct ovid_header *)buffer->data)->size = buffer->size - sizeof(struct ovid_header);
    for (size_t sent = 0; sent < buffer->size;) {
        ssize_t count = send(channel, buffer->data + sent, buffer->size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        sent += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

static void encode_ending(struct ovid_buffer *out, const struct ovid_run *run)
{
    const struct ovid_fault *fault = run->state == OVID_FAILED ? run->fault : NULL;

    ovid_encode(out, ovid_int(run->ordinal));
    ovid_encode(out, ovid_int(fault ? fault->kind : OVID_NO_FAULT));
    for (uint32_t slot = 0; !fault && slot < OVID_SEED; slot++)
        ovid_encode(out, ovid_is_set(run->values[slot]) ? run->values[slot] : ovid_none());
    if (!fault)
        return;
    ovid_encode(out, ovid_int(fault->cause));
    /* A worker is a fork, so the place points to the same source on both sides. */
    ovid_buffer_add(out, &fault->place, sizeof fault->place);
    ovid_encode(out, ovid_string(fault->message ? fault->message : ""));
    ovid_encode(out, fault->hint ? ovid_string(fault->hint) : ovid_none());
}

static const char *decode_text(struct ovid_reader *reader, struct ovid_arena *arena)
{
    struct ovid_value text = ovid_decode(reader, arena);

    return text.type == OVID_TEXT ? ovid_as_c_string(arena, text) : NULL;
}

static struct ovid_ending_of_run decode_ending(struct ovid_reader *reader, struct ovid_arena *arena)
{
    struct ovid_ending_of_run ending = {.ordinal = (uint32_t)ovid_decode(reader, arena).i};
    struct ovid_fault *fault = &ending.fault;

    fault->kind = (enum ovid_fault_kind)ovid_decode(reader, arena).i;
    for (uint32_t slot = 0; fault->kind == OVID_NO_FAULT && slot < OVID_SEED; slot++)
        ending.values[slot] = ovid_decode(reader, arena);
    if (fault->kind != OVID_NO_FAULT) {
        fault->cause = (uint32_t)ovid_decode(reader, arena).i;
        ovid_read_raw(reader, &fault->place, sizeof fault->place);
        fault->message = decode_text(reader, arena);
        fault->hint = decode_text(reader, arena);
    }
    if (reader->damaged || fault->kind > OVID_BROKEN)
        *fault = (struct ovid_fault){.kind = OVID_CRASH,
                                     .message = "the run's output is damaged, or nests too deeply"};
    return ending;
}

void ovid_encode_endings(struct ovid_buffer *out, const struct ovid_evaluator *ev)
{
    for (uint32_t ordinal = 0; ordinal < ovid_ordinal_end(ev); ordinal++) {
        const struct ovid_run *run = ovid_run_at(ev, ordinal);
        if (run && run->state >= OVID_DONE)
            encode_ending(out, run);
    }
}

struct ovid_ending_of_run *ovid_decode_endings(struct ovid_reader *reader, struct ovid_arena *arena,
                                               uint32_t *count)
{
    struct ovid_ending_of_run *endings = NULL;

    for (*count = 0; reader->at < reader->end && !reader->damaged;)
        OVID_APPEND(arena, endings, *count, decode_ending(reader, arena));
    return endings;
}

struct ovid_ending_of_run ovid_copy_ending(const struct ovid_ending_of_run *ending,
                                           struct ovid_arena *arena)
{
    struct ovid_ending_of_run copy = *ending;

    for (uint32_t slot = 0; copy.fault.kind == OVID_NO_FAULT && slot < OVID_SEED; slot++)
        copy.values[slot] = ovid_value_copy(arena, copy.values[slot]);
    if (copy.fault.message)
        copy.fault.message = ovid_arena_printf(arena, "%s", copy.fault.message);
    if (copy.fault.hint)
        copy.fault.hint = ovid_arena_printf(arena, "%s", copy.fault.hint);
    return copy;
}

void ovid_encode_record(struct ovid_buffer *out, const struct ovid_record *record)
{
    size_t block = ovid_open_block(out);

    ovid_buffer_add(out, record->choices, record->count * sizeof *record->choices);
    ovid_close_block(out, block);
    /* Only the shape of a pinned value can point anywhere. */
    for (size_t i = 0; i < record->count; i++)
        if (record->choices[i].value.type > OVID_FLOAT)
            ovid_encode(out, record->choices[i].value);
}

struct ovid_record *ovid_decode_record(struct ovid_reader *reader, struct ovid_arena *arena)
{
    struct ovid_record *record = OVID_NEW(arena, struct ovid_record, 1);
    struct ovid_reader block = ovid_read_block(reader);

    record->count = (size_t)(block.end - block.at) / sizeof *record->choices;
    record->choices = ovid_arena_alloc(arena, record->count * sizeof *record->choices);
    ovid_read_raw(&block, record->choices, record->count * sizeof *record->choices);
    for (size_t i = 0; i < record->count; i++)
        if (record->choices[i].value.type > OVID_FLOAT)
            record->choices[i].value = ovid_decode(reader, arena);
    return record;
}

size_t ovid_open_block(struct ovid_buffer *out)
{
    ovid_buffer_repeat(out, 0, sizeof(uint64_t));
    return out->size;
}

void ovid_close_block(struct ovid_buffer *out, size_t block)
{
    memcpy(out->data + block - sizeof(uint64_t), &(uint64_t){out->size - block}, sizeof(uint64_t));
}

struct ovid_reader ovid_read_block(struct ovid_reader *reader)
{
    uint64_t size;

    ovid_read_raw(reader, &size, sizeof size);
    const char *start = reader->at;
    reader->at += OVID_MIN(size, (uint64_t)(reader->end - start));
    return (struct ovid_reader){start, reader->at, false};
}

void ovid_apply_ending(struct ovid_evaluator *ev, struct ovid_run *run,
                       const struct ovid_ending_of_run *ending)
{
    if (ending->fault.kind != OVID_NO_FAULT) {
        ev->fault = ending->fault;
        ovid_run_fail(ev, run);
        return;
    }
    for (uint32_t slot = OVID_CPU_TIME; slot < OVID_SEED; slot++)
        if (ev->spec->measures >> slot & 1)
            run->values[slot] = ending->values[slot];
    ovid_run_finish(ev, run, ending->values[OVID_OUT]);
}
