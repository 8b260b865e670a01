/* wire.h: what Ovid and its workers tell each other, by socket and in shared memory. */
#ifndef OVID_ENGINE_WIRE_H
#define OVID_ENGINE_WIRE_H

#include "engine/group.h"
#include "subject/subject.h"
#include "value/codec.h"

enum ovid_message {
    /* To a worker. */
    OVID_ASK_GROUPS, /* an ovid_stretch, then the news of reusable runs */
    OVID_ASK_PROBES, /* an ovid_errand, that news, then orders and their scripts */
    OVID_ASK_RUN,    /* a cap on the timeout, then the seed and inputs */

    /* From it. */
    OVID_SAID_READY,
    OVID_SAID_UNABLE, /* an ovid_error */
    OVID_SAID_DONE,   /* reusable runs, then what became of any probes */
    OVID_SAID_FAILED, /* reusable runs, then the endings of the failed group's runs */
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
    uint64_t spare; /* more groups, one for each that is discarded without a run */
};

enum ovid_want { OVID_WANT_NOTHING, OVID_WANT_READINGS, OVID_WANT_RECORD };

struct ovid_errand {
    uint32_t relation;
    enum ovid_want want;
};

enum { OVID_NO_SCRIPT, OVID_NEW_SCRIPT, OVID_SAME_SCRIPT };

struct ovid_probe_order {
    uint64_t group, repeat, script;
};

/* Shared, so that it tells where a worker stood when it died. */
struct ovid_board {
    struct ovid_pulse pulse;
    struct ovid_tally tally; /* of the stretch's groups below `group` */
    _Atomic uint64_t group;  /* or the place of a probe among its orders */
    _Atomic bool stop;       /* start no more groups */
    bool grown;              /* enough to be replaced */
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

/* Of the runs that have ended. */
void ovid_encode_endings(struct ovid_buffer *out, const struct ovid_evaluator *ev);
struct ovid_ending_of_run *ovid_decode_endings(struct ovid_reader *reader, struct ovid_arena *arena,
                                               uint32_t *count);
struct ovid_ending_of_run ovid_copy_ending(const struct ovid_ending_of_run *ending,
                                           struct ovid_arena *arena);

void ovid_encode_record(struct ovid_buffer *out, const struct ovid_record *record);
/* It lives in the arena, and must not be freed or grown. */
struct ovid_record *ovid_decode_record(struct ovid_reader *reader, struct ovid_arena *arena);

/* A block is bytes after their count. */
size_t ovid_open_block(struct ovid_buffer *out);
void ovid_close_block(struct ovid_buffer *out, size_t block);
struct ovid_reader ovid_read_block(struct ovid_reader *reader);

/* For runners. The ending must outlive the group. */
void ovid_apply_ending(struct ovid_evaluator *ev, struct ovid_run *run,
                       const struct ovid_ending_of_run *ending);

/* After such a probe, a worker leaves the rest and is replaced. */
static inline bool ovid_ends_worker(struct ovid_group_end end)
{
    return end.outcome == OVID_FAULTED && end.fault >= OVID_CRASH && end.fault != OVID_REJECTED;
}

#endif
