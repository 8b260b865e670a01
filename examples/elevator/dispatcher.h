/* dispatcher.h: the group controller, which decides which car answers which landing call. */
#ifndef DISPATCHER_H
#define DISPATCHER_H

#include <stdbool.h>

#include "building.h"

/* A waiting landing call belongs to exactly one car. The fields are the dispatcher's own. */
struct dispatcher {
    const struct building *building;
    floor_set assigned[MAX_CARS][2];
    double called_at[FLOORS][2];
    int parking_floor[MAX_CARS];
    double incoming_share, outgoing_share;
};

/* What a standing car does next. If `open`, the direction is the one that its lantern shows. */
struct order {
    enum direction direction;
    bool open;
};

void dispatcher_start(struct dispatcher *dispatcher, const struct building *building);

/* A landing button was pressed. It may be lit already. */
void dispatcher_call(struct dispatcher *dispatcher, int floor, enum direction direction);

/* A car has opened its doors, which answers the call in its direction, whoever that belonged to. */
void dispatcher_answered(struct dispatcher *dispatcher, int car);

/* A passenger has stepped in at one floor and pressed the button for another. */
void dispatcher_boarded(struct dispatcher *dispatcher, int origin, int destination);

/* Moves calls to cars that have become better placed. */
void dispatcher_review(struct dispatcher *dispatcher);

/* Whether a moving car brakes for the floor ahead. */
bool dispatcher_stops(struct dispatcher *dispatcher, int car);

struct order dispatcher_order(struct dispatcher *dispatcher, int car);

#endif
