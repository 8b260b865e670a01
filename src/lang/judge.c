#include "lang/judge.h"

#include <math.h>

#include "lang/access.h"
#include "lang/builtins/builtin.h"
#include "lang/nodes.h"
#include "value/compare.h"

#define DEFAULT_RELATIVE 1e-9

struct closeness {
    bool holds;
    double margin;
};

static struct closeness plain(bool holds)
{
    return (struct closeness){holds, holds ? 1 : -1};
}

/* Exact for ints that doubles cannot tell apart, and 0 for equal infinities. */
static double difference(struct ovid_value a, struct ovid_value b)
{
    if (a.type != OVID_FLOAT && b.type != OVID_FLOAT)
        return (double)(ovid_as_wide(a) - ovid_as_wide(b));
    double x = ovid_as_double(a), y = ovid_as_double(b);
    return x == y ? 0 : x - y;
}

/* Numbers each double, or each float, in order. */
static ovid_wide rank(double number, bool single)
{
    union {
        float f;
        uint32_t u;
    } narrow = {(float)fabs(number)};
    ovid_wide size = single ? narrow.u : ovid_float(fabs(number)).u;

    return number < 0 ? -size : size;
}

static double allowance(const struct ovid_evaluator *ev, struct ovid_value a, struct ovid_value b)
{
    const double *amounts = ev->tolerance.amounts;
    double x = ovid_as_double(a), y = ovid_as_double(b), allowed = 0;

    if (!ev->tolerance.given)
        return a.type == OVID_FLOAT || b.type == OVID_FLOAT
                   ? DEFAULT_RELATIVE * OVID_MAX(fabs(x), fabs(y))
                   : 0;
    allowed = OVID_MAX(allowed, amounts[OVID_ABSOLUTE]);
    if (amounts[OVID_PERCENT] > 0)
        allowed = fmax(allowed, amounts[OVID_PERCENT] * fabs(y) / 100);
    if (amounts[OVID_ULP] > 0 && x != y && (a.type == OVID_FLOAT || b.type == OVID_FLOAT)) {
        double steps =
            fabs((double)(rank(x, ev->single_precision) - rank(y, ev->single_precision)));
        allowed = fmax(allowed, fabs(x - y) * (amounts[OVID_ULP] / fmax(steps, 1)));
    }
    return allowed;
}

static struct closeness near_numbers(struct ovid_evaluator *ev, enum ovid_comparison comparison,
                                     struct ovid_value a, struct ovid_value b)
{
    double over = difference(a, b);

    if (OVID_UNLIKELY(isnan(over))) {
        ev->saw_nan = true;
        return (struct closeness){false, -INFINITY};
    }
    over = comparison == OVID_NEAR ? fabs(over) : comparison == OVID_NEAR_LE ? over : -over;
    bool finite = isfinite(ovid_as_double(a)) && isfinite(ovid_as_double(b));
    double allowed = finite ? allowance(ev, a, b) : 0;
    return (struct closeness){over <= allowed, over == allowed ? 0 : allowed - over};
}

/* The part of `b` that faces part `index` of `a`, or NULL. */
static const struct ovid_value *facing(struct ovid_value a, struct ovid_value b, uint32_t index)
{
    return a.type == OVID_LIST ? &b.items[index] : ovid_dict_find(b.dict, a.dict->keys[index]);
}

static struct ovid_value part_of(struct ovid_value container, uint32_t index)
{
    return container.type == OVID_LIST ? container.items[index] : container.dict->values[index];
}

static bool same_shape(struct ovid_value a, struct ovid_value b)
{
    return a.type == b.type && (a.type == OVID_LIST || a.type == OVID_DICT) && a.size == b.size;
}

/* Also gives the part with the least margin. */
static struct closeness near(struct ovid_evaluator *ev, enum ovid_comparison comparison,
                             struct ovid_value a, struct ovid_value b, uint32_t *worst)
{
    struct closeness least = {true, INFINITY};
    uint32_t ignored;

    if (OVID_LIKELY(ovid_is_number(a) && ovid_is_number(b)))
        return near_numbers(ev, comparison, a, b);
    if (!same_shape(a, b)) {
        enum ovid_order order = ovid_is_string(a) ? ovid_order(a, b) : OVID_INCOMPARABLE;
        bool holds =
            ovid_equal(a, b) || (comparison != OVID_NEAR &&
                                 order == (comparison == OVID_NEAR_LE ? OVID_BELOW : OVID_ABOVE));
        return (struct closeness){holds, holds ? INFINITY : -1};
    }
    for (uint32_t i = 0; i < a.size; i++) {
        const struct ovid_value *other = facing(a, b, i);
        struct closeness part =
            other ? near(ev, comparison, part_of(a, i), *other, &ignored) : plain(false);
        if (part.margin < least.margin) {
            least = part;
            *worst = i;
        }
    }
    return least;
}

/* Compares as `==` does, but finds the margin too. */
static struct closeness near_exactly(struct ovid_evaluator *ev, struct ovid_value a,
                                     struct ovid_value b, uint32_t *worst)
{
    struct ovid_tolerance outer = ev->tolerance;

    ev->tolerance = (struct ovid_tolerance){.given = true};
    struct closeness closeness = near(ev, OVID_NEAR, a, b, worst);
    ev->tolerance = outer;
    return closeness;
}

OVID_COLD static bool fail_to_compare(struct ovid_evaluator *ev, enum ovid_comparison comparison,
                                      struct ovid_value a, struct ovid_value b)
{
    static const char *const symbols[] = OVID_COMPARISON_SYMBOLS;

    ovid_error(ev, "`%s` cannot compare %s with %s: %s and %s", symbols[comparison],
               ovid_type_name(a), ovid_type_name(b), ovid_show(ev, a), ovid_show(ev, b));
    if (a.type == OVID_TEXT || b.type == OVID_TEXT)
        ovid_advise(ev, "`float(text)` and `numbers(text)` read numbers from text");
    return false;
}

static bool compare_order(struct ovid_evaluator *ev, enum ovid_comparison comparison,
                          struct ovid_value a, struct ovid_value b, struct closeness *result)
{
    enum ovid_order order = ovid_order(a, b),
                    wanted = comparison <= OVID_LE ? OVID_BELOW : OVID_ABOVE;

    if (order == OVID_INCOMPARABLE)
        return fail_to_compare(ev, comparison, a, b);
    *result = plain(order == wanted ||
                    (order == OVID_LEVEL && (comparison == OVID_LE || comparison == OVID_GE)));
    if (order == OVID_UNORDERED) {
        ev->saw_nan = true;
        result->margin = -INFINITY;
    } else if (ovid_is_number(a)) {
        result->margin = wanted * difference(a, b) + 0.0;
    }
    return true;
}

static bool compare(struct ovid_evaluator *ev, enum ovid_comparison comparison, struct ovid_value a,
                    struct ovid_value b, struct closeness *result)
{
    uint32_t worst;

    switch (comparison) {
    case OVID_EQ:
    case OVID_NE: {
        bool equal = ovid_equal(a, b);
        double margin = equal ? 0 : near_exactly(ev, a, b, &worst).margin;
        *result = comparison == OVID_EQ ? (struct closeness){equal, margin}
                                        : (struct closeness){!equal, 0 - margin};
        ev->saw_nan |= !equal && (ovid_holds_nan(a) || ovid_holds_nan(b));
        return true;
    }
    case OVID_NEAR_LE:
    case OVID_NEAR_GE:
        if (a.type != b.type && !(ovid_is_number(a) && ovid_is_number(b)))
            return fail_to_compare(ev, comparison, a, b);
        /* fall through */
    case OVID_NEAR: *result = near(ev, comparison, a, b, &worst); return true;
    case OVID_IN:
    case OVID_NOT_IN: {
        struct ovid_value found = ovid_contains(ev, b, a);
        *result = plain(found.i == (comparison == OVID_IN));
        ev->saw_nan |= ovid_holds_nan(a);
        return ovid_is_set(found);
    }
    case OVID_IS:
    case OVID_IS_NOT:
        *result = plain(ovid_alike(a, b, OVID_IDENTICAL) == (comparison == OVID_IS));
        return true;
    default: return compare_order(ev, comparison, a, b, result);
    }
}

/* Whether a part should decide in place of `whole`, in an `and` (or else an `or`) of parts. */
static bool outweighs(bool holds, double margin, const struct ovid_judgement *whole,
                      bool conjunction)
{
    if (holds != whole->holds)
        return holds != conjunction;
    return conjunction ? margin < whole->margin : margin > whole->margin;
}

static bool judge_chain(struct ovid_evaluator *ev, const struct ovid_node *node,
                        struct ovid_judgement *whole)
{
    struct ovid_value left = ovid_evaluate(ev, node->kids[0]);

    for (uint32_t i = 1; i < node->count && (i == 1 || whole->holds); i++) {
        uint8_t comparison = node->kids[i]->comparison;
        struct ovid_value right = ovid_is_set(left) ? ovid_evaluate(ev, node->kids[i]) : left;
        struct closeness link = {0};
        if (!ovid_is_set(right) || !compare(ev, comparison, left, right, &link)) {
            ovid_placed(ev, node, ovid_unset());
            return false;
        }
        bool strict = comparison == OVID_NE || comparison == OVID_LT || comparison == OVID_GT ||
                      comparison == OVID_NOT_IN;
        if (i == 1 || outweighs(link.holds, link.margin, whole, true))
            *whole = (struct ovid_judgement){link.holds,    strict,      false,
                                             comparison,    link.margin, node->kids[i - 1],
                                             node->kids[i], left,        right};
        left = right;
    }
    return true;
}

struct ovid_value ovid_evaluate_comparison(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_judgement judgement = {0};

    return judge_chain(ev, node, &judgement) ? ovid_bool(judgement.holds) : ovid_unset();
}

static struct ovid_judgement judge_value(const struct ovid_node *node, struct ovid_value value)
{
    bool holds = ovid_truth(value);

    return (struct ovid_judgement){.holds = holds,
                                   .strict = holds == false,
                                   .margin = plain(holds).margin,
                                   .left_node = node,
                                   .left = value};
}

struct combination {
    struct ovid_judgement *whole;
    bool conjunction, started;
};

static enum ovid_progress combine(struct combination *combination,
                                  const struct ovid_judgement *part)
{
    struct ovid_judgement *whole = combination->whole;

    /* Only a tie excuses an `or` whose parts all fail, and one strict part is enough for that. */
    bool strict = part->strict || (combination->started && whole->strict);
    if (!combination->started ||
        outweighs(part->holds, part->margin, whole, combination->conjunction))
        *whole = *part;
    combination->started = true;
    if (whole->holds != combination->conjunction)
        return OVID_STOP;
    whole->strict = combination->conjunction ? whole->strict : strict;
    return OVID_GO_ON;
}

static enum ovid_progress judge_part(struct ovid_evaluator *ev, const struct ovid_node *node,
                                     void *combination)
{
    struct ovid_judgement part;

    return ovid_judge(ev, node, &part) ? combine(combination, &part) : OVID_FAULT;
}

static bool judge_quantifier(struct ovid_evaluator *ev, const struct ovid_node *call,
                             struct ovid_judgement *whole)
{
    const struct ovid_node *argument = call->kids[0];
    struct combination combination = {whole, strcmp(call->builtin->name, "all") == 0, false};

    *whole = judge_value(call, ovid_bool(combination.conjunction));
    if (argument->kind == OVID_COMPREHENSION && ovid_last_kid(argument)->kind != OVID_PAIR)
        return ovid_iterate(ev, argument, judge_part, &combination) != OVID_FAULT;

    struct ovid_value list =
        ovid_placed(ev, argument, ovid_to_list(ev, ovid_evaluate(ev, argument)));
    for (uint32_t i = 0; i < list.size; i++)
        if (ovid_truth(list.items[i]) != combination.conjunction)
            *whole = judge_value(call, ovid_bool(!combination.conjunction));
    return ovid_is_set(list);
}

struct ovid_value ovid_quantify(struct ovid_evaluator *ev,
                                const struct ovid_value *args OVID_UNUSED,
                                const struct ovid_node *call)
{
    struct ovid_judgement judgement;

    return judge_quantifier(ev, call, &judgement) ? ovid_bool(judgement.holds) : ovid_unset();
}

static bool judge_leaf(struct ovid_evaluator *ev, const struct ovid_node *node,
                       struct ovid_judgement *judgement)
{
    struct ovid_value value = ovid_evaluate(ev, node);

    *judgement = judge_value(node, value);
    ev->saw_nan |= value.type == OVID_FLOAT && isnan(value.f);
    return ovid_is_set(value);
}

bool ovid_judge(struct ovid_evaluator *ev, const struct ovid_node *node,
                struct ovid_judgement *judgement)
{
    struct combination combination = {judgement, node->kind != OVID_OR, false};

    switch (node->kind) {
    case OVID_COMPARE: return judge_chain(ev, node, judgement);
    case OVID_AND:
    case OVID_OR: {
        enum ovid_progress progress = judge_part(ev, node->kids[0], &combination);
        return (progress == OVID_GO_ON ? judge_part(ev, node->kids[1], &combination) : progress) !=
               OVID_FAULT;
    }
    case OVID_NOT:
        if (!ovid_judge(ev, node->kids[0], judgement))
            return false;
        judgement->holds ^= true;
        judgement->strict ^= true;
        judgement->negated ^= true;
        judgement->margin = 0 - judgement->margin;
        return true;
    case OVID_IF: {
        struct ovid_value condition = ovid_evaluate(ev, node->kids[0]);
        return ovid_is_set(condition) &&
               ovid_judge(ev, node->kids[ovid_truth(condition) ? 1 : 2], judgement);
    }
    case OVID_CALL_FUNCTION: return ovid_invoke(ev, node, judge_part, &combination) != OVID_FAULT;
    case OVID_CALL_BUILTIN:
        return node->builtin->call == ovid_quantify ? judge_quantifier(ev, node, judgement)
                                                    : judge_leaf(ev, node, judgement);
    default: return judge_leaf(ev, node, judgement);
    }
}

bool ovid_set_tolerance(struct ovid_evaluator *ev, const struct ovid_node *within)
{
    struct ovid_tolerance tolerance = {.given = within};

    ev->tolerance.given = false;
    for (uint32_t i = 0; within && i < within->count; i++) {
        const struct ovid_node *node = within->kids[i];
        struct ovid_value amount = ovid_evaluate(ev, node);
        if (ovid_is_set(amount) && !(ovid_is_number(amount) && ovid_as_double(amount) >= 0))
            amount =
                ovid_error(ev, "a tolerance is a number from 0 up, not %s", ovid_show(ev, amount));
        if (!ovid_is_set(ovid_placed(ev, node, amount)))
            return false;
        tolerance.amounts[node->target] =
            OVID_MAX(tolerance.amounts[node->target], ovid_as_double(amount));
    }
    ev->tolerance = tolerance;
    return true;
}

struct ovid_gap ovid_gap_of(struct ovid_evaluator *ev, const struct ovid_judgement *judgement)
{
    struct ovid_gap gap = {judgement->left, judgement->right, ovid_list(NULL, 0), NAN, 0};
    bool tolerant = ovid_is_tolerant(judgement->comparison);

    if (!judgement->right_node || judgement->comparison >= OVID_IN)
        return gap;
    while (!judgement->negated && (tolerant || judgement->comparison == OVID_EQ) &&
           same_shape(gap.left, gap.right)) {
        uint32_t worst = 0;
        struct closeness closeness =
            tolerant ? near(ev, judgement->comparison, gap.left, gap.right, &worst)
                     : near_exactly(ev, gap.left, gap.right, &worst);
        const struct ovid_value *other =
            closeness.holds ? NULL : facing(gap.left, gap.right, worst);
        if (!other)
            break;
        ovid_push(ev, &gap.path,
                  gap.left.type == OVID_LIST ? ovid_int(worst) : gap.left.dict->keys[worst]);
        gap.left = part_of(gap.left, worst);
        gap.right = *other;
    }
    if (ovid_is_number(gap.left) && ovid_is_number(gap.right)) {
        gap.size = fabs(difference(gap.left, gap.right));
        gap.allowed = tolerant && isfinite(gap.size) ? allowance(ev, gap.left, gap.right) : 0;
    }
    return gap;
}
