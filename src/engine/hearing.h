/* hearing.h: one group, repeated under other seeds until its claims are decided.
 *
 * A doubt suspends the hearing. Its caller then grants a risk of false alarm, and the doubt is
 * tested on repeats that come after it. */
#ifndef OVID_ENGINE_HEARING_H
#define OVID_ENGINE_HEARING_H

#include "engine/probe.h"
#include "stats/claim.h"

enum { OVID_MOST_REPEATS_OF_A_GROUP = 16384 };
#define OVID_ALL_STATEMENTS UINT32_MAX

enum ovid_hearing_state {
    OVID_SCREENING,
    OVID_CONFIRMING,
    OVID_IN_DOUBT, /* waits for a risk */

    OVID_SHOWN,
    OVID_REFUTED,
    OVID_UNDECIDED,
    OVID_SUSPECTED, /* undecided, with strong evidence against it that could not be confirmed */
    OVID_DISMISSED, /* every repeat was discarded */
    OVID_BROKE,     /* a repeat failed by itself */
    OVID_MISSHAPEN, /* repeats gave different numbers of readings */
};

struct ovid_heard_claim {
    struct ovid_claim claim;
    uint32_t statement, reading;
    bool shown;
    struct ovid_value origin;
};

struct ovid_hearing {
    /* The caller's to set. */
    const struct ovid_relation *relation;
    uint64_t group, first_repeat;
    const struct ovid_record *script;
    uint32_t focus; /* one statement, or all that are repeated */
    double odds;    /* that a claim needs */
    uint64_t fewest_pairs;

    enum ovid_hearing_state state;
    uint64_t repeats, pairs, runs;
    uint64_t telling_repeat;   /* one that was not discarded */
    struct ovid_group_end end; /* of that repeat, or else of the last */
    bool varied;               /* a side was not always the same */
    struct ovid_heard_claim *claims;
    uint32_t claim_count, reading_count;

    uint32_t suspect; /* among the claims */
    struct ovid_doubt doubt;
    size_t fresh_from;
    double risk;
};

/* Adds its next repeats to the batch, and returns how many. */
size_t ovid_hearing_ask(const struct ovid_hearing *hearing, struct ovid_prober *prober);

/* Takes the repeats that were done. Returns one that failed, or NULL. */
const struct ovid_probe *ovid_hearing_take(struct ovid_hearing *hearing,
                                           const struct ovid_probe *probes, size_t count);

void ovid_hearing_confirm(struct ovid_hearing *hearing, double risk);

/* When there is no more time. */
void ovid_hearing_close(struct ovid_hearing *hearing);

/* The suspect claim, or else the one with the least room. */
struct ovid_estimate ovid_hearing_estimate(const struct ovid_hearing *hearing,
                                           struct ovid_arena *arena);

void ovid_hearing_free(struct ovid_hearing *hearing);

#endif
