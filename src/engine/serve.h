/* serve.h: a worker's side. It draws, runs and judges whole stretches of groups by itself. */
#ifndef OVID_ENGINE_SERVE_H
#define OVID_ENGINE_SERVE_H

#include "engine/engine.h"
#include "engine/wire.h"

struct ovid_assignment {
    const struct ovid_engine *engine;
    struct ovid_board *board;
    bool watched; /* what the subject prints is wanted, and each run is checked for mess */
};

/* The main function of a confined child; takes an ovid_assignment. */
void ovid_serve(void *assignment);

#endif
