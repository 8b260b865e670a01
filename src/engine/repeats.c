#include "engine/repeats.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "engine/refutation.h"

enum {
    ODDS_TO_PASS = 20,
    FEWEST_BEFORE_CUT = 16,
    ENOUGH_GROUPS = 10, /* whose first looks alone show an outcome of one in 20, with 95% */
    GROUPS_IN_TIME = 3, /* no group may take more than this part of the time */
};

struct seat {
    struct ovid_hearing hearing;
    size_t asked;
    double seconds;
};

struct court {
    struct ovid_prober prober;
    struct ovid_budget budget;
    const struct ovid_plan *plan;
    uint32_t focus;
    struct ovid_arena *arena;
    struct ovid_finding *finding;
    struct ovid_sweep *sweep;

    struct seat *seats; /* a ring of the groups from `first` to `next` */
    uint64_t first, next, seat_count;
    double share, doubts;
    uint64_t refuted;
    bool varied, ended;
};

static bool seeks_witness(const struct court *court)
{
    return court->focus != OVID_ALL_STATEMENTS;
}

static struct seat *seat_of(const struct court *court, uint64_t group)
{
    return &court->seats[group % court->seat_count];
}

static void open_hearings(struct court *court)
{
    double rank = (double)court->finding->tally.checked + 1;
    uint64_t wanted = court->budget.wanted;

    while (court->next - court->first < court->seat_count &&
           (double)(court->next - court->first) < ovid_budget_room(&court->budget)) {
        /* One witness among many groups must not be luck. */
        *seat_of(court, court->next) = (struct seat){
            .hearing = {.relation = court->plan->relation,
                        .group = court->next,
                        .focus = court->focus,
                        .odds = ODDS_TO_PASS * (seeks_witness(court) ? rank * (rank + 1) : 1),
                        .fewest_pairs = seeks_witness(court) ? OVID_FEWEST_PAIRS_IN_ALL
                                        : wanted >= ENOUGH_GROUPS
                                            ? 0
                                            : (OVID_FEWEST_PAIRS_IN_ALL + wanted - 1) / wanted}};
        court->next++;
    }
}

/* The k-th doubt gets 1 / (k (k + 1)) of the share. A `sometimes` fails only if every group does,
 * so there the count starts anew with each. */
static void grant_risk(struct court *court)
{
    struct ovid_hearing *hearing = &seat_of(court, court->first)->hearing;

    if (court->first == court->next || hearing->state != OVID_IN_DOUBT)
        return;
    court->doubts++;
    ovid_hearing_confirm(hearing, court->share / (court->doubts * (court->doubts + 1)));
}

static bool hear_round(struct court *court, struct ovid_error *err)
{
    struct ovid_prober *prober = &court->prober;
    double started = ovid_now(), most = ovid_budget_seconds(&court->budget);
    size_t at = 0;

    ovid_prober_clear(prober);
    for (uint64_t group = court->first; group < court->next; group++)
        seat_of(court, group)->asked = ovid_hearing_ask(&seat_of(court, group)->hearing, prober);
    prober->deadline = (court->budget.started > 0 ? court->budget.started : INFINITY) + most;
    if (!ovid_prober_run(prober, err))
        return false;
    double took = ovid_now() - fmax(started, court->budget.started);
    for (uint64_t group = court->first; group < court->next; group++) {
        struct seat *seat = seat_of(court, group);
        const struct ovid_probe *failed =
            ovid_hearing_take(&seat->hearing, prober->probes + at, seat->asked);
        at += seat->asked;
        seat->seconds += seat->asked ? took * (double)seat->asked / (double)prober->count : 0;
        if (failed) {
            ovid_probe_blame(failed, court->sweep);
            while (court->next > group + 1)
                ovid_hearing_free(&seat_of(court, --court->next)->hearing);
            court->budget.wanted =
                OVID_MIN(court->budget.wanted, court->finding->tally.checked + 1);
        } else if (seat->hearing.state == OVID_SCREENING &&
                   seat->hearing.pairs >= FEWEST_BEFORE_CUT && court->budget.wanted > 1 &&
                   seat->seconds > most / GROUPS_IN_TIME) {
            ovid_hearing_close(&seat->hearing);
        }
    }
    return true;
}

/* The report shows the group that speaks most against the relation. */
static void keep_estimate(struct court *court, const struct ovid_hearing *hearing)
{
    struct ovid_statistics *statistics = court->finding->statistics;
    struct ovid_estimate estimate = ovid_hearing_estimate(hearing, court->arena);
    bool first_of_its_kind = hearing->state == OVID_SHOWN
                                 ? seeks_witness(court) || !statistics->estimate.pairs
                             : hearing->state == OVID_UNDECIDED ? statistics->undecided == 1
                             : hearing->state == OVID_SUSPECTED ? statistics->suspected == 1
                                                                : true;

    if (first_of_its_kind || (hearing->state == OVID_SHOWN && !statistics->undecided &&
                              estimate.room < statistics->estimate.room))
        statistics->estimate = estimate;
}

static bool conclude(struct court *court, struct ovid_hearing *hearing, struct ovid_error *err)
{
    struct ovid_finding *finding = court->finding;
    struct ovid_statistics *statistics = finding->statistics;
    struct ovid_group_end end = hearing->end;

    if (hearing->state == OVID_MISSHAPEN) {
        ovid_fail_at(
            err, court->plan->relation->place,
            "in `%s`, the lists or dicts whose means are compared change their size with the seed",
            finding->name);
        return ovid_hint(err, "compare a fixed slice of them, or a summary such as a sum");
    }
    end.runs = 0;
    finding->tally.runs += hearing->runs;
    finding->tally.discarded_after_runs += hearing->state == OVID_DISMISSED && hearing->runs;
    court->ended = hearing->state == OVID_BROKE ||
                   hearing->state == (seeks_witness(court) ? OVID_SHOWN : OVID_REFUTED);
    if (hearing->state != OVID_BROKE)
        ovid_tally_add(&finding->tally, &end);
    if (hearing->state >= OVID_DISMISSED)
        return true;
    court->varied |= hearing->varied;
    court->refuted += hearing->state == OVID_REFUTED;
    court->doubts = seeks_witness(court) ? 0 : court->doubts;
    statistics->pairs += hearing->pairs;
    statistics->passed += hearing->state == OVID_SHOWN;
    statistics->undecided += hearing->state >= OVID_UNDECIDED;
    statistics->suspected += hearing->state == OVID_SUSPECTED;
    if (hearing->state != OVID_UNDECIDED || !statistics->suspected)
        keep_estimate(court, hearing);
    if (court->ended && hearing->state == OVID_REFUTED) {
        court->sweep->failed = false; /* that of a later group */
        finding->verdict = OVID_FAIL;
        ovid_show_refutation(court->prober.engine, court->plan, hearing, court->arena, finding);
    }
    return true;
}

/* The default budget, which ends early for a quick subject, does not cut a doubt short. */
static bool is_late(const struct court *court)
{
    enum ovid_hearing_state state = seat_of(court, court->first)->hearing.state;

    return court->budget.late &&
           !(court->first < court->next && (state == OVID_CONFIRMING || state == OVID_IN_DOUBT) &&
             court->finding->seconds < ovid_budget_seconds(&court->budget));
}

/* When time is up, the group in hand counts if it is the only one or is in doubt. */
static bool is_over(struct court *court, struct ovid_hearing *hearing)
{
    if (hearing->state >= OVID_SHOWN)
        return true;
    if (!is_late(court) || !hearing->pairs)
        return false;
    ovid_hearing_close(hearing);
    court->ended = court->finding->tally.checked && hearing->state != OVID_SUSPECTED;
    return !court->ended;
}

static const char *why_undecided(const struct court *court)
{
    const struct ovid_statistics *statistics = court->finding->statistics;

    if (statistics->suspected)
        return ovid_arena_printf(
            court->arena, "group %" PRIu64 " seems to fail, but that could not be confirmed; %s",
            statistics->estimate.group,
            isfinite(ovid_budget_seconds(&court->budget)) &&
                    statistics->estimate.pairs < OVID_MOST_REPEATS_OF_A_GROUP
                ? "more --time may settle it"
                : "a larger change of the inputs may settle it");
    return ovid_arena_printf(court->arena,
                             "%" PRIu64 " of %" PRIu64 " groups could not be decided; %s%s",
                             statistics->undecided, court->finding->tally.checked,
                             statistics->estimate.pairs < OVID_MOST_REPEATS_OF_A_GROUP / 2 &&
                                     isfinite(ovid_budget_seconds(&court->budget))
                                 ? "give it more --time, or "
                                 : "",
                             statistics->estimate.quantity == OVID_SHARE_HELD
                                 ? "leave the measures more room, or make the runs longer"
                                 : "change the inputs by more, or allow for near-equality with "
                                   "`~=`, `>~` or a wider `within`");
}

static void pass_verdict(const struct court *court)
{
    struct ovid_finding *finding = court->finding;
    const struct ovid_statistics *statistics = finding->statistics;
    uint64_t checked = finding->tally.checked;

    if (seeks_witness(court) && checked && court->refuted == checked) {
        finding->verdict = OVID_FAIL;
        finding->note = ovid_arena_printf(
            court->arena, "the `expect sometimes` at %s held in none of %" PRIu64 " groups",
            statistics->estimate.location, checked);
    } else if (seeks_witness(court) ? !statistics->passed
                                    : statistics->suspected || 2 * statistics->passed < checked) {
        finding->note = checked ? why_undecided(court) : NULL;
    } else if (checked) {
        finding->verdict = OVID_PASS;
    }
    if (!finding->note && checked && !court->varied &&
        statistics->estimate.quantity != OVID_SHARE_HELD)
        finding->note =
            "no output varied with the seed; if the subject is random, does `seed` reach it?";
}

bool ovid_hear_groups(struct ovid_engine *engine, const struct ovid_plan *plan, uint32_t focus,
                      struct ovid_arena *arena, struct ovid_finding *finding,
                      struct ovid_sweep *sweep, struct ovid_error *err)
{
    const struct ovid_settings *settings = engine->settings;
    struct court court = {
        .prober = {.engine = engine,
                   .relation = plan->relation,
                   .want = OVID_WANT_READINGS,
                   .budget = &court.budget},
        .budget = ovid_budget_for(settings, plan->relation, finding),
        .plan = plan,
        .focus = focus,
        .arena = arena,
        .finding = finding,
        .sweep = sweep,
        .first = settings->first,
        .next = settings->first,
        /* Enough for a first look to give each job a repeat. */
        .seat_count = focus == OVID_ALL_STATEMENTS ? (settings->jobs + 1) / 2 : 1,
        .share = ovid_alarm_share(engine->subject->spec, settings),
    };
    bool able = true;

    court.seats = ovid_alloc(court.seat_count * sizeof *court.seats);
    finding->statistics = OVID_NEW(arena, struct ovid_statistics, 1);
    for (open_hearings(&court); able && !court.ended && court.first < court.next &&
                                !is_late(&court) && !ovid_interrupted(settings);
         open_hearings(&court)) {
        grant_risk(&court);
        able = hear_round(&court, err);
        ovid_budget_tick(&court.budget);
        while (able && !court.ended && court.first < court.next &&
               is_over(&court, &seat_of(&court, court.first)->hearing)) {
            able = conclude(&court, &seat_of(&court, court.first)->hearing, err);
            ovid_hearing_free(&seat_of(&court, court.first++)->hearing);
        }
    }
    if (finding->verdict != OVID_FAIL)
        pass_verdict(&court);
    sweep->gave_up = !court.ended && ovid_budget_gave_up(&court.budget);
    ovid_tally_widen(&finding->tally, &court.prober.tally);
    for (; court.first < court.next; court.first++)
        ovid_hearing_free(&seat_of(&court, court.first)->hearing);
    free(court.seats);
    ovid_prober_free(&court.prober);
    return able;
}
