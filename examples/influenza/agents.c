/* The outbreak person by person, in continuous time.
 *
 * An infectious person meets others at random, and may infect each. Infections wait in a queue and
 * are taken in order of time; the first to reach a person settles the whole course of that illness.
 *
 * Each person draws from a random stream of their own. So two runs with one seed and different
 * parameters are about the same people, and differ by what the parameters do rather than by luck.
 */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "influenza.h"

struct person {
    double infected_at; /* the earliest infection so far; infinite if none */
    int place;          /* in the queue */
};

struct town {
    struct person *people;
    int population;

    /* A binary heap of those who are yet to be infected, the earliest first. */
    int *queue;
    int waiting;
};

struct illness {
    double from, until; /* infectious */
    bool is_fatal;
};

/* SplitMix64, by Steele, Lea and Flood. */
static uint64_t next_bits(uint64_t *stream)
{
    uint64_t bits = *stream += 0x9e3779b97f4a7c15;

    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static uint64_t stream_of(uint64_t seed, int who)
{
    uint64_t mixed = next_bits(&seed) + (uint64_t)who;

    return next_bits(&mixed);
}

/* From 0 to just below 1. */
static double uniform(uint64_t *stream)
{
    return (double)(next_bits(stream) >> 11) * 0x1p-53;
}

static double waiting_time(uint64_t *stream, double rate)
{
    return -log(1 - uniform(stream)) / rate;
}

static double time_at(const struct town *town, int place)
{
    return town->people[town->queue[place]].infected_at;
}

static void put(struct town *town, int who, int place)
{
    town->queue[place] = who;
    town->people[who].place = place;
}

/* Does nothing to a person whom another infection reaches sooner. */
static void infect(struct town *town, int who, double time)
{
    struct person *person = &town->people[who];

    if (time >= person->infected_at)
        return;
    int place = isinf(person->infected_at) ? town->waiting++ : person->place;
    person->infected_at = time;
    for (; place > 0 && time < time_at(town, (place - 1) / 2); place = (place - 1) / 2)
        put(town, town->queue[(place - 1) / 2], place);
    put(town, who, place);
}

static int take_earliest(struct town *town)
{
    int earliest = town->queue[0], last = town->queue[--town->waiting], place = 0;

    for (int child = 1; child < town->waiting; child = 2 * place + 1) {
        if (child + 1 < town->waiting && time_at(town, child + 1) < time_at(town, child))
            child++;
        if (town->people[last].infected_at <= time_at(town, child))
            break;
        put(town, town->queue[child], place);
        place = child;
    }
    put(town, last, place);
    return earliest;
}

static void spread(struct town *town, struct illness illness, double contacts, double transmission,
                   uint64_t *stream)
{
    double time = illness.from + waiting_time(stream, contacts);

    while (time < illness.until) {
        int other = (int)(uniform(stream) * town->population);
        if (uniform(stream) < transmission)
            infect(town, other, time);
        time += waiting_time(stream, contacts);
    }
}

/* A change shows in the count of the next morning. */
static void note(double *changes, int days, double time, int change)
{
    if (time <= days)
        changes[(int)ceil(time)] += change;
}

static void accumulate(double *changes, int days)
{
    for (int day = 1; day <= days; day++)
        changes[day] += changes[day - 1];
}

void simulate_agents(int population, int initial, double contacts, double transmission,
                     double incubation_time, double recovery_time, double death_time,
                     double death_probability, int days, double *infectious, double *recovered,
                     double *dead, uint64_t seed)
{
    struct town town = {.people = calloc((size_t)population, sizeof *town.people),
                        .population = population,
                        .queue = calloc((size_t)population, sizeof *town.queue)};
    double removal = removal_rate(recovery_time, death_time, death_probability);

    if (!town.people || !town.queue)
        abort();
    for (int day = 0; day <= days; day++)
        infectious[day] = recovered[day] = dead[day] = 0;
    for (int who = 0; who < population; who++)
        town.people[who].infected_at = INFINITY;
    for (int who = 0; who < initial; who++)
        infect(&town, who, 0);

    while (town.waiting > 0) {
        int who = take_earliest(&town);
        uint64_t stream = stream_of(seed, who);
        struct illness illness;

        /* Drawn for the first cases too, or `initial` would shift their streams. */
        double incubation = waiting_time(&stream, 1 / incubation_time);
        illness.from = who < initial ? 0 : town.people[who].infected_at + incubation;
        illness.until = illness.from + waiting_time(&stream, removal);
        illness.is_fatal = uniform(&stream) < death_probability;
        spread(&town, illness, contacts, transmission, &stream);

        note(infectious, days, illness.from, 1);
        note(infectious, days, illness.until, -1);
        note(illness.is_fatal ? dead : recovered, days, illness.until, 1);
    }
    accumulate(infectious, days);
    accumulate(recovered, days);
    accumulate(dead, days);
    free(town.people);
    free(town.queue);
}
