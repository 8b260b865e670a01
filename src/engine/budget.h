/* budget.h: how many groups, and how much time, one relation gets. */
#ifndef OVID_ENGINE_BUDGET_H
#define OVID_ENGINE_BUDGET_H

#include "engine/expects.h"

struct ovid_budget {
    const struct ovid_settings *settings;
    struct ovid_finding *finding;
    uint64_t wanted;
    double least;   /* groups, unless a limit is given */
    double started; /* 0 until the subject is ready */
    bool late;
};

struct ovid_budget ovid_budget_for(const struct ovid_settings *settings,
                                   const struct ovid_relation *relation,
                                   struct ovid_finding *finding);

/* How many more groups are needed after those in the finding's tally, whatever becomes of them. */
double ovid_budget_room(const struct ovid_budget *budget);

/* How many more discards are put up with, if they cost no run. */
double ovid_budget_free_discards(const struct ovid_budget *budget);

/* The most that the relation may take; infinite if only groups count. */
double ovid_budget_seconds(const struct ovid_budget *budget);

/* Updates `late` and the finding's progress, and tells the listener. */
void ovid_budget_tick(struct ovid_budget *budget);

/* Whether it ended on too many discards. */
bool ovid_budget_gave_up(const struct ovid_budget *budget);

#endif
