/* resident.h: a long-lived child that is fed on stdin and answers on stdout. Nothing here blocks.
 */
#ifndef OVID_SUBJECT_RESIDENT_H
#define OVID_SUBJECT_RESIDENT_H

#include <poll.h>

#include "base/process.h"

enum { OVID_RESIDENT_FDS = 4 };

/* A zeroed one is not running. */
struct ovid_resident {
    pid_t pid;
    int fds[OVID_RESIDENT_FDS];
    struct ovid_buffer outbox, inbox;
    struct ovid_buffer printed; /* the end of its stderr */
    size_t sent;                /* of the outbox */
    size_t written;             /* in all */
    bool has_read, has_ended;
    int status;
};

/* False with errno. */
bool ovid_resident_start(struct ovid_resident *resident, const struct ovid_program *program);

/* Sends what it can, and says what to wait for. */
void ovid_resident_watch(struct ovid_resident *resident, struct pollfd *watched);

/* After poll(). Once it has ended, all that it wrote is in the buffers. */
void ovid_resident_read(struct ovid_resident *resident, const struct pollfd *watched);

void ovid_resident_close_input(struct ovid_resident *resident);

/* Kills it. Its buffers stay until the next start. */
void ovid_resident_stop(struct ovid_resident *resident);
void ovid_resident_free(struct ovid_resident *resident);

#endif
