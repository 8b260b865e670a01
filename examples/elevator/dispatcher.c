/* dispatcher.c: group control by estimated cost.
 *
 * Each car works as a collective: it keeps its direction while it has work ahead, and stops for
 * its passengers and for those of its landing calls that go its way. The one real decision is
 * which car gets a landing call. The dispatcher plays each car's route forward with and without
 * the call, and picks the car to whose cost it adds least. That counts the new caller's wait, the
 * delay to those whom the car already owes a stop, and a little for energy.
 *
 * A forecast has to guess where callers will go and cannot know of later ones, so calls are
 * reviewed as the cars get on. In the morning and evening rush, idle cars are parked where the
 * next call is likely. */
#include "dispatcher.h"

#include <stdlib.h>

/* Costs are in seconds of one caller's waiting. */
#define FLOOR_COST 0.1
#define START_COST 0.5
#define RIDER_STOP_COST 0.5 /* for each passenger who sits through a stop for a landing call */
#define HANDOVER_COST 2.0   /* keeps a call from passing to and fro between like cars */
#define LONG_WAIT 40.0      /* beyond this, a second costs LONG_WAIT_COST more */
#define LONG_WAIT_COST 2.0

#define TRAFFIC_MEMORY 20.0 /* passengers, roughly, by whom a rush is recognised */
#define RUSH_SHARE 0.6

enum { NO_CAR = -1, NO_FLOOR = -1 };

/* ---- One car's route. The same rules drive the real cars and the forecasts. ---- */

struct route {
    int floor;
    enum direction direction;
    int load;
    floor_set exits;
    floor_set calls[2];
};

static struct route route_of(const struct dispatcher *dispatcher, int car)
{
    const struct car *state = &dispatcher->building->cars[car];

    return (struct route){
        .floor = state->floor,
        .direction = state->direction,
        .load = state->load,
        .exits = state->buttons,
        .calls = {dispatcher->assigned[car][0], dispatcher->assigned[car][1]},
    };
}

static enum direction opposite(enum direction direction)
{
    return direction == UP ? DOWN : UP;
}

static floor_set beyond(int floor, enum direction direction)
{
    floor_set below = only(floor) - 1;

    return direction == DOWN ? below : ~(below | only(floor));
}

static bool is_finished(const struct route *route)
{
    return !(route->exits | route->calls[0] | route->calls[1]);
}

/* A full car passes its landing calls by until someone has got out. */
static floor_set open_calls(const struct route *route, enum direction direction)
{
    return route->load < CAPACITY ? route->calls[side(direction)] : 0;
}

static bool has_exit_here(const struct route *route)
{
    return route->exits & only(route->floor);
}

static bool has_call_here(const struct route *route, enum direction direction)
{
    return direction != NOWHERE && open_calls(route, direction) & only(route->floor);
}

static bool has_work_beyond(const struct route *route, enum direction direction)
{
    floor_set work = route->exits | open_calls(route, UP) | open_calls(route, DOWN);

    return work & beyond(route->floor, direction);
}

static bool opens_here(const struct route *route)
{
    return has_exit_here(route) || has_call_here(route, route->direction);
}

/* A call the other way is served only where the car turns round. */
static bool stops_here(const struct route *route)
{
    return opens_here(route) || !has_work_beyond(route, route->direction);
}

static enum direction next_direction(const struct route *route)
{
    enum direction first = route->direction;

    /* A car at rest takes a caller at its own door before it sets off for another. */
    if (first == NOWHERE)
        first = has_call_here(route, UP) ? UP : DOWN;
    if (has_call_here(route, first) || has_work_beyond(route, first))
        return first;

    enum direction second = opposite(first);
    if (has_call_here(route, second) || has_work_beyond(route, second))
        return second;
    return NOWHERE;
}

/* ---- Forecasts ---- */

struct forecast {
    struct route route;
    double time;
    double cost;
};

static double waiting_cost(double wait)
{
    return wait > LONG_WAIT ? wait + LONG_WAIT_COST * (wait - LONG_WAIT) : wait;
}

/* Halfway to the end of the shaft, and at least one floor on. */
static int likely_destination(int floor, enum direction direction)
{
    return direction == UP ? (floor + TOP + 1) / 2 : (floor + LOBBY) / 2;
}

static int count_floors(floor_set floors)
{
    int count = 0;

    for (; floors; floors &= floors - 1)
        count++;
    return count;
}

/* Flies on to the next stop. The car left `origin` at the forecast's time. */
static void forecast_flight(const struct dispatcher *dispatcher, struct forecast *forecast,
                            int origin)
{
    struct route *route = &forecast->route;

    while (!stops_here(route))
        route->floor += route->direction;

    int floors = abs(route->floor - origin);
    forecast->time += dispatcher->building->flight_time[floors];
    forecast->cost += START_COST + FLOOR_COST * floors;
}

static void forecast_stop(const struct dispatcher *dispatcher, struct forecast *forecast)
{
    struct route *route = &forecast->route;
    int transfers = 0;

    forecast->time += DOOR_TIME;
    if (has_exit_here(route)) {
        /* The buttons do not tell how many want each floor: share the load out evenly. */
        transfers = route->load / count_floors(route->exits);
        route->load -= transfers;
        route->exits &= ~only(route->floor);
        route->direction = next_direction(route);
    } else {
        forecast->cost += RIDER_STOP_COST * route->load;
    }
    if (has_call_here(route, route->direction)) {
        int button = side(route->direction);
        double wait = forecast->time - dispatcher->called_at[route->floor][button];

        forecast->cost += waiting_cost(wait);
        route->calls[button] &= ~only(route->floor);
        route->exits |= only(likely_destination(route->floor, route->direction));
        route->load++;
        transfers++;
    }
    forecast->time += TRANSFER_TIME * transfers + DOOR_TIME;
}

/* Begins a forecast at the first moment at which the car stands and can take an order. */
static struct forecast forecast_start(const struct dispatcher *dispatcher, int car)
{
    const struct car *state = &dispatcher->building->cars[car];
    struct forecast forecast = {.route = route_of(dispatcher, car)};

    switch (state->phase) {
    case IDLE: forecast.time = dispatcher->building->now; break;
    case MOVING:
        forecast.time = state->departure_time;
        forecast_flight(dispatcher, &forecast, state->departure_floor);
        break;
    case OPENING: forecast.time = state->until - DOOR_TIME; break;
    case BRAKING:
    case LOADING: forecast.time = state->until; break;
    }
    return forecast;
}

/* The cost of all that a car has to do, if no other call comes. */
static double route_cost(const struct dispatcher *dispatcher, int car)
{
    struct forecast forecast = forecast_start(dispatcher, car);
    struct route *route = &forecast.route;

    while (!is_finished(route)) {
        route->direction = next_direction(route);
        if (opens_here(route))
            forecast_stop(dispatcher, &forecast);
        else
            forecast_flight(dispatcher, &forecast, route->floor);
    }
    return forecast.cost;
}

/* ---- Landing calls ---- */

static int owner_of(const struct dispatcher *dispatcher, int floor, int button)
{
    for (int car = 0; car < dispatcher->building->car_count; car++)
        if (dispatcher->assigned[car][button] & only(floor))
            return car;
    return NO_CAR;
}

static void withdraw(struct dispatcher *dispatcher, int floor, int button)
{
    for (int car = 0; car < dispatcher->building->car_count; car++)
        dispatcher->assigned[car][button] &= ~only(floor);
}

/* What a call that belongs to no car would add to this one's cost. */
static double added_cost(struct dispatcher *dispatcher, int car, int floor, int button)
{
    floor_set *calls = &dispatcher->assigned[car][button];
    double without = route_cost(dispatcher, car);

    *calls |= only(floor);
    double with = route_cost(dispatcher, car);
    *calls &= ~only(floor);
    return with - without;
}

/* Gives a call to the cheapest car, or to the first of several. `owner` had it until now. */
static void assign(struct dispatcher *dispatcher, int floor, int button, int owner)
{
    int best = NO_CAR;
    double least = 0;

    for (int car = 0; car < dispatcher->building->car_count; car++) {
        double cost = added_cost(dispatcher, car, floor, button);

        if (car == owner)
            cost -= HANDOVER_COST;
        if (best == NO_CAR || cost < least) {
            best = car;
            least = cost;
        }
    }
    dispatcher->assigned[best][button] |= only(floor);
    dispatcher->parking_floor[best] = NO_FLOOR;
}

void dispatcher_call(struct dispatcher *dispatcher, int floor, enum direction direction)
{
    int button = side(direction);

    if (owner_of(dispatcher, floor, button) != NO_CAR)
        return;
    dispatcher->called_at[floor][button] = dispatcher->building->now;
    assign(dispatcher, floor, button, NO_CAR);
}

void dispatcher_answered(struct dispatcher *dispatcher, int car)
{
    const struct car *state = &dispatcher->building->cars[car];

    withdraw(dispatcher, state->floor, side(state->direction));
}

void dispatcher_review(struct dispatcher *dispatcher)
{
    for (int button = 0; button < 2; button++) {
        floor_set lit = 0;

        for (int car = 0; car < dispatcher->building->car_count; car++)
            lit |= dispatcher->assigned[car][button];
        for (int floor = LOBBY; floor <= TOP; floor++) {
            if (!(lit & only(floor)))
                continue;
            int owner = owner_of(dispatcher, floor, button);
            withdraw(dispatcher, floor, button);
            assign(dispatcher, floor, button, owner);
        }
    }
}

/* ---- Rush hours ---- */

static double moving_average(double average, bool happened)
{
    return average + (happened - average) / TRAFFIC_MEMORY;
}

void dispatcher_boarded(struct dispatcher *dispatcher, int origin, int destination)
{
    dispatcher->incoming_share = moving_average(dispatcher->incoming_share, origin == LOBBY);
    dispatcher->outgoing_share = moving_average(dispatcher->outgoing_share, destination == LOBBY);
}

static int cars_parked_at(const struct dispatcher *dispatcher, int floor)
{
    int count = 0;

    for (int car = 0; car < dispatcher->building->car_count; car++)
        count += dispatcher->parking_floor[car] == floor;
    return count;
}

/* The upper floors form one zone for each car. Gives the middle of the highest empty one. */
static int empty_zone(const struct dispatcher *dispatcher)
{
    int zones = dispatcher->building->car_count;

    for (int zone = 0; zone < zones; zone++) {
        int middle = TOP - (2 * zone + 1) * TOP / (2 * zones);

        if (cars_parked_at(dispatcher, middle) == 0)
            return middle;
    }
    return NO_FLOOR;
}

/* Outside a rush, a car stays where it is. One is always left upstairs. */
static int choose_parking_floor(const struct dispatcher *dispatcher)
{
    int most_in_lobby = dispatcher->building->car_count - 1;

    if (dispatcher->incoming_share > RUSH_SHARE)
        return cars_parked_at(dispatcher, LOBBY) < most_in_lobby ? LOBBY : NO_FLOOR;
    if (dispatcher->outgoing_share > RUSH_SHARE)
        return empty_zone(dispatcher);
    return NO_FLOOR;
}

static enum direction way_to_parking(const struct dispatcher *dispatcher, int car)
{
    int here = dispatcher->building->cars[car].floor;
    int there = dispatcher->parking_floor[car];

    if (there == NO_FLOOR || there == here)
        return NOWHERE;
    return there > here ? UP : DOWN;
}

/* ---- Orders to the cars ---- */

void dispatcher_start(struct dispatcher *dispatcher, const struct building *building)
{
    *dispatcher = (struct dispatcher){.building = building};
    for (int car = 0; car < building->car_count; car++)
        dispatcher->parking_floor[car] = NO_FLOOR;
}

bool dispatcher_stops(struct dispatcher *dispatcher, int car)
{
    struct route route = route_of(dispatcher, car);

    if (is_finished(&route))
        return way_to_parking(dispatcher, car) != route.direction;
    return stops_here(&route);
}

struct order dispatcher_order(struct dispatcher *dispatcher, int car)
{
    struct route route = route_of(dispatcher, car);

    if (!is_finished(&route)) {
        route.direction = next_direction(&route);
        return (struct order){route.direction, opens_here(&route)};
    }
    /* With its doors open, a car that has finished shows no lantern. */
    if (dispatcher->building->cars[car].phase == OPENING)
        return (struct order){NOWHERE, false};
    if (dispatcher->parking_floor[car] == NO_FLOOR)
        dispatcher->parking_floor[car] = choose_parking_floor(dispatcher);
    return (struct order){way_to_parking(dispatcher, car), false};
}
