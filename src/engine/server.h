/* server.h: a worker's loops over groups. */
#ifndef OVID_ENGINE_SERVER_H
#define OVID_ENGINE_SERVER_H

#include "engine/engine.h"
#include "engine/wire.h"

struct ovid_server {
    struct ovid_subject *subject;
    struct ovid_board *board;
    const struct ovid_settings *settings;
    struct ovid_plan plan;
    struct ovid_group *groups; /* a ring */
    uint64_t mask;
    struct ovid_memo memo;
    struct ovid_buffer in, out, body;
    long first_size;
};

/* Counts groups in order, whichever ends first. Returns the first that fails, if any. */
const struct ovid_group *ovid_serve_groups(struct ovid_server *server,
                                           const struct ovid_stretch *stretch);

/* Writes what became of each to `body`, up to the first that ends the worker. */
void ovid_serve_probes(struct ovid_server *server, enum ovid_want want, struct ovid_reader orders);

#endif
