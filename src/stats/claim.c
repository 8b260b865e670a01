#include "stats/claim.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "stats/binomial.h"
#include "stats/shape.h"

#define DEVIATIONS_ALLOWED 0.2
#define VARIANCE_FACTOR 1.25

/* A shape is searched in many stretches, so chance alone gives it higher scores. */
#define SCORE_TO_DOUBT 2.3
#define SCORE_TO_DOUBT_LATE 1.3
#define SCORE_TO_DOUBT_SHAPE 3.3
#define SCORE_OF_NO_EFFECT 4.0

enum {
    FEWEST_UNTIED = 6, /* so many agree in sign by chance once in 64 times */
    FEWEST_TIED = 59,  /* so many show an outcome that comes once in 20 times, with 95% */
    TIES_TO_DOUBT = 24,
    LATE = 4096, /* a weak doubt must be taken up while there are pairs left to test it */
    FEWEST_FOR_SHAPE = 32,
    FEWEST_TO_PASS_SHAPE = 256,
    MAJORITY_LEAD = 2,
};

/* Some of a claim's pairs. */
struct view {
    const struct ovid_claim *claim;
    const struct ovid_pair *pairs;
    size_t count, above, below;
    struct ovid_sides_moments sides; /* zero unless the claim depends on them */
    double *series;
};

void ovid_claim_add(struct ovid_claim *claim, struct ovid_pair pair)
{
    OVID_RESERVE(claim->pairs, claim->capacity, claim->count + 1);
    claim->pairs[claim->count++] = pair;
}

void ovid_claim_free(struct ovid_claim *claim)
{
    free(claim->pairs);
    claim->pairs = NULL;
    claim->count = claim->capacity = 0;
}

static struct view view_of(const struct ovid_claim *claim, size_t first)
{
    struct view view = {
        .claim = claim, .pairs = claim->pairs + first, .count = claim->count - first};

    for (size_t i = 0; i < view.count; i++) {
        view.above += view.pairs[i].difference > 0;
        view.below += view.pairs[i].difference < 0;
    }
    if (claim->kind == OVID_OF_DISTRIBUTIONS || claim->by_deviation || claim->share > 0)
        view.sides = ovid_moments_of_sides(view.pairs, view.count);
    view.series = ovid_alloc((view.count + 1) * sizeof *view.series);
    return view;
}

static struct ovid_moments summarise(const struct view *view)
{
    return ovid_moments_of(view->series, view->count);
}

static double squared(double value, double mean, double unit)
{
    return unit > 0 ? (value - mean) / unit * ((value - mean) / unit) : 0;
}

/* A tolerance that is itself estimated is written as a mean over the pairs, so that its error
 * counts in the test. */
static void fill_tolerance(const struct view *view)
{
    const struct ovid_claim *claim = view->claim;
    struct ovid_moments left = view->sides.left, right = view->sides.right;
    double varying = (left.deviation > 0) + (right.deviation > 0),
           level = claim->origin + right.mean;

    for (size_t i = 0; i < view->count; i++)
        view->series[i] = view->pairs[i].allowed;
    if (claim->by_deviation && varying > 0) {
        double pooled = hypot(left.deviation, right.deviation) / sqrt(varying);
        for (size_t i = 0; i < view->count; i++)
            view->series[i] = DEVIATIONS_ALLOWED * pooled / 2 *
                              (1 + (squared(view->pairs[i].left, left.mean, pooled) +
                                    squared(view->pairs[i].right, right.mean, pooled)) /
                                       varying);
    } else if (claim->share > 0 && claim->share * fabs(level) > summarise(view).mean) {
        for (size_t i = 0; i < view->count; i++)
            view->series[i] =
                copysign(claim->share, level) * (claim->origin + view->pairs[i].right);
    }
}

/* A series whose mean is above 0 just if the claim is broken in that aspect. */
static void fill_excess(const struct view *view, enum ovid_aspect aspect)
{
    struct ovid_moments left = view->sides.left, right = view->sides.right;
    double unit = fmax(left.deviation, right.deviation);

    if (aspect <= OVID_TOO_HIGH)
        fill_tolerance(view);
    for (size_t i = 0; i < view->count; i++) {
        const struct ovid_pair *pair = &view->pairs[i];
        if (aspect <= OVID_TOO_HIGH) {
            view->series[i] =
                (aspect == OVID_TOO_HIGH ? pair->difference : -pair->difference) - view->series[i];
            continue;
        }
        double a = squared(pair->left, left.mean, unit), b = squared(pair->right, right.mean, unit);
        view->series[i] =
            aspect == OVID_TOO_WIDE ? a - VARIANCE_FACTOR * b : b - VARIANCE_FACTOR * a;
    }
}

static bool has_aspect(const struct ovid_claim *claim, enum ovid_aspect aspect)
{
    return aspect == OVID_TOO_LOW    ? claim->at_least
           : aspect == OVID_TOO_HIGH ? claim->at_most
                                     : claim->kind == OVID_OF_DISTRIBUTIONS;
}

static bool rules_out(const struct view *view, enum ovid_aspect aspect, double odds)
{
    fill_excess(view, aspect);
    struct ovid_moments excess = summarise(view);
    if (excess.mean == 0 && excess.deviation == 0)
        return !view->claim->strict && view->count >= FEWEST_TIED;
    excess.mean = -excess.mean;
    return ovid_t_evidence(excess) >= log(odds);
}

static bool is_shown(const struct view *view, double odds)
{
    const struct ovid_claim *claim = view->claim;
    size_t untied = view->above + view->below;

    if (claim->kind == OVID_OF_MOST_PAIRS)
        return view->above >= view->below + MAJORITY_LEAD;
    if (untied < FEWEST_UNTIED && (claim->strict || view->count < FEWEST_TIED))
        return false;
    if (!claim->at_least && !claim->at_most)
        return rules_out(view, OVID_TOO_LOW, 2 * odds) || rules_out(view, OVID_TOO_HIGH, 2 * odds);
    for (enum ovid_aspect aspect = OVID_TOO_LOW; aspect <= OVID_TOO_WIDE; aspect++)
        if (has_aspect(claim, aspect) && !rules_out(view, aspect, odds))
            return false;
    return claim->kind == OVID_OF_MEANS || !untied ||
           (view->count >= FEWEST_TO_PASS_SHAPE &&
            ovid_shape_doubt(view->pairs, view->count).score < SCORE_TO_DOUBT_SHAPE);
}

bool ovid_claim_is_shown(const struct ovid_claim *claim, double odds)
{
    struct view view = view_of(claim, 0);
    bool shown = is_shown(&view, odds);

    free(view.series);
    return shown;
}

static struct ovid_doubt find_doubt(const struct view *view)
{
    const struct ovid_claim *claim = view->claim;
    struct ovid_doubt strongest = {.score =
                                       view->count < LATE ? SCORE_TO_DOUBT : SCORE_TO_DOUBT_LATE};

    if (claim->kind == OVID_OF_MOST_PAIRS)
        return (struct ovid_doubt){
            .aspect =
                view->below >= view->above + MAJORITY_LEAD ? OVID_MOSTLY_BROKEN : OVID_NO_DOUBT,
            .score = ovid_score_of(ovid_sign_evidence((double)view->below, (double)view->above))};
    if (claim->strict && !view->above && !view->below && view->count >= TIES_TO_DOUBT)
        return (struct ovid_doubt){.aspect = OVID_NO_EFFECT, .score = SCORE_OF_NO_EFFECT};
    for (enum ovid_aspect aspect = OVID_TOO_LOW;
         view->count >= FEWEST_UNTIED && aspect <= OVID_TOO_WIDE; aspect++) {
        if (!has_aspect(claim, aspect))
            continue;
        fill_excess(view, aspect);
        double score = ovid_t_score(summarise(view));
        if (score > strongest.score)
            strongest = (struct ovid_doubt){.aspect = aspect, .score = score};
    }
    /* Where the means or the spreads are off, that says more than a shape does. */
    if (claim->kind != OVID_OF_DISTRIBUTIONS || view->count < FEWEST_FOR_SHAPE)
        return strongest;
    struct ovid_doubt shape = ovid_shape_doubt(view->pairs, view->count);
    return shape.score >= SCORE_TO_DOUBT_SHAPE && shape.score > strongest.score + 1 ? shape
                                                                                    : strongest;
}

struct ovid_doubt ovid_claim_doubt(const struct ovid_claim *claim)
{
    struct view view = view_of(claim, 0);
    struct ovid_doubt doubt = find_doubt(&view);

    free(view.series);
    return doubt;
}

double ovid_doubt_evidence(const struct ovid_claim *claim, const struct ovid_doubt *doubt,
                           size_t first)
{
    struct view view = view_of(claim, first);
    double evidence = 0;

    if (doubt->aspect == OVID_MOSTLY_BROKEN) {
        evidence = ovid_sign_evidence((double)view.below, (double)view.above);
    } else if (doubt->aspect == OVID_NO_EFFECT) {
        evidence = view.above || view.below ? 0 : (double)view.count * OVID_EVIDENCE_OF_A_TIE;
    } else if (doubt->aspect == OVID_OTHER_SHAPE) {
        evidence = ovid_shape_evidence(view.pairs, view.count, doubt);
    } else {
        fill_excess(&view, doubt->aspect);
        evidence = ovid_cautious_evidence(view.series, view.count);
    }
    free(view.series);
    return evidence;
}

static void surround(struct ovid_interval *interval, const struct view *view)
{
    struct ovid_moments moments = summarise(view);

    interval->value = moments.mean;
    interval->low = moments.mean - ovid_t_radius(moments);
    interval->high = moments.mean + ovid_t_radius(moments);
}

static struct ovid_interval of_variances(const struct view *view)
{
    struct ovid_moments left = view->sides.left, right = view->sides.right;
    double ratio = squared(left.deviation, 0, 1) / squared(right.deviation, 0, 1);

    /* Each pair's influence on the logarithm of the ratio. */
    for (size_t i = 0; i < view->count; i++)
        view->series[i] = squared(view->pairs[i].left, left.mean, left.deviation) -
                          squared(view->pairs[i].right, right.mean, right.deviation);
    double factor = exp(ovid_t_radius(summarise(view)));
    return (struct ovid_interval){left.deviation * left.deviation,
                                  right.deviation * right.deviation,
                                  ratio,
                                  ratio / factor,
                                  ratio * factor,
                                  VARIANCE_FACTOR};
}

static struct ovid_interval of_shares(const struct view *view, const struct ovid_doubt *doubt)
{
    struct ovid_interval interval = {0};

    for (size_t i = 0; i < view->count; i++) {
        bool left = ovid_in_stretch(doubt, view->pairs[i].left),
             right = ovid_in_stretch(doubt, view->pairs[i].right);
        interval.left += left / (double)view->count;
        interval.right += right / (double)view->count;
        view->series[i] = left - right;
    }
    surround(&interval, view);
    return interval;
}

static struct ovid_interval of_means(const struct view *view)
{
    struct ovid_interval interval = {.left = view->claim->origin + view->sides.left.mean,
                                     .right = view->claim->origin + view->sides.right.mean};

    fill_tolerance(view);
    interval.allowed = summarise(view).mean;
    for (size_t i = 0; i < view->count; i++)
        view->series[i] = view->pairs[i].difference;
    surround(&interval, view);
    return interval;
}

struct ovid_interval ovid_doubt_interval(const struct ovid_claim *claim,
                                         const struct ovid_doubt *doubt, size_t first)
{
    struct view view = view_of(claim, first);
    struct ovid_interval interval;

    view.sides = ovid_moments_of_sides(view.pairs, view.count);
    if (claim->kind == OVID_OF_MOST_PAIRS) {
        double held = (double)view.above, count = (double)view.count;
        interval = (struct ovid_interval){.value = held / count,
                                          .low = ovid_share_at_least(held, count, 0.05),
                                          .high = ovid_share_at_most(held, count, 0.05)};
    } else if (doubt->aspect == OVID_TOO_NARROW || doubt->aspect == OVID_TOO_WIDE) {
        interval = of_variances(&view);
    } else {
        interval = doubt->aspect == OVID_OTHER_SHAPE ? of_shares(&view, doubt) : of_means(&view);
    }
    free(view.series);
    return interval;
}
