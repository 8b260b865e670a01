/* callback.h: a subject that is a function of the program which embeds Ovid. */
#ifndef OVID_API_CALLBACK_H
#define OVID_API_CALLBACK_H

#include <ovid.h>

#include "api/host.h"
#include "subject/subject.h"

struct ovid_callbacks {
    ovid_callback *run;
    ovid_setup_callback *setup; /* may be NULL */
    void *context;
};

struct ovid_api_call {
    struct ovid_evaluator *ev;
    struct ovid_run *run;
    const char **input_names; /* ends in NULL */
    bool *needs_output;       /* by slot: such a `let` has no value until the run has ended */
    uint32_t wanted;          /* the slot of the `let` that is being evaluated */
    struct ovid_fault fault;  /* the first, which decides the run */
};

/* As ovid_subject_new. The callbacks run with the settings of `host`. */
struct ovid_subject *ovid_callback_subject(const struct ovid_spec *spec,
                                           const struct ovid_callbacks *callbacks,
                                           const struct ovid_host *host, struct ovid_error *err);

/* Makes the evaluator's fault the call's, unless it has one. Returns NULL. */
void *ovid_call_stop(ovid_call *call) OVID_COLD;

#endif
