/* worker.h: Ovid's side of a worker: starting it, and learning what became of it. */
#ifndef OVID_ENGINE_WORKER_H
#define OVID_ENGINE_WORKER_H

#include <sys/types.h>

#include "engine/engine.h"
#include "engine/wire.h"

enum ovid_worker_state { OVID_ABSENT, OVID_STARTING, OVID_READY, OVID_BUSY };

/* A zeroed worker is absent. */
struct ovid_worker {
    enum ovid_worker_state state;
    pid_t keeper;
    int channel, output;
    struct ovid_board *board; /* stays readable after the worker has ended */
    struct ovid_buffer outbox, inbox;
    struct ovid_buffer printed; /* the end of it */
    enum ovid_message news;     /* what ovid_workers_wait found */
    size_t reusable;            /* how much of the log of reusable runs it has */
    uint64_t beats;
    double beats_since;
};

bool ovid_worker_start(struct ovid_worker *worker, const struct ovid_engine *engine, bool watched,
                       struct ovid_error *err);

/* Takes the news of a worker that was starting. False unless it is now ready. */
bool ovid_worker_greet(struct ovid_worker *worker, const struct ovid_spec *spec,
                       struct ovid_error *err);

/* Starts it if it is absent, and waits. False on an interrupt too. */
bool ovid_worker_make_ready(struct ovid_worker *worker, const struct ovid_engine *engine,
                            bool watched, struct ovid_error *err);

/* Starts a request for groups or probes in the outbox. */
void ovid_worker_begin(struct ovid_worker *worker, const struct ovid_engine *engine,
                       enum ovid_message message, const void *data, size_t size);

/* The answer to such a request, which took `seconds`. */
struct ovid_reader ovid_worker_answer(const struct ovid_worker *worker, struct ovid_engine *engine,
                                      double seconds);

/* Sends the outbox. A worker that has died meanwhile is found by the next wait. */
void ovid_worker_ask(struct ovid_worker *worker);

/* Waits a short while at most, and sets each worker's `news`. One that died or hung is stopped. */
void ovid_workers_wait(struct ovid_worker *workers, unsigned count);

/* The body of the message that the news announced. */
struct ovid_reader ovid_worker_message(const struct ovid_worker *worker);

/* What to blame on the subject for a death or a hang. */
struct ovid_fault ovid_worker_fault(const struct ovid_worker *worker, const struct ovid_spec *spec,
                                    struct ovid_arena *arena);

/* The same as the ending of the run that it was in. */
struct ovid_ending_of_run ovid_worker_ending(const struct ovid_worker *worker,
                                             const struct ovid_spec *spec,
                                             struct ovid_arena *arena);

/* Gives the idle ones a moment to let their subject end in good order, and stops them. False if
 * that shows that a subject was broken. */
bool ovid_workers_dismiss(struct ovid_worker *workers, unsigned count, struct ovid_error *err);

void ovid_worker_stop(struct ovid_worker *worker);
void ovid_worker_free(struct ovid_worker *worker);

#endif
