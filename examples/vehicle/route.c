#include "route.h"

#include <math.h>

#define FULL_TURN 6.283185307179586

bool route_build(struct route *route, const double *xs, const double *ys, int count)
{
    if (count < 2 || count > MAX_WAYPOINTS)
        return false;
    route->last = count - 1;
    route->waypoints[0] = (struct waypoint){.place = {xs[0], ys[0]}};
    for (int i = 1; i < count; i++) {
        struct waypoint *from = &route->waypoints[i - 1];
        struct vector place = {xs[i], ys[i]}, leg = minus(place, from->place);
        double length = hypot(leg.x, leg.y);

        if (!isnormal(length))
            return false;
        from->direction = (struct vector){leg.x / length, leg.y / length};
        from->heading = atan2(leg.y, leg.x);
        route->waypoints[i] =
            (struct waypoint){place, from->direction, from->heading, from->along + length};
    }
    return true;
}

/* A corner is passed on the line that halves it, also by a vehicle that cuts it. */
static bool has_passed(const struct waypoint *corner, struct vector place)
{
    struct vector from_corner = minus(place, corner->place);

    return dot(from_corner, corner[-1].direction) + dot(from_corner, corner->direction) > 0;
}

double route_locate(const struct route *route, struct vector place, int *leg)
{
    while (*leg + 1 < route->last && has_passed(&route->waypoints[*leg + 1], place))
        ++*leg;

    const struct waypoint *start = &route->waypoints[*leg];
    return start->along + dot(minus(place, start->place), start->direction);
}

double wrap_angle(double angle)
{
    return angle - FULL_TURN * rint(angle / FULL_TURN);
}
