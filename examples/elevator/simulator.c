/* simulator.c: moves cars and passengers from one event to the next, as the dispatcher orders.
 * It keeps nothing between calls, allocates nothing and uses no chance. */
#include <math.h>
#include <stdlib.h>

#include "dispatcher.h"

#define FLOOR_HEIGHT 3.5 /* m */
#define ACCELERATION 1.0 /* m/s^2, and the same for braking */
#define OVERTIME 3600.0  /* s after the last arrival, when whoever is left counts as stranded */

/* The passengers behind one landing button, in order of arrival. */
struct queue {
    int length;
    int search_from; /* nobody before this passenger is in it */
};

struct simulation {
    struct building building;
    struct dispatcher dispatcher;
    double braking_time[FLOORS]; /* by the number of floors in the flight */
    struct queue queues[FLOORS][2];
    int riders[MAX_CARS][FLOORS]; /* by destination */

    const double *times;
    const int *origins, *destinations;
    double *waits;

    double total_wait;
    int delivered, distance, movements;
};

/* A short flight has to brake before it has reached the rated speed. */
static void time_flights(struct simulation *sim, double speed)
{
    for (int floors = 1; floors < FLOORS; floors++) {
        double height = floors * FLOOR_HEIGHT;
        double peak = fmin(speed, sqrt(height * ACCELERATION));

        sim->braking_time[floors] = peak / ACCELERATION;
        sim->building.flight_time[floors] = height / peak + peak / ACCELERATION;
    }
}

/* ---- Passengers ---- */

static enum direction direction_of(const struct simulation *sim, int passenger)
{
    return sim->destinations[passenger] > sim->origins[passenger] ? UP : DOWN;
}

/* Ends the wait of the first in a queue, which must not be empty. */
static int leave_queue(struct simulation *sim, int floor, enum direction direction)
{
    struct queue *queue = &sim->queues[floor][side(direction)];
    int passenger = queue->search_from;

    while (sim->origins[passenger] != floor || direction_of(sim, passenger) != direction)
        passenger++;
    queue->search_from = passenger + 1;
    queue->length--;

    double wait = sim->building.now - sim->times[passenger];
    sim->total_wait += wait;
    if (sim->waits)
        sim->waits[passenger] = wait;
    return passenger;
}

/* Each passenger holds the doors a little longer. */
static void board(struct simulation *sim, int id)
{
    struct car *car = &sim->building.cars[id];
    const struct queue *queue = &sim->queues[car->floor][side(car->direction)];

    while (queue->length > 0 && car->load < CAPACITY) {
        int destination = sim->destinations[leave_queue(sim, car->floor, car->direction)];

        sim->riders[id][destination]++;
        car->buttons |= only(destination);
        car->load++;
        car->until += TRANSFER_TIME;
        dispatcher_boarded(&sim->dispatcher, car->floor, destination);
    }
}

static void alight(struct simulation *sim, int id)
{
    struct car *car = &sim->building.cars[id];
    int leaving = sim->riders[id][car->floor];

    sim->riders[id][car->floor] = 0;
    sim->delivered += leaving;
    car->buttons &= ~only(car->floor);
    car->load -= leaving;
    car->until += TRANSFER_TIME * leaving;
}

/* Whoever finds no open car that goes their way, or no room in it, presses the button. */
static void serve_queue(struct simulation *sim, int floor, enum direction direction)
{
    for (int id = 0; id < sim->building.car_count; id++) {
        const struct car *car = &sim->building.cars[id];

        if (car->phase == LOADING && car->floor == floor && car->direction == direction)
            board(sim, id);
    }
    if (sim->queues[floor][side(direction)].length > 0)
        dispatcher_call(&sim->dispatcher, floor, direction);
}

static void arrive(struct simulation *sim, int passenger)
{
    int floor = sim->origins[passenger];
    enum direction direction = direction_of(sim, passenger);

    sim->queues[floor][side(direction)].length++;
    serve_queue(sim, floor, direction);
}

static void give_up(struct simulation *sim)
{
    for (int floor = LOBBY; floor <= TOP; floor++) {
        while (sim->queues[floor][side(UP)].length > 0)
            leave_queue(sim, floor, UP);
        while (sim->queues[floor][side(DOWN)].length > 0)
            leave_queue(sim, floor, DOWN);
    }
}

/* ---- Cars ---- */

/* The limit switches, which no order overrides. */
static bool can_go(const struct car *car, enum direction direction)
{
    return (direction == UP && car->floor < TOP) || (direction == DOWN && car->floor > LOBBY);
}

static void go_one_floor(struct simulation *sim, struct car *car)
{
    car->floor += car->direction;
    sim->distance++;

    int floors = abs(car->floor - car->departure_floor);
    car->phase = MOVING;
    car->until =
        car->departure_time + sim->building.flight_time[floors] - sim->braking_time[floors];
}

static void approach_floor(struct simulation *sim, int id)
{
    struct car *car = &sim->building.cars[id];

    if (dispatcher_stops(&sim->dispatcher, id) || !can_go(car, car->direction)) {
        car->phase = BRAKING;
        car->until += sim->braking_time[abs(car->floor - car->departure_floor)];
    } else {
        go_one_floor(sim, car);
    }
}

static void take_order(struct simulation *sim, int id)
{
    struct car *car = &sim->building.cars[id];
    struct order order = dispatcher_order(&sim->dispatcher, id);

    car->direction = order.direction;
    if (order.open) {
        car->phase = OPENING;
        car->until = sim->building.now + DOOR_TIME;
    } else if (can_go(car, order.direction)) {
        car->departure_floor = car->floor;
        car->departure_time = sim->building.now;
        sim->movements++;
        go_one_floor(sim, car);
    } else {
        car->phase = IDLE;
        car->direction = NOWHERE;
        car->until = INFINITY;
    }
}

static void exchange_passengers(struct simulation *sim, int id)
{
    struct car *car = &sim->building.cars[id];

    alight(sim, id);
    /* Asked again, since a car that came full may now have room. */
    car->direction = dispatcher_order(&sim->dispatcher, id).direction;
    car->phase = LOADING;
    car->until += DOOR_TIME;
    if (car->direction != NOWHERE) {
        board(sim, id);
        dispatcher_answered(&sim->dispatcher, id);
        serve_queue(sim, car->floor, car->direction);
    }
}

static void end_phase(struct simulation *sim, int id)
{
    enum phase phase = sim->building.cars[id].phase;

    if (phase == MOVING) {
        approach_floor(sim, id);
    } else if (phase == OPENING) {
        exchange_passengers(sim, id);
    } else {
        dispatcher_review(&sim->dispatcher);
        take_order(sim, id);
    }
}

/* ---- The clock ---- */

static int next_car(const struct building *building)
{
    int next = 0;

    for (int id = 1; id < building->car_count; id++)
        if (building->cars[id].until < building->cars[next].until)
            next = id;
    return next;
}

static void simulate(struct simulation *sim, int passenger_count)
{
    struct building *building = &sim->building;
    double end = sim->times[passenger_count - 1] + OVERTIME;
    int passenger = 0;

    for (;;) {
        int id = next_car(building);
        double due = building->cars[id].until;

        if (passenger < passenger_count && sim->times[passenger] <= due) {
            building->now = sim->times[passenger];
            arrive(sim, passenger++);
        } else if (due <= end) {
            building->now = due;
            end_phase(sim, id);
        } else {
            break;
        }
        for (id = 0; id < building->car_count; id++)
            if (building->cars[id].phase == IDLE)
                take_order(sim, id);
    }
    building->now = end;
    give_up(sim);
}

static bool is_floor(int floor)
{
    return floor >= LOBBY && floor <= TOP;
}

static bool are_passengers(const struct simulation *sim, int count)
{
    for (int i = 0; i < count; i++) {
        bool in_order = sim->times[i] >= (i > 0 ? sim->times[i - 1] : 0) && sim->times[i] <= 1e7;

        if (!in_order || !is_floor(sim->origins[i]) || !is_floor(sim->destinations[i]) ||
            sim->origins[i] == sim->destinations[i])
            return false;
    }
    return count > 0;
}

/* Carries passengers, given in order of arrival, with cars that start at `positions` and have a
 * rated `speed` in m/s.
 *
 * Gives the mean wait for open doors in seconds, the floors travelled, and the number of motor
 * starts. `waits`, unless NULL, gets each passenger's wait. Returns how many passengers never
 * arrived, or -1 if the arguments describe no scenario. */
int serve(const int *positions, int car_count, double speed, const double *times,
          const int *origins, const int *destinations, int passenger_count, double *waiting,
          int *distance, int *movements, double *waits)
{
    struct simulation sim = {
        .building.car_count = car_count,
        .times = times,
        .origins = origins,
        .destinations = destinations,
        .waits = waits,
    };

    if (car_count < 1 || car_count > MAX_CARS || !(speed > 0) ||
        !are_passengers(&sim, passenger_count))
        return -1;
    for (int id = 0; id < car_count; id++) {
        if (!is_floor(positions[id]))
            return -1;
        sim.building.cars[id] = (struct car){.floor = positions[id], .until = INFINITY};
    }
    time_flights(&sim, speed);
    dispatcher_start(&sim.dispatcher, &sim.building);
    simulate(&sim, passenger_count);

    *waiting = sim.total_wait / passenger_count;
    *distance = sim.distance;
    *movements = sim.movements;
    return passenger_count - sim.delivered;
}
