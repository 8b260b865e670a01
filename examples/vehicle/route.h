/* route.h: a chain of straight legs between waypoints. Lengths are in metres and angles in
 * radians, anticlockwise from the x axis. */
#ifndef ROUTE_H
#define ROUTE_H

#include <stdbool.h>

enum { MAX_WAYPOINTS = 128 };

struct vector {
    double x, y;
};

/* `direction` and `heading` are of the leg that starts here; the last waypoint repeats them. */
struct waypoint {
    struct vector place;
    struct vector direction; /* of length 1 */
    double heading;
    double along; /* from the start of the route */
};

struct route {
    int last; /* the destination's index, and the number of legs */
    struct waypoint waypoints[MAX_WAYPOINTS];
};

/* False unless there are 2 to MAX_WAYPOINTS points, and each differs from the one before. */
bool route_build(struct route *route, const double *xs, const double *ys, int count);

/* How far along the route a place is. `*leg` holds the leg of the last call, at first 0, and only
 * moves forward, so a route may cross itself. */
double route_locate(const struct route *route, struct vector place, int *leg);

/* The same angle, between -pi and pi. */
double wrap_angle(double angle);

static inline struct vector minus(struct vector a, struct vector b)
{
    return (struct vector){a.x - b.x, a.y - b.y};
}

static inline struct vector moved(struct vector from, struct vector direction, double amount)
{
    return (struct vector){from.x + amount * direction.x, from.y + amount * direction.y};
}

static inline double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive if `b` points to the left of `a`. */
static inline double cross(struct vector a, struct vector b)
{
    return a.x * b.y - a.y * b.x;
}

#endif
