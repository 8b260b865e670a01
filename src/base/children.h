/* children.h: makes sure that no process outlives Ovid.
 *
 * Subjects run in a confined child. Between Ovid and that child stands a keeper, which runs no code
 * of the subject's and adopts every orphan below it, even one in a session of its own. When the
 * child ends, or Ovid does (by SIGKILL too), the keeper kills whatever is left. */
#ifndef OVID_BASE_CHILDREN_H
#define OVID_BASE_CHILDREN_H

#include <sys/types.h>

#include "base/error.h"

struct ovid_confinement {
    int channel;        /* the only descriptor that the child keeps, as OVID_CHANNEL */
    int output;         /* becomes its stdout and stderr; -1 for /dev/null */
    const char *litter; /* a folder to remove if Ovid dies first, or NULL */
    int *status;        /* in shared memory: gets the child's wait status */
};

/* Out of the way of the descriptors that a subject opens, or writes to by mistake. */
enum { OVID_CHANNEL = 201 };

/* Runs `main(context)` in a confined child. Returns the keeper's id, or -1 with errno. */
pid_t ovid_confine(const struct ovid_confinement *confinement, void (*main)(void *), void *context);

/* Ends the child if it still runs, and returns once it and all its descendants are gone. */
void ovid_keeper_stop(pid_t keeper);

/* Runs `job` in a confined child, and returns its result and error. */
bool ovid_confined_call(bool (*job)(void *context, struct ovid_error *err), void *context,
                        const char *litter, struct ovid_error *err);

/* The next two are for a confined child, which adopts orphans too. */

/* Whether any child is still running after `grace` seconds. Reaps those that have ended. */
bool ovid_children_remain(double grace);
void ovid_children_kill(void);

/* "was killed by SIGSEGV (Segmentation fault)" or "exited with status 3". */
void ovid_describe_status(int status, struct ovid_buffer *out);

#endif
