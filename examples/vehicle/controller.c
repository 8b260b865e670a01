/* controller.c: steers by pure pursuit, and drives as fast as corners, crossing traffic and the
 * stop at the destination allow. */
#include "controller.h"

#include <math.h>

#define ACCELERATION 1.5 /* m/s^2, as are the next two: what passengers find comfortable */
#define BRAKING 2.0
#define CORNERING 2.0
#define CORNER_CUT 5.0 /* m before a corner at which the turn is taken to begin */

#define LOOK_AHEAD 3.0      /* m, at rest */
#define LOOK_AHEAD_TIME 0.4 /* s of travel on top of that */

#define HORIZON 80.0    /* m of the route that are searched for crossing traffic */
#define NOTICE_TIME 6.0 /* s before an obstacle gets there that a crossing counts as taken */
#define CLEARANCE 6.0   /* m to keep from a taken crossing, and for the obstacle to get past it */
#define OVERRUN 1.0     /* m of the clearance that a late stop may use up */

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* ---- Steering ---- */

/* Past the destination, the last leg goes straight on. */
static struct vector point_ahead(const struct controller *controller, double distance)
{
    const struct route *route = controller->route;
    double along = controller->along + distance;
    int leg = controller->leg;

    while (leg < route->last && route->waypoints[leg + 1].along < along)
        leg++;

    const struct waypoint *start = &route->waypoints[leg];
    return moved(start->place, start->direction, along - start->along);
}

/* The circle that leaves the vehicle in its direction and meets the route some way ahead. */
static double pursuit_curvature(const struct controller *controller, const struct vehicle *vehicle)
{
    double distance = LOOK_AHEAD + LOOK_AHEAD_TIME * vehicle->speed;
    struct vector chord = minus(point_ahead(controller, distance), vehicle->place);

    return 2 * cross(vehicle->facing, chord) / dot(chord, chord);
}

/* ---- Speed along an empty road ---- */

/* The speed from which braking over a distance leaves `speed`. */
static double speed_before(double distance, double speed)
{
    return distance > 0 ? sqrt(speed * speed + 2 * BRAKING * distance) : speed;
}

static double corner_speed(const struct controller *controller, int corner)
{
    const struct waypoint *waypoints = controller->route->waypoints;
    double turn = fabs(wrap_angle(waypoints[corner].heading - waypoints[corner - 1].heading));
    double curvature = tan(turn / 2) / CORNER_CUT;
    double nominal = controller->nominal_speed;

    return nominal * nominal * curvature > CORNERING ? sqrt(CORNERING / curvature) : nominal;
}

/* Works back from the destination, so that each limit leaves room to brake for all later ones. */
static void plan_speeds(struct controller *controller)
{
    const struct route *route = controller->route;
    double *limits = controller->speed_limits;

    limits[route->last] = 0;
    for (int i = route->last - 1; i > 0; i--) {
        double length = route->waypoints[i + 1].along - route->waypoints[i].along;

        limits[i] = speed_before(length, limits[i + 1]);
        limits[i] = lesser(limits[i], corner_speed(controller, i));
    }
}

static double road_speed(const struct controller *controller)
{
    int next = controller->leg + 1;
    double distance = controller->route->waypoints[next].along - controller->along;

    return lesser(controller->nominal_speed,
                  speed_before(distance, controller->speed_limits[next]));
}

/* ---- Giving way ---- */

static bool is_taken(struct vector crossing, const struct obstacle *obstacle)
{
    double speed = sqrt(dot(obstacle->velocity, obstacle->velocity));
    double to_go = dot(minus(crossing, obstacle->place), obstacle->velocity) / speed;

    return to_go > -CLEARANCE && to_go < NOTICE_TIME * speed;
}

/* Where it is too late for that, the safer course is to drive on. */
static bool can_stop(const struct vehicle *vehicle, double distance)
{
    return vehicle->speed * vehicle->speed <= 2 * HARDEST_BRAKING * (distance + OVERRUN);
}

/* The speed from which the vehicle stops short of the first crossing that the obstacle takes. */
static double yielding_speed(const struct controller *controller, const struct vehicle *vehicle,
                             const struct obstacle *obstacle)
{
    const struct route *route = controller->route;

    for (int leg = controller->leg; leg < route->last; leg++) {
        const struct waypoint *start = &route->waypoints[leg], *end = start + 1;
        double start_side = cross(obstacle->velocity, minus(start->place, obstacle->place));
        double end_side = cross(obstacle->velocity, minus(end->place, obstacle->place));

        if (start->along > controller->along + HORIZON)
            break;
        if ((start_side > 0) == (end_side > 0))
            continue;

        double into_leg = (end->along - start->along) * start_side / (start_side - end_side);
        double to_stop = start->along + into_leg - CLEARANCE - controller->along;
        struct vector crossing = moved(start->place, start->direction, into_leg);
        if (is_taken(crossing, obstacle) && can_stop(vehicle, to_stop))
            return speed_before(to_stop, 0);
    }
    return INFINITY;
}

/* ---- Commands ---- */

void controller_start(struct controller *controller, const struct route *route,
                      double nominal_speed)
{
    *controller = (struct controller){.route = route, .nominal_speed = nominal_speed};
    plan_speeds(controller);
}

struct command controller_step(struct controller *controller, const struct vehicle *vehicle,
                               const struct obstacle *obstacles, int obstacle_count)
{
    controller->along = route_locate(controller->route, vehicle->place, &controller->leg);

    double speed = road_speed(controller);
    for (int i = 0; i < obstacle_count; i++)
        speed = lesser(speed, yielding_speed(controller, vehicle, &obstacles[i]));

    return (struct command){
        .curvature = pursuit_curvature(controller, vehicle),
        .acceleration = lesser(ACCELERATION, (speed - vehicle->speed) / TICK),
    };
}
