#include "report/evidence.h"

#include <inttypes.h>
#include <math.h>

#include "report/text.h"

static void begin(struct ovid_buffer *out, const char *label, const char *location)
{
    ovid_buffer_printf(out, OVID_LABEL, label);
    ovid_write_safely(out, location, "");
}

static void write_share(struct ovid_buffer *out, uint64_t part, uint64_t whole)
{
    ovid_write_number(out, part);
    ovid_buffer_puts(out, " of ");
    ovid_write_number(out, whole);
}

static void write_rate(struct ovid_buffer *out, const struct ovid_rate *rate, uint64_t groups)
{
    /* Enough places to tell the bounds from the rate, and rounded outwards. */
    double nearest = fmin(fabs(rate->low - rate->wanted), fabs(rate->high - rate->wanted));
    nearest = fmin(nearest, rate->high < 1 ? 1 - rate->high : 1);
    nearest = fmin(nearest, (1 - rate->wanted) / 10);
    int places = (int)fmin(fmax(ceil(-log10(100 * nearest)), 1), 8);
    double scale = pow(10, places);

    begin(out, "rate", rate->location);
    ovid_buffer_puts(out, ": ");
    ovid_write_safely(out, rate->condition, OVID_HANGING);
    ovid_buffer_puts(out, "\n" OVID_HANGING "held in ");
    write_share(out, rate->held, groups);
    ovid_buffer_printf(out, ": between %.*f%% and %.*f%%, and %.10g%% is wanted\n", places,
                       floor(100 * scale * rate->low) / scale, places,
                       ceil(100 * scale * rate->high) / scale, 100 * rate->wanted);
}

static void write_estimate(struct ovid_buffer *out, const struct ovid_finding *finding)
{
    const struct ovid_estimate *estimate = &finding->statistics->estimate;
    const struct ovid_interval *interval = &estimate->interval;

    if (finding->counterexample) {
        begin(out, "effect", "");
    } else {
        begin(out,
              finding->verdict == OVID_PASS && !finding->statistics->undecided ? "weakest"
                                                                               : "effect",
              estimate->location);
        ovid_buffer_printf(out, ", group %" PRIu64 ": ", estimate->group);
    }
    switch (estimate->quantity) {
    case OVID_ALL_TIED: ovid_buffer_puts(out, "no effect: the sides were equal in all "); break;
    case OVID_VARIANCE_RATIO: ovid_buffer_puts(out, "the ratio of the variances is "); break;
    case OVID_SHARE_HELD: ovid_buffer_puts(out, "the share of repeats that held is "); break;
    case OVID_SHARE_DIFFERENCE:
        ovid_buffer_printf(out,
                           "the shapes differ: the share of values from %.4g to %.4g is off by ",
                           estimate->from, estimate->to);
        break;
    default: ovid_buffer_puts(out, "left minus right is ");
    }
    if (estimate->quantity != OVID_ALL_TIED)
        ovid_buffer_printf(out, "%.4g (90%%: %.4g to %.4g) over ", interval->value, interval->low,
                           interval->high);
    ovid_write_count(out, estimate->pairs,
                     estimate->quantity == OVID_SHARE_HELD ? "repeat" : "seed");
    if (interval->allowed > 0)
        ovid_buffer_printf(out, "; %s%.3g is allowed",
                           estimate->quantity == OVID_VARIANCE_RATIO ? "a factor of " : "",
                           interval->allowed);
    ovid_buffer_putc(out, '\n');
}

static void write_statistics(struct ovid_buffer *out, const struct ovid_finding *finding)
{
    const struct ovid_statistics *statistics = finding->statistics;

    write_estimate(out, finding);
    begin(out, "repeats", "");
    ovid_write_count(out, statistics->passed, "group");
    ovid_buffer_puts(out, " passed, ");
    ovid_write_number(out, statistics->undecided);
    ovid_buffer_puts(out, " undecided, in ");
    ovid_write_count(out, finding->tally.runs, "run");
    ovid_buffer_putc(out, '\n');
}

/* Two digits, rounded up, so that it can be pasted. */
static double round_up(double amount)
{
    double unit = amount > 1e-300 ? pow(10, floor(log10(amount)) - 1) : 1e-300;

    return amount == 0 ? 0 : ceil(amount / unit * (1 + 1e-12)) * unit;
}

static void write_tightest(struct ovid_buffer *out, const struct ovid_finding *finding,
                           const struct ovid_tightest *tightest)
{
    static const char *const units[OVID_GAUGES] = {"", "%", " ulp"};
    bool failed = finding->verdict == OVID_FAIL;

    if (!isfinite(tightest->amounts[0]) || !(tightest->given || failed))
        return;
    begin(out, "tightest", tightest->location);
    ovid_buffer_puts(out, failed ? " needs at least " : " would pass within ");
    for (int i = 0; i < OVID_GAUGES; i++)
        if (i == 0 || (isfinite(tightest->amounts[i]) && tightest->amounts[0] > 0 &&
                       (i != 1 || tightest->amounts[i] < 100)))
            ovid_buffer_printf(out, "%s%.6g%s", i ? " or " : "", round_up(tightest->amounts[i]),
                               units[i]);
    if (failed) {
        ovid_buffer_puts(out, ", going by ");
        ovid_write_count(out, finding->surveyed, "group");
    }
    ovid_buffer_putc(out, '\n');
}

static void write_region(struct ovid_buffer *out, const struct ovid_region *region)
{
    begin(out, "where", "every failure has ");
    ovid_write_safely(out, region->condition, "");
    ovid_buffer_puts(out, "\n" OVID_HANGING "(");
    write_share(out, region->failures, region->inside);
    ovid_buffer_puts(out, " groups fail there, and none of ");
    ovid_write_number(out, region->groups - region->inside);
    ovid_buffer_puts(out, " elsewhere); to leave that part out:\n" OVID_HANGING "assume ");
    ovid_write_safely(out, region->assumption, "");
    ovid_buffer_putc(out, '\n');
}

void ovid_write_evidence(struct ovid_buffer *out, const struct ovid_finding *finding)
{
    for (uint32_t i = 0; i < finding->rate_count; i++)
        write_rate(out, &finding->rates[i], finding->tally.checked);
    if (finding->statistics && finding->statistics->estimate.pairs)
        write_statistics(out, finding);
    for (uint32_t i = 0; i < finding->tightest_count; i++)
        write_tightest(out, finding, &finding->tightest[i]);
    if (finding->region)
        write_region(out, finding->region);
}

void ovid_write_assumption(struct ovid_buffer *out, const struct ovid_result *result)
{
    for (uint32_t i = 0; i < result->count; i++) {
        const struct ovid_statistics *statistics = result->findings[i].statistics;
        if (statistics && statistics->estimate.pairs &&
            statistics->estimate.quantity != OVID_SHARE_HELD) {
            ovid_buffer_puts(
                out,
                "Verdicts on means assume that outcomes rarer than 1 in 20 do not drive them.\n");
            return;
        }
    }
}
