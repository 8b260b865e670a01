/* reuse.h: lets later relations take the source runs of a costly subject from earlier ones.
 *
 * Workers send their source runs along with their answers. Ovid logs them, and passes the log on
 * with its requests. Nothing is kept beyond the campaign, and no rerun is served from it. */
#ifndef OVID_ENGINE_REUSE_H
#define OVID_ENGINE_REUSE_H

#include "lang/runs.h"
#include "value/codec.h"

/* Ovid's side. */
struct ovid_reuse {
    struct ovid_buffer log;
    size_t offered;       /* of the log: the runs of earlier relations, if runs are costly */
    double seconds, runs; /* all that the workers have spent */
    double costly;        /* seconds for a run */
    bool needed;          /* a later relation can use more */
};

void ovid_reuse_next_relation(struct ovid_reuse *reuse, bool is_last);

/* Starts a request. `*sent` is how much of the log that worker has. */
void ovid_reuse_brief(const struct ovid_reuse *reuse, size_t *sent, struct ovid_buffer *request);

/* Takes the start of an answer. */
void ovid_reuse_debrief(struct ovid_reuse *reuse, struct ovid_reader *answer);

/* A worker's side: a runner in front of the subject's. */
struct ovid_memo {
    struct ovid_runner runner;
    struct ovid_runner *subject;
    struct ovid_arena arena;
    struct ovid_dict *outputs; /* by seed and inputs */
    struct ovid_buffer key, fresh;
    bool keeps;
};

/* Takes the start of a request, and gives the runner to use for it. */
struct ovid_runner *ovid_memo_brief(struct ovid_memo *memo, struct ovid_reader *request);

/* While `keeps` is set, for each group that has ended. */
void ovid_memo_keep(struct ovid_memo *memo, const struct ovid_evaluator *ev);

/* Starts an answer. */
void ovid_memo_debrief(struct ovid_memo *memo, struct ovid_buffer *answer);

#endif
