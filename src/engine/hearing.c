#include "engine/hearing.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_LOOK = 6,
    FIRST_LOOK_AT_MEASURES = 2,
    MOST_REPEATS_OF_MEASURES = 64,
    LARGEST_STEP = 2048,
    ASYMPTOTIC = 2000, /* pairs, from which a likelihood ratio has its limiting distribution */
    FEWEST_TO_DISMISS = 256,
};

/* A Chernoff bound has room for some looks; this pays for the rest. */
#define PRICE_OF_LOOKS 2.0
#define EVIDENCE_TO_GO_ON 1.5
#define SCORE_TO_CHANGE_DOUBT 2.0

#define ROUNDING 1e-13

static bool is_heard(const struct ovid_hearing *hearing, uint32_t statement)
{
    return statement < hearing->relation->statement_count &&
           (hearing->focus == OVID_ALL_STATEMENTS
                ? ovid_is_repeated(&hearing->relation->statements[statement])
                : hearing->focus == statement);
}

static bool only_measures(const struct ovid_hearing *hearing)
{
    for (uint32_t i = 0; i < hearing->relation->statement_count; i++)
        if (is_heard(hearing, i) && hearing->relation->statements[i].summary != OVID_MOST_REPEATS)
            return false;
    return true;
}

static uint64_t most_repeats(const struct ovid_hearing *hearing)
{
    return only_measures(hearing) ? MOST_REPEATS_OF_MEASURES : OVID_MOST_REPEATS_OF_A_GROUP;
}

size_t ovid_hearing_ask(const struct ovid_hearing *hearing, struct ovid_prober *prober)
{
    uint64_t first_look = only_measures(hearing) ? FIRST_LOOK_AT_MEASURES
                                                 : OVID_MAX(FIRST_LOOK, hearing->fewest_pairs);
    uint64_t step = hearing->repeats < first_look
                        ? first_look - hearing->repeats
                        : OVID_MIN(OVID_MAX(hearing->repeats / 4, 1), LARGEST_STEP);

    step = hearing->state >= OVID_IN_DOUBT
               ? 0
               : OVID_MIN(step, most_repeats(hearing) - hearing->repeats);
    for (uint64_t i = 0; i < step; i++)
        ovid_prober_add(prober, hearing->group, hearing->first_repeat + hearing->repeats + i,
                        hearing->script);
    return step;
}

static struct ovid_claim claim_for(const struct ovid_statement *statement,
                                   const struct ovid_reading *reading)
{
    enum ovid_comparison is = reading->comparison;
    bool equal = is == OVID_EQ || is == OVID_NEAR;

    return (struct ovid_claim){
        .kind = statement->summary == OVID_MEAN           ? OVID_OF_MEANS
                : statement->summary == OVID_DISTRIBUTION ? OVID_OF_DISTRIBUTIONS
                                                          : OVID_OF_MOST_PAIRS,
        .at_least = equal || is == OVID_GT || is == OVID_GE || is == OVID_NEAR_GE,
        .at_most = equal || is == OVID_LT || is == OVID_LE || is == OVID_NEAR_LE,
        .strict = is == OVID_GT || is == OVID_LT || is == OVID_NE,
        .by_deviation = ovid_is_tolerant(is) && !statement->within,
        .share = ovid_is_tolerant(is) && statement->within ? reading->percent / 100 : 0,
        .origin = ovid_as_double(reading->right),
    };
}

static void add_pair(struct ovid_hearing *hearing, struct ovid_heard_claim *heard,
                     const struct ovid_reading *reading)
{
    struct ovid_claim *claim = &heard->claim;
    struct ovid_pair pair = {ovid_difference(reading->left, heard->origin),
                             ovid_difference(reading->right, heard->origin),
                             ovid_difference(reading->left, reading->right), 0};
    double size = fmax(fabs(ovid_as_double(reading->left)), fabs(ovid_as_double(reading->right)));

    if (claim->by_deviation &&
        (reading->left.type == OVID_FLOAT || reading->right.type == OVID_FLOAT)) {
        pair.allowed = OVID_DEFAULT_RELATIVE * size; /* counts only if neither side varies */
        /* Else two ways to round one constant would be two distributions. */
        if (fabs(pair.difference) <= fmin(ROUNDING * size, 0.5))
            pair = (struct ovid_pair){pair.right, pair.right, 0, pair.allowed};
    } else if (!claim->by_deviation && ovid_is_tolerant(reading->comparison)) {
        pair.allowed = reading->absolute;
    }
    hearing->varied |=
        claim->count && (pair.left != claim->pairs[0].left || pair.right != claim->pairs[0].right);
    ovid_claim_add(claim, pair);
}

static void take_readings(struct ovid_hearing *hearing, const struct ovid_probe *probe)
{
    uint32_t count =
        (uint32_t)((size_t)(probe->wanted.end - probe->wanted.at) / sizeof(struct ovid_reading));
    struct ovid_reader reader = probe->wanted;
    struct ovid_reading reading;

    if (!hearing->pairs++) {
        hearing->telling_repeat = probe->repeat;
        hearing->end = probe->end;
        hearing->claims = ovid_alloc((count + 1) * sizeof *hearing->claims);
        hearing->reading_count = count;
    }
    for (uint32_t i = 0, at = 0; i < count && count == hearing->reading_count; i++) {
        ovid_read_raw(&reader, &reading, sizeof reading);
        if (!is_heard(hearing, reading.statement))
            continue;
        struct ovid_heard_claim *heard = &hearing->claims[at++];
        if (hearing->pairs == 1) {
            *heard = (struct ovid_heard_claim){
                .claim = claim_for(&hearing->relation->statements[reading.statement], &reading),
                .statement = reading.statement,
                .reading = i,
                .origin = reading.right};
            hearing->claim_count++;
        }
        if (at > hearing->claim_count || heard->statement != reading.statement)
            hearing->state = OVID_MISSHAPEN;
        else if (!heard->shown)
            add_pair(hearing, heard, &reading);
    }
    if (count != hearing->reading_count)
        hearing->state = OVID_MISSHAPEN;
}

static bool is_confirmed(const struct ovid_hearing *hearing, double evidence)
{
    size_t fresh = hearing->claims[hearing->suspect].claim.count - hearing->fresh_from;
    bool is_last = hearing->repeats == most_repeats(hearing) && fresh >= ASYMPTOTIC &&
                   hearing->doubt.aspect <= OVID_TOO_WIDE;

    /* Half of the risk is for the last look, and half for all before it. */
    return evidence >= log(2 / hearing->risk) + PRICE_OF_LOOKS ||
           (is_last && evidence > 0 && erfc(sqrt(evidence)) <= hearing->risk);
}

/* Returns the score that another doubt must have to replace this one. */
static double test_doubt(struct ovid_hearing *hearing)
{
    const struct ovid_heard_claim *heard = &hearing->claims[hearing->suspect];
    size_t fresh = heard->claim.count - hearing->fresh_from;
    double evidence = ovid_doubt_evidence(&heard->claim, &hearing->doubt, hearing->fresh_from);
    enum ovid_aspect aspect = hearing->doubt.aspect;

    if (is_confirmed(hearing, evidence))
        hearing->state = OVID_REFUTED;
    else if (heard->shown || (aspect == OVID_NO_EFFECT && evidence == 0) ||
             (aspect == OVID_OTHER_SHAPE && evidence < EVIDENCE_TO_GO_ON &&
              fresh >= OVID_MAX(hearing->fresh_from, FEWEST_TO_DISMISS)))
        hearing->state = OVID_SCREENING;
    return hearing->state == OVID_SCREENING
               ? 0
               : fmax(hearing->doubt.score,
                      ovid_score_of(ovid_doubt_evidence(&heard->claim, &hearing->doubt, 0))) +
                     SCORE_TO_CHANGE_DOUBT;
}

/* Makes the strongest doubt the hearing's, if it scores above `score`. */
static bool find_doubt(struct ovid_hearing *hearing, double score)
{
    bool found = false;

    for (uint32_t i = 0; i < hearing->claim_count; i++) {
        if (hearing->claims[i].shown)
            continue;
        struct ovid_doubt doubt = ovid_claim_doubt(&hearing->claims[i].claim);
        bool is_tested = hearing->state == OVID_CONFIRMING && !found && i == hearing->suspect &&
                         doubt.aspect == hearing->doubt.aspect;
        if (doubt.aspect == OVID_NO_DOUBT || doubt.score <= score || is_tested)
            continue;
        hearing->doubt = doubt;
        hearing->suspect = i;
        score = doubt.score;
        found = true;
    }
    return found;
}

static void look(struct ovid_hearing *hearing)
{
    bool all_shown = true;

    for (struct ovid_heard_claim *each = hearing->claims;
         each < hearing->claims + hearing->claim_count; each++) {
        bool enough =
            each->claim.kind == OVID_OF_MOST_PAIRS || hearing->pairs >= hearing->fewest_pairs;
        all_shown &= each->shown =
            each->shown || (enough && ovid_claim_is_shown(&each->claim, hearing->odds));
    }
    double score = hearing->state == OVID_CONFIRMING ? test_doubt(hearing) : 0;
    if (hearing->state == OVID_REFUTED)
        return;
    if (all_shown)
        hearing->state = OVID_SHOWN;
    else if (hearing->repeats == most_repeats(hearing))
        ovid_hearing_close(hearing);
    else if (find_doubt(hearing, score))
        hearing->state = OVID_IN_DOUBT;
}

const struct ovid_probe *ovid_hearing_take(struct ovid_hearing *hearing,
                                           const struct ovid_probe *probes, size_t count)
{
    size_t taken = 0;

    for (; taken < count && probes[taken].done && hearing->state < OVID_SHOWN; taken++) {
        const struct ovid_probe *probe = &probes[taken];
        if (probe->end.outcome >= OVID_VIOLATED) {
            hearing->state = OVID_BROKE;
            return probe;
        }
        hearing->repeats++;
        hearing->runs += probe->end.runs;
        if (probe->end.outcome == OVID_HELD)
            take_readings(hearing, probe);
        else if (!hearing->pairs)
            hearing->end = probe->end;
    }
    /* A look at part of a step would make the verdict depend on the jobs. */
    if (!count || taken < count || hearing->state >= OVID_SHOWN)
        return NULL;
    if (hearing->pairs)
        look(hearing);
    else
        hearing->state = OVID_DISMISSED;
    return NULL;
}

void ovid_hearing_confirm(struct ovid_hearing *hearing, double risk)
{
    hearing->state = OVID_CONFIRMING;
    hearing->fresh_from = hearing->claims[hearing->suspect].claim.count;
    hearing->risk = risk;
}

void ovid_hearing_close(struct ovid_hearing *hearing)
{
    hearing->state = OVID_SCREENING;
    hearing->fresh_from = 0;
    hearing->doubt = (struct ovid_doubt){0};
    /* About what the t-test asks of a pass. */
    double score = ovid_score_of(log(hearing->odds / 2 * sqrt((double)hearing->pairs + 1)));
    hearing->state = find_doubt(hearing, score) ? OVID_SUSPECTED : OVID_UNDECIDED;
}

static double room_of(const struct ovid_claim *claim, const struct ovid_interval *interval)
{
    double room = fmin(claim->at_least ? interval->allowed + interval->value : INFINITY,
                       claim->at_most ? interval->allowed - interval->value : INFINITY);

    return (isinf(room) ? fabs(interval->value) : room) / (interval->high - interval->low) /
           sqrt((double)claim->count);
}

struct ovid_estimate ovid_hearing_estimate(const struct ovid_hearing *hearing,
                                           struct ovid_arena *arena)
{
    static const enum ovid_quantity quantities[] = {[OVID_TOO_NARROW] = OVID_VARIANCE_RATIO,
                                                    [OVID_TOO_WIDE] = OVID_VARIANCE_RATIO,
                                                    [OVID_OTHER_SHAPE] = OVID_SHARE_DIFFERENCE,
                                                    [OVID_NO_EFFECT] = OVID_ALL_TIED,
                                                    [OVID_MOSTLY_BROKEN] = OVID_SHARE_HELD};
    bool doubted = hearing->state == OVID_REFUTED || hearing->state == OVID_SUSPECTED;
    struct ovid_doubt doubt = doubted ? hearing->doubt : (struct ovid_doubt){0};
    size_t first = doubted ? hearing->fresh_from : 0;
    struct ovid_estimate least = {0};
    const struct ovid_heard_claim *chosen = NULL;

    for (uint32_t i = 0; i < hearing->claim_count; i++) {
        const struct ovid_heard_claim *heard = &hearing->claims[i];
        if (doubted ? i != hearing->suspect : heard->shown != (hearing->state == OVID_SHOWN))
            continue;
        struct ovid_interval interval = ovid_doubt_interval(&heard->claim, &doubt, first);
        double room = room_of(&heard->claim, &interval);
        if (chosen && !(room < least.room))
            continue;
        chosen = heard;
        least = (struct ovid_estimate){.quantity = heard->claim.kind == OVID_OF_MOST_PAIRS
                                                       ? OVID_SHARE_HELD
                                                       : quantities[doubt.aspect],
                                       .interval = interval,
                                       .from = heard->claim.origin + doubt.from,
                                       .to = heard->claim.origin + doubt.to,
                                       .room = isnan(room) ? INFINITY : room,
                                       .pairs = heard->claim.count - first,
                                       .group = hearing->group};
    }
    if (chosen)
        least.location =
            ovid_line_of(hearing->relation->statements[chosen->statement].place, arena);
    return least;
}

void ovid_hearing_free(struct ovid_hearing *hearing)
{
    for (uint32_t i = 0; i < hearing->claim_count; i++)
        ovid_claim_free(&hearing->claims[i].claim);
    free(hearing->claims);
    hearing->claims = NULL;
    hearing->claim_count = 0;
}
