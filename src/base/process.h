/* process.h: runs a program, without a shell. Only for a confined child (children.h). */
#ifndef OVID_BASE_PROCESS_H
#define OVID_BASE_PROCESS_H

#include <sys/resource.h>
#include <sys/types.h>

#include "base/arena.h"
#include "base/buffer.h"

struct ovid_program {
    const char *path; /* from ovid_find_program */
    char *const *argv;
    char *const *env;   /* NULL for Ovid's own */
    const char *folder; /* NULL for the present one */
};

/* Where `name` is: under `folder` if it has a slash, else on `search_path` (NULL for $PATH).
 * NULL, with errno, if that is no executable file. */
const char *ovid_find_program(struct ovid_arena *arena, const char *name, const char *folder,
                              const char *search_path);

/* Starts the program in a process group of its own, with `streams` as its first descriptors.
 * Returns its id, or -1 with errno. */
pid_t ovid_spawn(const struct ovid_program *program, const int *streams, int count);

enum ovid_ending {
    OVID_ENDED,       /* by itself: see `status` */
    OVID_NOT_STARTED, /* see errno */
    OVID_TOO_SLOW,
    OVID_TOO_LOUD,
    OVID_LEFT_CHILDREN,
};

struct ovid_process {
    const char *input;
    size_t input_size;
    double timeout;
    size_t output_limit; /* for each stream */

    /* Seconds, below `timeout`, for which its output waits in the pipes. A program that ends by
     * then wakes us once, not for each write and close; one that fills a pipe is held up. */
    double unattended;

    struct ovid_buffer out, err; /* the caller frees them, and may reuse them */
    int status;
    struct rusage usage;
};

/* Runs the program to its end. None of the caller's descendants is left afterwards. */
enum ovid_ending ovid_process_run(const struct ovid_program *program, struct ovid_process *process);

/* Lowers this process's peak of resident memory to what it needs now. */
void ovid_reset_peak_memory(void);

/* How long a run's children may take to follow it, as those of a shell's pipeline do. */
#define OVID_CHILD_GRACE 0.25

#endif
