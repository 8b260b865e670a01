/* The outbreak as five differential equations, solved by the classical Runge-Kutta method. */
#include <math.h>

#include "influenza.h"

enum { SUSCEPTIBLE, INCUBATING, INFECTIOUS, RECOVERED, DEAD, STAGES };

/* Within the mean time of the quickest flow. Longer steps would lose accuracy, and then blow up. */
#define STEPS_IN_SHORTEST_TIME 3

/* How many people are in each stage, or how fast that changes. */
struct census {
    double in[STAGES];
};

struct disease {
    double population, death_probability;
    double infection_rate, incubation_rate, removal_rate; /* for each person and day */
};

static struct census slope(const struct disease *disease, struct census now)
{
    double susceptible_share = now.in[SUSCEPTIBLE] / disease->population;
    double infected = disease->infection_rate * susceptible_share * now.in[INFECTIOUS];
    double falling_ill = disease->incubation_rate * now.in[INCUBATING];
    double removed = disease->removal_rate * now.in[INFECTIOUS];

    return (struct census){{
        [SUSCEPTIBLE] = -infected,
        [INCUBATING] = infected - falling_ill,
        [INFECTIOUS] = falling_ill - removed,
        [RECOVERED] = (1 - disease->death_probability) * removed,
        [DEAD] = disease->death_probability * removed,
    }};
}

static struct census along(struct census from, struct census direction, double time)
{
    for (int stage = 0; stage < STAGES; stage++)
        from.in[stage] += direction.in[stage] * time;
    return from;
}

static struct census advance(const struct disease *disease, struct census now, double step)
{
    struct census start = slope(disease, now);
    struct census middle = slope(disease, along(now, start, step / 2));
    struct census better_middle = slope(disease, along(now, middle, step / 2));
    struct census end = slope(disease, along(now, better_middle, step));

    now = along(now, start, step / 6);
    now = along(now, middle, step / 3);
    now = along(now, better_middle, step / 3);
    return along(now, end, step / 6);
}

static int steps_in_a_day(const struct disease *disease)
{
    double quickest =
        fmax(disease->infection_rate, fmax(disease->incubation_rate, disease->removal_rate));

    return (int)ceil(STEPS_IN_SHORTEST_TIME * quickest);
}

void solve_equations(int population, int initial, double contacts, double transmission,
                     double incubation_time, double recovery_time, double death_time,
                     double death_probability, int days, double *infectious, double *recovered,
                     double *dead)
{
    struct disease disease = {
        .population = population,
        .death_probability = death_probability,
        .infection_rate = contacts * transmission,
        .incubation_rate = 1 / incubation_time,
        .removal_rate = removal_rate(recovery_time, death_time, death_probability),
    };
    struct census now = {{[SUSCEPTIBLE] = population - initial, [INFECTIOUS] = initial}};
    int steps = steps_in_a_day(&disease);

    for (int day = 0; day <= days; day++) {
        infectious[day] = now.in[INFECTIOUS];
        recovered[day] = now.in[RECOVERED];
        dead[day] = now.in[DEAD];
        for (int i = 0; i < steps; i++)
            now = advance(&disease, now, 1.0 / steps);
    }
}
