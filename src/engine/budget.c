#include "engine/budget.h"

#include <math.h>

#include "base/clock.h"
#include "engine/rate.h"

enum {
    /* With no limit given: many groups of a cheap subject, and enough of a dear one. */
    DEFAULT_GROUPS = 1000000,
    DEFAULT_SECONDS = 1,
    DEFAULT_LEAST_GROUPS = 100,
    DEFAULT_LEAST_REPEATED = 20,
    DEFAULT_MOST_SECONDS = 60,

    /* Discards that are put up with: at first, and more for each group checked. */
    FREE_DISCARDS = 100000,
    FREE_DISCARDS_EACH = 1000,
    COSTLY_DISCARDS = 1000,
    COSTLY_DISCARDS_EACH = 100,
};

struct ovid_budget ovid_budget_for(const struct ovid_settings *settings,
                                   const struct ovid_relation *relation,
                                   struct ovid_finding *finding)
{
    bool repeated = ovid_count_expects(relation, ovid_is_repeated) && !relation->tally_count;

    return (struct ovid_budget){
        .settings = settings,
        .finding = finding,
        .wanted = settings->groups     ? settings->groups
                  : settings->time > 0 ? INT64_MAX
                                       : DEFAULT_GROUPS,
        .least = repeated ? DEFAULT_LEAST_REPEATED
                          : fmax(DEFAULT_LEAST_GROUPS, ovid_groups_for_rates(relation)),
    };
}

double ovid_budget_free_discards(const struct ovid_budget *budget)
{
    const struct ovid_tally *tally = &budget->finding->tally;

    return FREE_DISCARDS + FREE_DISCARDS_EACH * (double)tally->checked - (double)tally->discarded;
}

double ovid_budget_room(const struct ovid_budget *budget)
{
    const struct ovid_tally *tally = &budget->finding->tally;
    double checked = (double)tally->checked, wanted = (double)budget->wanted;
    double costly =
        fmin(COSTLY_DISCARDS + COSTLY_DISCARDS_EACH * checked, COSTLY_DISCARDS_EACH * wanted) -
        (double)tally->discarded_after_runs;

    return budget->late ? 0
                        : fmin(wanted - checked, fmin(costly, ovid_budget_free_discards(budget)));
}

double ovid_budget_seconds(const struct ovid_budget *budget)
{
    return budget->settings->time > 0 ? budget->settings->time
           : budget->settings->groups ? INFINITY
                                      : DEFAULT_MOST_SECONDS;
}

void ovid_budget_tick(struct ovid_budget *budget)
{
    const struct ovid_settings *settings = budget->settings;
    struct ovid_finding *finding = budget->finding;
    double checked = (double)finding->tally.checked;

    finding->seconds = budget->started == 0 ? 0 : ovid_now() - budget->started;
    double by_time = finding->seconds / ovid_budget_seconds(budget);
    if (settings->time == 0 && !settings->groups)
        by_time = fmax(by_time, fmin(finding->seconds / DEFAULT_SECONDS, checked / budget->least));
    finding->progress = fmin(fmax(by_time, checked / (double)budget->wanted), 1);
    budget->late = by_time >= 1;
    ovid_notify(settings, OVID_CHECKING, finding);
}

bool ovid_budget_gave_up(const struct ovid_budget *budget)
{
    return !budget->late && !ovid_interrupted(budget->settings) &&
           budget->finding->tally.checked < budget->wanted;
}
