/* Two models of one influenza outbreak. A person is susceptible, then incubating, then infectious,
 * and at last recovered or dead. Times are means, in days.
 *
 * Both models start with `initial` infectious people among `population`, and write how many are
 * infectious, recovered and dead at the start of each day from 0 to `days`. So each of the three
 * arrays has `days + 1` elements. Times must be positive, probabilities from 0 to 1, and `initial`
 * at most `population`. */
#ifndef INFLUENZA_H
#define INFLUENZA_H

#include <stdint.h>

/* Solves differential equations for the five head counts. */
void solve_equations(int population, int initial, double contacts, double transmission,
                     double incubation_time, double recovery_time, double death_time,
                     double death_probability, int days, double *infectious, double *recovered,
                     double *dead);

/* Follows each person through chance meetings. The larger the population and `initial`, the nearer
 * a run comes to the equations. */
void simulate_agents(int population, int initial, double contacts, double transmission,
                     double incubation_time, double recovery_time, double death_time,
                     double death_probability, int days, double *infectious, double *recovered,
                     double *dead, uint64_t seed);

/* The rate at which people cease to be infectious. It is the same for those who will die and those
 * who will recover. */
static inline double removal_rate(double recovery_time, double death_time, double death_probability)
{
    return death_probability / death_time + (1 - death_probability) / recovery_time;
}

#endif
