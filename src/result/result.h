/* result.h: what a campaign found. Reports read this alone. */
#ifndef OVID_RESULT_RESULT_H
#define OVID_RESULT_RESULT_H

#include "stats/claim.h"
#include "value/value.h"

enum ovid_verdict { OVID_PASS, OVID_FAIL, OVID_INCONCLUSIVE };
enum ovid_reason { OVID_VIOLATION, OVID_CRASHED, OVID_TIMED_OUT, OVID_ERRED };

/* Causes of discards that are told apart; the last takes all the rest. */
enum { OVID_CAUSES = 16, OVID_TALLIES = 32 };
enum { OVID_UNCHANGED }; /* the cause when the follow-up equals its source */

/* Tolerances are gauged for a relation's first statements: absolute, in percent and in ulp. */
enum { OVID_GAUGED = 64, OVID_GAUGES = 3 };

/* Counts over groups. Those of two stretches of groups merge into that of both. */
struct ovid_tally {
    uint64_t checked, discarded, runs;
    uint64_t discarded_after_runs;
    uint64_t discards[OVID_CAUSES];
    uint64_t held[OVID_TALLIES]; /* for each `expect` that need not always hold */
    double least_margin;         /* of an `expect` in a group that passed; infinite if none */
    double widest[OVID_GAUGED][OVID_GAUGES]; /* the gaps of tolerant comparisons */
};

struct ovid_run_shown {
    const char *label;
    struct ovid_value inputs;
    struct ovid_value out;      /* unset if it did not run or did not end well */
    struct ovid_value measures; /* a dict */
    bool failed;
};

/* The comparison that decided a violation. */
struct ovid_sides {
    const char *left_text, *symbol, *right_text; /* the last two are NULL if nothing is compared */
    struct ovid_value left, right;
    struct ovid_value path; /* to the parts furthest apart */
    struct ovid_value left_part, right_part;
    double gap, allowed; /* the gap is NaN unless those parts are numbers */
    double margin;
};

struct ovid_counterexample {
    enum ovid_reason reason;
    const char *location, *code; /* of the `expect` or the error; NULL for a subject's fault */
    uint32_t statement;          /* of the relation, if one group broke an `expect` */
    const char *message, *hint;  /* either may be NULL */
    struct ovid_run_shown *runs; /* the source first */
    uint32_t run_count;
    struct ovid_value locals;
    int64_t seed;   /* of its runs */
    bool uses_seed; /* the spec reads it */
    uint64_t group;
    struct ovid_sides sides;

    const struct ovid_counterexample *worst; /* before shrinking; NULL if the gap is no number */
    uint64_t shrink_attempts;
    bool shrink_cut_short;
    uint32_t reruns, failed_reruns; /* it is stable if they are equal */
    bool outputs_vary;
};

/* An `expect rate`, with exact bounds on the share of groups in which it holds. */
struct ovid_rate {
    const char *location, *condition;
    uint32_t statement; /* its place among the tallies */
    enum ovid_verdict verdict;
    uint64_t held;
    double wanted, low, high;
    double alarm_risk; /* that the share is above `high` */
};

enum ovid_quantity {
    OVID_MEAN_DIFFERENCE,
    OVID_VARIANCE_RATIO,
    OVID_SHARE_DIFFERENCE, /* of the values from `from` to `to` */
    OVID_ALL_TIED,
    OVID_SHARE_HELD, /* of the repeats */
};

/* What the repeats of one group say of one comparison. */
struct ovid_estimate {
    const char *location;
    enum ovid_quantity quantity;
    struct ovid_interval interval;
    double from, to;
    double room; /* before the comparison breaks, in units of its noise */
    uint64_t group, pairs;
};

/* Of the groups that were repeated. */
struct ovid_statistics {
    uint64_t passed, undecided;
    uint64_t suspected; /* among the undecided */
    uint64_t pairs;
    struct ovid_estimate estimate; /* of the group that speaks most against the relation */
};

/* The least tolerance, in each unit, that would have passed all groups. NaN if unknown. */
struct ovid_tightest {
    const char *location;
    bool given; /* the `expect` has a `within` */
    double amounts[OVID_GAUGES];
};

/* Where the failures lie among the groups that were surveyed. */
struct ovid_region {
    const char *condition, *assumption; /* the second is the opposite of the first */
    uint64_t groups, inside, failures;
};

struct ovid_finding {
    const char *name;
    enum ovid_verdict verdict;
    bool is_spec_error;
    const char *note; /* why it is inconclusive or failed with no counterexample, or a caution */
    const char *reproduce;
    bool needs_all_groups; /* to fail again, the counterexample's is not enough */
    struct ovid_tally tally;
    double seconds;
    double progress; /* from 0 to 1, while it is checked */
    struct ovid_rate *rates;
    struct ovid_tightest *tightest;
    uint32_t rate_count, tightest_count;
    struct ovid_statistics *statistics;         /* may be NULL */
    struct ovid_region *region;                 /* may be NULL */
    uint64_t surveyed;                          /* groups, once one had failed */
    struct ovid_counterexample *counterexample; /* of a failed rate: one group that missed */
};

enum ovid_event {
    OVID_CHECKING,
    OVID_FOUND, /* a failure, not yet shrunk */
    OVID_SHRINKING,
    OVID_DECIDED,
};

/* Hears of a finding while it takes shape, as often as there is news. */
struct ovid_listener {
    void (*hear)(struct ovid_listener *listener, enum ovid_event event,
                 const struct ovid_finding *finding);
};

struct ovid_result {
    struct ovid_arena arena; /* holds all that the findings point to */
    const char *spec;
    uint64_t seed;
    struct ovid_finding *findings;
    uint32_t count;
    bool interrupted;
    double seconds;
};

void ovid_tally_clear(struct ovid_tally *tally);
void ovid_tally_merge(struct ovid_tally *into, const struct ovid_tally *more);

/* Merges the gaps alone. */
void ovid_tally_widen(struct ovid_tally *into, const struct ovid_tally *more);

const char *ovid_verdict_name(enum ovid_verdict verdict);
const char *ovid_reason_name(enum ovid_reason reason);

uint32_t ovid_result_count(const struct ovid_result *result, enum ovid_verdict verdict);

/* 0 all passed, 1 something failed, 2 the spec erred, 3 something is inconclusive. */
int ovid_result_status(const struct ovid_result *result);

/* Its runs, locals, seed and number. */
struct ovid_value ovid_group_value(struct ovid_arena *arena,
                                   const struct ovid_counterexample *group);

/* The document that `--json` prints. */
struct ovid_value ovid_result_value(struct ovid_arena *arena, const struct ovid_result *result);

#endif
