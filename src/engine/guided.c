#include "engine/guided.h"

#include <math.h>
#include <stdlib.h>

#include "engine/variation.h"

enum {
    BROOD = 8, /* probes of a climber in a round; the last is always drawn afresh */
    MOST_CLIMBERS = 32,
    GROUPS_FOR_A_CLIMBER = 1000,
    ROUNDS_OF_SCOUTING = 2,
    PATIENCE = 8, /* rounds without progress, and one more for each choice */
    MOST_PATIENCE = 200,
};
#define PROGRESS 0.01 /* of the margin */

struct climber {
    struct ovid_arena arena;
    const struct ovid_record *best, *before; /* the second shows the last step that helped */
    uint64_t group;                          /* which gives the runs their seed */
    double margin, mark;
    unsigned age, stalled;
    struct ovid_record children[BROOD];
};

static void breed(struct climber *climber, struct ovid_prober *prober, uint64_t number,
                  uint64_t seed)
{
    struct ovid_random random = {ovid_hash_word(seed ^ prober->relation->hash, number)};

    for (unsigned i = 0; i < BROOD; i++) {
        bool afresh = !climber->best || climber->age < ROUNDS_OF_SCOUTING || i == BROOD - 1 ||
                      !ovid_vary(climber->best, i == 0 ? climber->before : NULL, &random,
                                 &climber->children[i]);
        ovid_prober_add(prober, afresh ? number + i : climber->group, 0,
                        afresh ? NULL : &climber->children[i]);
    }
}

static void adopt(struct climber *climber, const struct ovid_probe *probe)
{
    struct ovid_arena arena = {0};
    struct ovid_reader reader = probe->wanted;
    struct ovid_buffer last = {0};

    climber->before = NULL;
    if (probe->script && probe->end.margin < climber->margin) {
        ovid_encode_record(&last, climber->best);
        struct ovid_reader copy = ovid_reader_of(&last);
        climber->before = ovid_decode_record(&copy, &arena);
    }
    climber->best = ovid_decode_record(&reader, &arena);
    climber->margin = probe->end.margin;
    climber->group = probe->group;
    ovid_buffer_free(&last);
    ovid_arena_free(&climber->arena);
    climber->arena = arena;
}

/* An equal margin is taken too, so that a climber drifts over a plateau. */
static void select_among(struct climber *climber, const struct ovid_probe *brood)
{
    const struct ovid_probe *fittest = NULL;

    for (const struct ovid_probe *each = brood; each < brood + BROOD; each++)
        if (each->end.outcome == OVID_HELD && (!fittest || each->end.margin < fittest->end.margin))
            fittest = each;
    climber->before = NULL;
    if (fittest && (!climber->best || fittest->end.margin <= climber->margin))
        adopt(climber, fittest);
    bool progress =
        climber->age++ < ROUNDS_OF_SCOUTING || climber->margin < climber->mark * (1 - PROGRESS);
    climber->mark = progress ? climber->margin : climber->mark;
    climber->stalled = progress ? 0 : climber->stalled + 1;
    /* Many relations have a trivial case with no room at all, from which no step leads on. */
    if (climber->best &&
        climber->stalled > OVID_MIN(PATIENCE + climber->best->count, MOST_PATIENCE)) {
        climber->best = NULL;
        climber->age = climber->stalled = 0;
    }
}

bool ovid_search_by_margin(struct ovid_engine *engine, const struct ovid_relation *relation,
                           struct ovid_finding *finding, struct ovid_sweep *sweep,
                           struct ovid_error *err)
{
    const struct ovid_settings *settings = engine->settings;
    struct ovid_budget budget = ovid_budget_for(settings, relation, finding);
    struct ovid_prober prober = {
        .engine = engine, .relation = relation, .want = OVID_WANT_RECORD, .budget = &budget};
    struct climber *climbers = ovid_alloc(MOST_CLIMBERS * sizeof *climbers);
    bool able = true;

    for (uint64_t number = settings->first;
         able && !sweep->failed && ovid_budget_room(&budget) > 0 && !ovid_interrupted(settings);) {
        size_t count = OVID_MIN(1 + finding->tally.checked / GROUPS_FOR_A_CLIMBER, MOST_CLIMBERS);
        ovid_prober_clear(&prober);
        for (size_t i = 0; i < count; i++, number += BROOD)
            breed(&climbers[i], &prober, number, settings->seed);
        prober.deadline =
            (budget.started > 0 ? budget.started : INFINITY) + ovid_budget_seconds(&budget);
        able = ovid_prober_run(&prober, err);
        for (const struct ovid_probe *probe = prober.probes;
             probe < prober.probes + prober.count && probe->done &&
             finding->tally.checked < budget.wanted;
             probe++) {
            if (probe->end.outcome >= OVID_VIOLATED)
                ovid_probe_blame(probe, sweep);
            else
                ovid_tally_add(&finding->tally, &probe->end);
        }
        for (size_t i = 0; i < count && prober.probes[prober.count - 1].done; i++)
            select_among(&climbers[i], &prober.probes[i * BROOD]);
        ovid_budget_tick(&budget);
    }
    sweep->gave_up = ovid_budget_gave_up(&budget);
    ovid_tally_widen(&finding->tally, &prober.tally);
    for (size_t i = 0; i < MOST_CLIMBERS; i++) {
        ovid_arena_free(&climbers[i].arena);
        for (size_t j = 0; j < BROOD; j++)
            ovid_record_free(&climbers[i].children[j]);
    }
    free(climbers);
    ovid_prober_free(&prober);
    return able;
}
