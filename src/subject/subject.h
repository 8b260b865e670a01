/* subject.h: the program under test.
 *
 * A subject is made in Ovid's own process, which runs none of its code. Each worker, a confined
 * child, then starts its own copy and submits runs to it. */
#ifndef OVID_SUBJECT_SUBJECT_H
#define OVID_SUBJECT_SUBJECT_H

#include <stdatomic.h>

#include "lang/check/reach.h"
#include "lang/runs.h"

/* In shared memory: how the parent learns of a call that never returns. */
struct ovid_pulse {
    _Atomic uint64_t beats; /* odd while the worker is inside the subject */
    _Atomic double timeout; /* of that call */
    uint32_t ordinal;       /* of its run, or OVID_IN_SETUP */
    char last_words[160];   /* what is known of a crash */
};

#define OVID_IN_SETUP UINT32_MAX
#define OVID_LEAVING_SECONDS 1.0

struct ovid_subject {
    struct ovid_runner runner;
    const struct ovid_subject_kind *kind;
    const struct ovid_spec *spec;
    struct ovid_arena arena;
    const struct ovid_definition *timeout;
    const char *temporary; /* a folder that all workers share, or NULL */
    unsigned window;       /* groups that a worker should keep in flight */
    unsigned at_once;      /* of those, how many the subject works on side by side */
    bool saturated;        /* enough is waiting to be sent: start no more groups for now */
    bool is_shared;        /* all workers use one server, and so can slow each other down */
    bool stochastic, reads_seed, single_precision;

    /* The worker's to set. */
    struct ovid_pulse *pulse;
    double timeout_cap; /* lowers the timeout */
    bool careful;       /* look for mess after each run, not only in `is_tidy` */
};

struct ovid_subject_kind {
    const char *key, *further_keys;
    size_t size; /* of its struct, which starts with an ovid_subject */
    double default_timeout;
    unsigned output_locals; /* a bit for each that its keys can read */

    /* Checks the keys, and adds to `reach` what the subject reads besides them. */
    bool (*prepare)(struct ovid_subject *subject, struct ovid_reach *reach, struct ovid_error *err);

    /* In a worker; both may be NULL. `is_tidy` cleans up, and is false if it had to. */
    bool (*start)(struct ovid_subject *subject, struct ovid_error *err);
    bool (*is_tidy)(struct ovid_subject *subject);

    /* In a worker that is no longer needed, within OVID_LEAVING_SECONDS. False if the subject turns
     * out to have been broken. May be NULL. */
    bool (*finish)(struct ovid_subject *subject, struct ovid_error *err);

    struct ovid_runner runner;
};

extern const struct ovid_subject_kind ovid_function_kind, ovid_command_kind, ovid_python_kind,
    ovid_worker_kind, ovid_url_kind;

/* NULL, with `err` filled, if the spec has no sound subject. Borrows `spec`. */
struct ovid_subject *ovid_subject_new(const struct ovid_spec *spec, struct ovid_error *err);
/* For a kind that no spec can name, whose `key` is NULL. */
struct ovid_subject *ovid_subject_of_kind(const struct ovid_spec *spec,
                                          const struct ovid_subject_kind *kind,
                                          struct ovid_error *err);
void ovid_subject_free(struct ovid_subject *subject);

#endif
