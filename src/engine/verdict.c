#include "engine/verdict.h"

#include <inttypes.h>

#include "engine/rate.h"

_Static_assert((int)OVID_UNCHANGED == (int)OVID_BY_NO_CHANGE, "reports name this cause");

static struct ovid_place assume_at(const struct ovid_spec *spec,
                                   const struct ovid_relation *relation, uint32_t index)
{
    if (index < spec->domain_count)
        return spec->domain[index].place;
    index -= spec->domain_count;
    const struct ovid_statement *statement = relation->statements;
    while (statement->action != OVID_DO_ASSUME || index-- > 0)
        statement++;
    return statement->place;
}

static const char *explain_discards(const struct ovid_spec *spec,
                                    const struct ovid_relation *relation,
                                    const struct ovid_tally *tally, struct ovid_arena *arena)
{
    static const char *const causes[] = {
        [OVID_BY_NO_CHANGE] =
            "the follow-up equalled the source; draw inputs that the relation changes",
        [OVID_BY_OVERFLOW] =
            "an input overflowed or did not fit its C parameter; narrow the ranges",
        [OVID_BY_DRAW] = "a draw found no fitting value; widen its range",
    };
    uint32_t most = 0;

    for (uint32_t cause = 1; cause < OVID_CAUSES; cause++)
        if (tally->discards[cause] > tally->discards[most])
            most = cause;
    const char *why = most < OVID_BY_ASSUME ? causes[most] : NULL;
    if (!why) {
        struct ovid_place place = assume_at(spec, relation, most - OVID_BY_ASSUME);
        why = ovid_arena_printf(
            arena, "the `assume` at %s%s did not hold; draw inputs that satisfy it",
            ovid_line_of(place, arena), most == OVID_CAUSES - 1 ? ", or a later one," : "");
    }
    return ovid_arena_printf(arena,
                             "%" PRIu64 "%% of the groups drawn were discarded, most because %s",
                             100 * tally->discarded / (tally->discarded + tally->checked), why);
}

static void weigh_rate(const struct ovid_engine *engine, const struct ovid_statement *statement,
                       struct ovid_arena *arena, struct ovid_finding *finding)
{
    struct ovid_rate rate = ovid_judge_rate(engine, statement, &finding->tally, arena);

    OVID_APPEND(arena, finding->rates, finding->rate_count, rate);
    if (rate.verdict == OVID_PASS || finding->verdict == OVID_FAIL)
        return;
    finding->verdict = rate.verdict;
    finding->note =
        rate.verdict == OVID_FAIL
            ? ovid_arena_printf(arena, "the `expect rate` at %s holds too seldom", rate.location)
            : ovid_rate_advice(&rate, finding->tally.checked, arena);
}

static void weigh_tallies(const struct ovid_engine *engine, const struct ovid_relation *relation,
                          struct ovid_arena *arena, struct ovid_finding *finding)
{
    for (uint32_t i = 0; i < relation->statement_count; i++) {
        const struct ovid_statement *statement = &relation->statements[i];
        if (statement->action != OVID_DO_EXPECT || statement->quantifier == OVID_ALWAYS ||
            statement->summary != OVID_EACH_RUN)
            continue;
        if (statement->quantifier == OVID_RATE) {
            weigh_rate(engine, statement, arena, finding);
        } else if (!finding->tally.held[statement->tally] && finding->verdict != OVID_FAIL) {
            finding->verdict = OVID_FAIL;
            finding->note = ovid_arena_printf(
                arena, "the `expect sometimes` at %s held in none of %" PRIu64 " groups",
                ovid_line_of(statement->place, arena), finding->tally.checked);
        }
    }
}

void ovid_decide(const struct ovid_engine *engine, const struct ovid_relation *relation,
                 const struct ovid_sweep *sweep, struct ovid_arena *arena,
                 struct ovid_finding *finding)
{
    const struct ovid_tally *tally = &finding->tally;
    enum ovid_verdict so_far = finding->verdict;

    finding->verdict = OVID_INCONCLUSIVE;
    if (tally->discarded > tally->checked && (so_far == OVID_PASS || !finding->note)) {
        finding->note = explain_discards(engine->subject->spec, relation, tally, arena);
        if (sweep->gave_up && tally->checked)
            finding->note = ovid_arena_printf(arena, "stopped early: %s", finding->note);
    }
    if (ovid_interrupted(engine->settings)) {
        finding->note = "interrupted before its end; run it again to settle it";
    } else if (!relation->has_expect) {
        finding->note = "it expects nothing; add an `expect`";
    } else if (!tally->checked) {
        finding->note = finding->note ? finding->note : "no group was checked; give it more --time";
    } else {
        finding->verdict = so_far;
        if (!tally->runs && !engine->reuse.offered)
            finding->note = "it never ran the subject";
        weigh_tallies(engine, relation, arena, finding);
    }
}
