/* conversation.h: questions to one long-lived process, which answers them in order. */
#ifndef OVID_SUBJECT_CONVERSATION_H
#define OVID_SUBJECT_CONVERSATION_H

#include "subject/keys.h"
#include "subject/resident.h"

enum { OVID_WINDOW = 256, OVID_START_SECONDS = 60 };

struct ovid_question {
    struct ovid_evaluator *ev;
    struct ovid_run *run;
    double timeout;
};

struct ovid_conversation {
    const struct ovid_dialect *dialect;
    const struct ovid_definition *key; /* that names the program */
    struct ovid_conversation *next;
    struct ovid_arena arena;
    struct ovid_value identity; /* the values of the subject's keys */
    struct ovid_resident resident;
    void *terms; /* the dialect's own, from its greeting */

    struct ovid_question questions[OVID_WINDOW]; /* a ring of those not yet answered */
    uint32_t first, count;
    size_t taken, searched; /* of the inbox */
    double since;           /* when the first question's time began to count */
    double cpu_before;
    bool has_answered;
    struct ovid_fault derailed; /* once answers may meet the wrong questions, every run gets this */
};

/* What is said. Calls that take an evaluator fail with a fault in it. */
struct ovid_dialect {
    const char *who;
    bool (*describe)(struct ovid_keys *keys,
                     struct ovid_program *program); /* sets `argv` and `env` */
    bool (*greet)(struct ovid_conversation *conversation,
                  struct ovid_evaluator *ev); /* may be NULL */
    bool (*ask)(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                struct ovid_run *run);

    /* The size of the first answer in `data`, or 0. None ends in its first `searched` bytes. */
    size_t (*measure)(const char *data, size_t size, size_t searched);
    bool (*is_padding)(struct ovid_value answer); /* may be NULL */
    struct ovid_value (*read)(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                              struct ovid_value answer);
};

/* Starts the process, unless it runs, and repeats the open questions to it. */
bool ovid_conversation_open(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                            struct ovid_run *run);

/* For a greeting: waits for one answer. Unset, with a fault, if none comes. */
struct ovid_value ovid_conversation_await(struct ovid_conversation *conversation,
                                          struct ovid_evaluator *ev, double timeout);

bool ovid_conversation_ask(struct ovid_conversation *conversation,
                           const struct ovid_question *question);

/* Waits until something happens in one of the conversations, which are linked by `next`. */
void ovid_conversations_wait(struct ovid_conversation *first);

/* Ends the runs whose fate is known, and returns how many. */
uint32_t ovid_conversation_settle(struct ovid_conversation *conversation);

/* Once the process has ended: false if an answer is left over, since others then met the wrong
 * questions. */
bool ovid_conversation_audit(struct ovid_conversation *conversation, const struct ovid_spec *spec,
                             struct ovid_error *err);

#endif
