#include "engine/rate.h"

#include <math.h>

#include "stats/binomial.h"

#define FALSE_PASS_RISK 0.05

#define ALLOWED_MISSES 50
#define MOST_ADVISED 1e9

static void bound(struct ovid_rate *rate, double held, double groups)
{
    rate->low = ovid_share_at_least(held, groups, FALSE_PASS_RISK);
    rate->high = ovid_share_at_most(held, groups, rate->alarm_risk);
    rate->verdict = rate->low >= rate->wanted   ? OVID_PASS
                    : rate->high < rate->wanted ? OVID_FAIL
                                                : OVID_INCONCLUSIVE;
}

struct ovid_rate ovid_judge_rate(const struct ovid_engine *engine,
                                 const struct ovid_statement *statement,
                                 const struct ovid_tally *tally, struct ovid_arena *arena)
{
    struct ovid_rate rate = {
        .location = ovid_line_of(statement->place, arena),
        .condition = ovid_as_c_string(arena, ovid_place_text(statement->place)),
        .statement = statement->tally,
        .held = tally->held[statement->tally],
        .wanted = statement->rate,
        .alarm_risk = ovid_alarm_share(engine->subject->spec, engine->settings),
    };

    bound(&rate, (double)rate.held, (double)tally->checked);
    return rate;
}

const char *ovid_rate_advice(const struct ovid_rate *rate, uint64_t groups,
                             struct ovid_arena *arena)
{
    struct ovid_rate later = *rate;
    double share = (double)rate->held / (double)groups, needed = (double)groups;

    while (later.verdict == OVID_INCONCLUSIVE && needed < MOST_ADVISED) {
        double digit = pow(10, floor(log10(needed)));
        needed = (floor(needed / digit) + 1) * digit;
        bound(&later, share * needed, needed);
    }
    if (later.verdict == OVID_INCONCLUSIVE)
        return ovid_arena_printf(arena,
                                 "the share at %s is too near %g%% to tell; try more --groups, or "
                                 "ask for another rate",
                                 rate->location, 100 * rate->wanted);
    return ovid_arena_printf(arena,
                             "too few groups to tell the rate at %s; if the share stays as it is, "
                             "--groups %.0f settles it",
                             rate->location, needed);
}

double ovid_groups_for_rates(const struct ovid_relation *relation)
{
    double groups = 0;

    for (uint32_t i = 0; i < relation->statement_count; i++)
        if (ovid_is_rate(&relation->statements[i]))
            groups = fmax(groups, round(ALLOWED_MISSES / (1 - relation->statements[i].rate)));
    return groups;
}
