#include "lang/judge.h"

#include <math.h>

#include "lang/access.h"
#include "lang/builtins/builtin.h"
#include "lang/nodes.h"
#include "value/array.h"
#include "value/compare.h"

static struct ovid_closeness plain(bool holds)
{
    return (struct ovid_closeness){holds, holds ? 1 : -1};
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
                          struct ovid_value a, struct ovid_value b, struct ovid_closeness *result)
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
        result->margin = (int)wanted * ovid_difference(a, b) + 0.0;
    }
    return true;
}

static bool compare(struct ovid_evaluator *ev, enum ovid_comparison comparison, struct ovid_value a,
                    struct ovid_value b, struct ovid_closeness *result)
{
    uint32_t worst;

    switch (comparison) {
    case OVID_EQ:
    case OVID_NE: {
        bool equal = ovid_equal(a, b);
        double margin = equal ? 0 : ovid_near_exactly(ev, a, b, &worst).margin;
        *result = comparison == OVID_EQ ? (struct ovid_closeness){equal, margin}
                                        : (struct ovid_closeness){!equal, 0 - margin};
        ev->saw_nan |= !equal && (ovid_holds_nan(a) || ovid_holds_nan(b));
        return true;
    }
    case OVID_NEAR_LE:
    case OVID_NEAR_GE:
        if (a.type != b.type && !(ovid_is_number(a) && ovid_is_number(b)) &&
            !(ovid_has_items(a) && ovid_has_items(b)))
            return fail_to_compare(ev, comparison, a, b);
        /* fall through */
    case OVID_NEAR: *result = ovid_near(ev, comparison, a, b, &worst); return true;
    case OVID_IN:
    case OVID_NOT_IN: {
        struct ovid_value found = ovid_contains(ev, b, a);
        *result = plain(found.i == (comparison == OVID_IN));
        ev->saw_nan |= !found.i && (ovid_holds_nan(a) || (ovid_has_items(b) && ovid_holds_nan(b)));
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
        struct ovid_closeness link = {0};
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
    struct ovid_judgement part = {0};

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

    struct ovid_value list = ovid_evaluate(ev, argument);
    list = ovid_is_array(list) ? list : ovid_placed(ev, argument, ovid_to_list(ev, list));
    for (uint32_t i = 0; i < ovid_flat_count(list); i++)
        if (ovid_truth(ovid_flat(list, i)) != combination.conjunction)
            *whole = judge_value(call, ovid_bool(!combination.conjunction));
    return ovid_is_set(list);
}

struct ovid_value ovid_quantify(struct ovid_evaluator *ev,
                                const struct ovid_value *args OVID_UNUSED,
                                const struct ovid_node *call)
{
    struct ovid_judgement judgement = {0};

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
