/* controller.h: drives a vehicle along a route. Units are metres, seconds and radians. */
#ifndef CONTROLLER_H
#define CONTROLLER_H

#include "route.h"

#define TICK 0.05 /* between two commands */
#define HARDEST_BRAKING 5.0

struct vehicle {
    struct vector place;  /* of the rear axle */
    struct vector facing; /* of length 1 */
    double speed;
};

/* Another road user that the sensor sees. It keeps its velocity, and has the right of way. */
struct obstacle {
    struct vector place, velocity;
};

struct command {
    double curvature; /* of the path to steer: 1 / radius, positive to the left */
    double acceleration;
};

/* The fields are the controller's own. */
struct controller {
    const struct route *route;
    double nominal_speed;
    double speed_limits[MAX_WAYPOINTS];
    int leg;
    double along;
};

/* Borrows the route, at whose start the vehicle must stand. */
void controller_start(struct controller *controller, const struct route *route,
                      double nominal_speed);

struct command controller_step(struct controller *controller, const struct vehicle *vehicle,
                               const struct obstacle *obstacles, int obstacle_count);

#endif
