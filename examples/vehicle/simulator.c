/* simulator.c: a car with lagging steering on a flat plane, and other cars that cross its way.
 * It keeps nothing between calls, allocates nothing and uses no chance. */
#include <math.h>

#include "controller.h"

#define STEERING_LAG 0.15       /* s, the time constant of the steering gear */
#define TIGHTEST_CURVATURE 0.25 /* 1/m */
#define HARDEST_ACCELERATION 3.0
#define SENSOR_RANGE 120.0
#define ARRIVAL_RADIUS 2.0

enum { MAX_OBSTACLES = 8, MAX_TICKS = 12000 };

struct car {
    struct vehicle seen; /* what the controller is told */
    double heading, curvature;
};

/* NaN gives `low`. */
static double clamp(double value, double low, double high)
{
    return value > high ? high : value > low ? value : low;
}

/* Obeys a command for one tick, as far as the car can. Returns the distance covered. */
static double move(struct car *car, struct command command)
{
    struct vehicle *seen = &car->seen;
    double curvature = clamp(command.curvature, -TIGHTEST_CURVATURE, TIGHTEST_CURVATURE);
    double acceleration = clamp(command.acceleration, -HARDEST_BRAKING, HARDEST_ACCELERATION);

    seen->speed = clamp(seen->speed + acceleration * TICK, 0, INFINITY);
    double distance = seen->speed * TICK;

    car->curvature += (curvature - car->curvature) * (TICK / STEERING_LAG);
    car->heading += car->curvature * distance;
    seen->facing = (struct vector){cos(car->heading), sin(car->heading)};
    seen->place = moved(seen->place, seen->facing, distance);
    return distance;
}

static bool is_within(double radius, struct vector a, struct vector b)
{
    return dot(minus(a, b), minus(a, b)) <= radius * radius;
}

static int sense(const double *traffic, int traffic_count, double time, struct vector from,
                 struct obstacle *obstacles)
{
    int count = 0;

    for (int i = 0; i < traffic_count; i++, traffic += 4) {
        struct vector start = {traffic[0], traffic[1]}, velocity = {traffic[2], traffic[3]};
        struct vector place = moved(start, velocity, time);

        if (is_within(SENSOR_RANGE, place, from))
            obstacles[count++] = (struct obstacle){place, velocity};
    }
    return count;
}

/* Drives from rest at the first waypoint to rest at the last, at a nominal `speed` in m/s.
 * `traffic` has four numbers for each other car: its x and y at the start, and its velocity.
 *
 * Gives the `time` to the destination in seconds, and the `offset`: the angle between the car and
 * its leg of the route, integrated over the distance driven, which is about the metres that it
 * moved sideways. `passed`, unless NULL, gets the time at which it left each waypoint behind.
 * Returns 0, or 1 if it has not arrived in ten minutes, or -1 if the arguments describe no trip. */
int drive(const double *xs, const double *ys, int waypoint_count, double speed,
          const double *traffic, int traffic_count, double *time, double *offset, double *passed)
{
    struct route route;
    struct controller controller;

    if (!route_build(&route, xs, ys, waypoint_count) || !(speed > 0) || traffic_count < 0 ||
        traffic_count > MAX_OBSTACLES)
        return -1;
    controller_start(&controller, &route, speed);

    const struct waypoint *start = route.waypoints, *destination = start + route.last;
    struct car car = {.seen = {start->place, start->direction, 0}, .heading = start->heading};
    int leg = 0, behind = 0;
    bool arrived = false;

    *time = *offset = 0;
    for (int tick = 1; tick <= MAX_TICKS && !arrived; tick++) {
        struct obstacle obstacles[MAX_OBSTACLES];
        int count = sense(traffic, traffic_count, *time, car.seen.place, obstacles);
        double distance = move(&car, controller_step(&controller, &car.seen, obstacles, count));
        double along = route_locate(&route, car.seen.place, &leg);

        *time = tick * TICK;
        *offset += fabs(wrap_angle(car.heading - route.waypoints[leg].heading)) * distance;
        arrived = car.seen.speed < 0.01 && along > destination->along - ARRIVAL_RADIUS &&
                  is_within(ARRIVAL_RADIUS, car.seen.place, destination->place);
        for (; passed && behind <= (arrived ? route.last : leg); behind++)
            passed[behind] = *time;
    }
    return !arrived;
}
