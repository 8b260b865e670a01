/* wire.h: what Ovid and its workers tell each other, by socket and in shared memory. */
#ifndef OVID_ENGINE_WIRE_H
#define OVID_ENGINE_WIRE_H

#include "result/result.h"
#include "subject/subject.h"
#include "value/codec.h"

enum ovid_message {
    /* To a worker. */
    OVID_ASK_GROUPS, /* an ovid_stretch */
    OVID_ASK_RUN,    /* a cap on the timeout, then the seed and inputs */

    /* From it. */
    OVID_SAID_READY,
    OVID_SAID_UNABLE, /* an ovid_error */
    OVID_SAID_DONE,   /* whether it has grown enough to be replaced */
    OVID_SAID_FAILED, /* the endings of the failed group's runs */
    OVID_SAID_ENDING, /* of the run that was asked for */

    /* What Ovid sees for itself. */
    OVID_SAW_NOTHING,
    OVID_SAW_DEATH,
    OVID_SAW_HANG,
};

struct ovid_header {
    uint64_t message, size;
};

struct ovid_stretch {
    uint64_t relation, first, count;
};

/* Shared, so that it tells where a worker stood when it died. */
struct ovid_board {
    struct ovid_pulse pulse;
    struct ovid_tally tally; /* of the stretch's groups below `group` */
    _Atomic uint64_t group;
    _Atomic bool stop; /* start no more groups */
    int status;
};

/* How a run ended. */
struct ovid_ending_of_run {
    uint32_t ordinal;
    struct ovid_fault fault;             /* of no kind if it ended well */
    struct ovid_value values[OVID_SEED]; /* `out` and the measures */
};

/* Empties the buffer, but for a header that ovid_message_send completes. */
void ovid_message_begin(struct ovid_buffer *buffer, enum ovid_message message, const void *data,
                        size_t size);
bool ovid_message_send(int channel, struct ovid_buffer *buffer);

/* The run must have ended. */
void ovid_encode_ending(struct ovid_buffer *out, const struct ovid_run *run);
struct ovid_ending_of_run ovid_decode_ending(struct ovid_reader *reader, struct ovid_arena *arena);

/* For runners. The ending must outlive the group. */
void ovid_apply_ending(struct ovid_evaluator *ev, struct ovid_run *run,
                       const struct ovid_ending_of_run *ending);

#endif
