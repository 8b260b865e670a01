/* readings.h: what one repeat of a group says to an `expect` that is judged over many. */
#ifndef OVID_ENGINE_READINGS_H
#define OVID_ENGINE_READINGS_H

#include "lang/judge.h"

enum { OVID_MAX_READINGS = 2000 };

/* One for each pair of numbers that is compared. */
struct ovid_reading {
    struct ovid_value left, right;
    double absolute, percent; /* the tolerance */
    uint32_t statement;
    uint8_t comparison;
};

struct ovid_reading_source {
    const struct ovid_node *left, *right;
    struct ovid_value path; /* to the numbers, within lists and dicts */
};

/* In the evaluator's arena. */
struct ovid_readings {
    struct ovid_reading *items;
    struct ovid_reading_source *sources;
    uint32_t count;
};

/* Adds the statement's readings, or none and a fault. The evaluator's tolerance must be set. */
bool ovid_take_readings(struct ovid_evaluator *ev, const struct ovid_relation *relation,
                        uint32_t statement, struct ovid_readings *readings);

#endif
