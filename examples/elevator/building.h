/* building.h: what the simulator keeps up to date and the dispatcher may read. Times are in
 * seconds. The dispatcher never learns who waits at a landing, or where they will go. */
#ifndef BUILDING_H
#define BUILDING_H

enum { FLOORS = 10, LOBBY = 0, TOP = FLOORS - 1, MAX_CARS = 6, CAPACITY = 8 };

#define DOOR_TIME 2.0     /* to open, or to close */
#define TRANSFER_TIME 1.2 /* for one passenger to step in or out */

enum direction { DOWN = -1, NOWHERE = 0, UP = 1 };

enum phase {
    IDLE,    /* standing with closed doors */
    MOVING,  /* ends at the last moment to brake for `floor` */
    BRAKING, /* ends at rest, level with `floor` */
    OPENING, /* ends when passengers can step through */
    LOADING, /* ends when the doors have closed again */
};

/* Bit n stands for floor n. */
typedef unsigned floor_set;

struct car {
    enum phase phase;
    double until; /* when the phase ends; infinite if idle */
    enum direction direction;
    int floor; /* of a moving car: the next at which it can still stop */
    int departure_floor;
    double departure_time;
    int load;          /* passengers aboard */
    floor_set buttons; /* where they want to get out */
};

struct building {
    double now;
    double flight_time[FLOORS]; /* from rest to rest, by the number of floors */
    int car_count;
    struct car cars[MAX_CARS];
};

static inline floor_set only(int floor)
{
    return 1U << floor;
}

/* For arrays that hold something for each of a landing's two buttons. */
static inline int side(enum direction direction)
{
    return direction == UP;
}

#endif
