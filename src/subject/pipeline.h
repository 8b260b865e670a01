/* pipeline.h: subjects that are long-lived processes, with many runs in flight. Keys that use
 * inputs give a subject several processes. */
#ifndef OVID_SUBJECT_PIPELINE_H
#define OVID_SUBJECT_PIPELINE_H

#include "subject/conversation.h"

struct ovid_pipeline {
    struct ovid_subject subject;
    const struct ovid_dialect *dialect;
    struct ovid_conversation *conversations;
    uint32_t last_settled;
    bool varies;
};

/* Marks all inputs as reached. */
void ovid_pipeline_prepare(struct ovid_subject *subject, const struct ovid_dialect *dialect,
                           struct ovid_reach *reach);
bool ovid_pipeline_start(struct ovid_subject *subject, struct ovid_error *err);
bool ovid_pipeline_finish(struct ovid_subject *subject, struct ovid_error *err);
void ovid_pipeline_submit(struct ovid_runner *runner, struct ovid_evaluator *ev,
                          struct ovid_run *run);
void ovid_pipeline_collect(struct ovid_runner *runner);

#endif
