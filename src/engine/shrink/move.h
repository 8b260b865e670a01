/* move.h: gives one number a simpler value, and takes along the numbers that are tied to it. */
#ifndef OVID_ENGINE_SHRINK_MOVE_H
#define OVID_ENGINE_SHRINK_MOVE_H

#include "engine/shrink/shrinker.h"

/* Those from TRANSLATION on seldom hold, and get a shorter search. */
enum ovid_tie {
    OVID_NO_TIE,
    OVID_CLUSTER,     /* later numbers of nearly its size keep their distance */
    OVID_EXCHANGE,    /* among numbers with its bounds, the old value and the new trade places */
    OVID_TRANSLATION, /* all numbers with its bounds keep their distance */
    OVID_DIFFERENCE,  /* with the partner */
    OVID_SUM,
    OVID_RATIO,
};

struct ovid_move {
    struct ovid_shrinker *shrinker;
    size_t index, partner;
    enum ovid_tie tie;
    struct ovid_choice choice; /* with the best value so far */
    struct ovid_value origin;
};

struct ovid_move ovid_move_at(struct ovid_shrinker *shrinker, size_t index, enum ovid_tie tie);

/* Whether two numbers are too close for chance, as they are if one was drawn as the other's twin,
 * opposite or neighbour. */
bool ovid_in_cluster(const struct ovid_choice *a, const struct ovid_choice *b);

/* Whether the two take their values from one set. */
bool ovid_same_range(const struct ovid_choice *a, const struct ovid_choice *b);

/* Each is true for a gain. A value that is out of bounds or no simpler costs nothing. */
bool ovid_try_value(struct ovid_move *move, struct ovid_value value);
bool ovid_try_whole(struct ovid_move *move, ovid_wide number); /* for a float too */

/* Whether the failure stays with this whole number in place. Changes nothing. */
bool ovid_fails_with(const struct ovid_move *move, ovid_wide number);

/* The number must be whole and, if a float, below 2^53. */
void ovid_lower_whole(struct ovid_move *move);
void ovid_scan_whole(struct ovid_move *move);

void ovid_lower_float(struct ovid_move *move);
void ovid_scan_float(struct ovid_move *move);

#endif
