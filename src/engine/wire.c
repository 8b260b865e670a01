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

void ovid_encode_ending(struct ovid_buffer *out, const struct ovid_run *run)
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

struct ovid_ending_of_run ovid_decode_ending(struct ovid_reader *reader, struct ovid_arena *arena)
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
