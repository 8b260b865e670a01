#include "lang/tolerance.h"

#include <float.h>
#include <math.h>

#include "lang/judge.h"
#include "value/array.h"
#include "value/compare.h"

double ovid_difference(struct ovid_value a, struct ovid_value b)
{
    if (a.type == OVID_FLOAT && b.type == OVID_FLOAT)
        return a.f == b.f ? 0 : a.f - b.f;
    return (double)(ovid_as_long_double(a) - ovid_as_long_double(b));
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

__attribute__((noinline)) static double steps_between(double x, double y, bool single)
{
    /* Past the range of a float, all numbers would have the rank of its infinity. */
    single &= fabs(x) <= FLT_MAX && fabs(y) <= FLT_MAX;
    return fabs((double)(rank(x, single) - rank(y, single)));
}

/* The difference that `ulps` steps amount to: at least `gap` exactly when they bridge it. */
__attribute__((noinline)) static double ulp_allowance(double ulps, double x, double y, bool single)
{
    double steps = steps_between(x, y, single), gap = fabs(x - y);
    double allowed = gap * (ulps / fmax(steps, 1));

    return steps <= ulps ? fmax(allowed, gap) : fmin(allowed, nextafter(gap, 0));
}

/* For finite numbers. */
static double allowance(const struct ovid_evaluator *ev, struct ovid_value a, struct ovid_value b)
{
    const double *amounts = ev->tolerance.amounts;
    double x = ovid_as_double(a), y = ovid_as_double(b), allowed = amounts[OVID_ABSOLUTE];
    bool floats = a.type == OVID_FLOAT || b.type == OVID_FLOAT;

    if (!ev->tolerance.given)
        return floats ? OVID_DEFAULT_RELATIVE * OVID_MAX(fabs(x), fabs(y)) : 0;
    if (amounts[OVID_PERCENT] > 0) /* the product may be too large for a double */
        allowed = fmax(allowed, (double)((long double)amounts[OVID_PERCENT] * fabs(y) / 100));
    if (amounts[OVID_ULP] > 0 && x != y && floats)
        allowed = fmax(allowed, ulp_allowance(amounts[OVID_ULP], x, y, ev->single_precision));
    return allowed;
}

/* For a gap that no tolerance bridges. */
OVID_COLD static struct ovid_closeness beyond_help(struct ovid_evaluator *ev, double margin)
{
    for (int unit = 0; ev->widest && unit < OVID_UNITS; unit++)
        ev->widest[unit] = INFINITY;
    return (struct ovid_closeness){false, margin};
}

static void note_gap(struct ovid_evaluator *ev, double gap, struct ovid_value a,
                     struct ovid_value b)
{
    double *widest = ev->widest, size = fabs(ovid_as_double(b));

    if (OVID_UNLIKELY(gap > widest[OVID_ABSOLUTE]))
        widest[OVID_ABSOLUTE] = gap;
    if (OVID_UNLIKELY(gap > widest[OVID_PERCENT] * size) || size == 0)
        widest[OVID_PERCENT] = gap / size;
    if (OVID_UNLIKELY(ev->tolerance.amounts[OVID_ULP] > 0))
        widest[OVID_ULP] =
            a.type != OVID_FLOAT && b.type != OVID_FLOAT
                ? INFINITY
                : fmax(widest[OVID_ULP],
                       steps_between(ovid_as_double(a), ovid_as_double(b), ev->single_precision));
}

static struct ovid_closeness near_numbers(struct ovid_evaluator *ev,
                                          enum ovid_comparison comparison, struct ovid_value a,
                                          struct ovid_value b)
{
    double over = ovid_difference(a, b);

    if (OVID_UNLIKELY(isnan(over))) {
        ev->saw_nan = true;
        return beyond_help(ev, -INFINITY);
    }
    over = comparison == OVID_NEAR ? fabs(over) : comparison == OVID_NEAR_LE ? over : -over;
    bool finite = isfinite(ovid_as_double(a)) && isfinite(ovid_as_double(b));
    double allowed = finite ? allowance(ev, a, b) : 0;
    if (ev->widest && over > 0)
        note_gap(ev, over, a, b);
    return (struct ovid_closeness){over <= allowed, over == allowed ? 0 : allowed - over};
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

static bool same_rows(struct ovid_value a, struct ovid_value b)
{
    return (a.type == OVID_ARRAY || b.type == OVID_ARRAY) && ovid_has_items(a) &&
           ovid_has_items(b) && a.size == b.size;
}

__attribute__((noinline)) static struct ovid_closeness
near_rows(struct ovid_evaluator *ev, enum ovid_comparison comparison, struct ovid_value a,
          struct ovid_value b, uint32_t *worst)
{
    struct ovid_closeness least = {true, INFINITY};

    for (uint32_t i = 0; i < a.size; i++) {
        struct ovid_array rows[2];
        struct ovid_closeness part = ovid_near(ev, comparison, ovid_item(a, i, &rows[0]),
                                               ovid_item(b, i, &rows[1]), &(uint32_t){0});
        *worst = part.margin < least.margin ? i : *worst;
        least = part.margin < least.margin ? part : least;
    }
    return least;
}

__attribute__((noinline)) static struct ovid_closeness
near_others(struct ovid_evaluator *ev, enum ovid_comparison comparison, struct ovid_value a,
            struct ovid_value b, uint32_t *worst)
{
    struct ovid_closeness least = {true, INFINITY};
    uint32_t ignored;

    if (!same_shape(a, b)) {
        if (same_rows(a, b))
            return near_rows(ev, comparison, a, b, worst);
        enum ovid_order order = ovid_is_string(a) ? ovid_order(a, b) : OVID_INCOMPARABLE;
        bool holds =
            ovid_equal(a, b) || (comparison != OVID_NEAR &&
                                 order == (comparison == OVID_NEAR_LE ? OVID_BELOW : OVID_ABOVE));
        return holds ? (struct ovid_closeness){true, INFINITY} : beyond_help(ev, -1);
    }
    for (uint32_t i = 0; i < a.size; i++) {
        const struct ovid_value *other = facing(a, b, i);
        struct ovid_closeness part =
            other ? ovid_near(ev, comparison, part_of(a, i), *other, &ignored)
                  : beyond_help(ev, -1);
        if (part.margin < least.margin) {
            least = part;
            *worst = i;
        }
    }
    return least;
}

/* Two floats come first, so that the compiler makes a copy for them with no tests of type. */
__attribute__((flatten)) struct ovid_closeness ovid_near(struct ovid_evaluator *ev,
                                                         enum ovid_comparison comparison,
                                                         struct ovid_value a, struct ovid_value b,
                                                         uint32_t *worst)
{
    if (OVID_LIKELY(a.type == OVID_FLOAT && b.type == OVID_FLOAT))
        return near_numbers(ev, comparison, ovid_float(a.f), ovid_float(b.f));
    return ovid_is_number(a) && ovid_is_number(b) ? near_numbers(ev, comparison, a, b)
                                                  : near_others(ev, comparison, a, b, worst);
}

struct ovid_closeness ovid_near_exactly(struct ovid_evaluator *ev, struct ovid_value a,
                                        struct ovid_value b, uint32_t *worst)
{
    struct ovid_tolerance outer = ev->tolerance;
    double *widest = ev->widest;

    ev->widest = NULL;
    ev->tolerance = (struct ovid_tolerance){.given = true};
    struct ovid_closeness closeness = ovid_near(ev, OVID_NEAR, a, b, worst);
    ev->tolerance = outer;
    ev->widest = widest;
    return closeness;
}

bool ovid_set_tolerance(struct ovid_evaluator *ev, const struct ovid_node *within)
{
    double *amounts = ev->tolerance.amounts;

    /* Until it is `given`, the amounts' own expressions do not see it. */
    ev->tolerance = (struct ovid_tolerance){0};
    for (uint32_t i = 0; within && i < within->count; i++) {
        const struct ovid_node *node = within->kids[i];
        struct ovid_value amount = ovid_evaluate(ev, node);
        if (ovid_is_set(amount) && !(ovid_is_number(amount) && ovid_as_double(amount) >= 0))
            amount =
                ovid_error(ev, "a tolerance is a number from 0 up, not %s", ovid_show(ev, amount));
        if (!ovid_is_set(ovid_placed(ev, node, amount)))
            return false;
        amounts[node->target] = OVID_MAX(amounts[node->target], ovid_as_double(amount));
    }
    ev->tolerance.given = within;
    return true;
}

struct ovid_gap ovid_gap_of(struct ovid_evaluator *ev, const struct ovid_judgement *judgement)
{
    struct ovid_gap gap = {judgement->left, judgement->right, ovid_list(NULL, 0), NAN, 0};
    bool tolerant = ovid_is_tolerant(judgement->comparison);

    if (!judgement->right_node || judgement->comparison >= OVID_IN)
        return gap;
    while (!judgement->negated && (tolerant || judgement->comparison == OVID_EQ) &&
           (same_shape(gap.left, gap.right) || same_rows(gap.left, gap.right))) {
        uint32_t worst = 0;
        struct ovid_closeness closeness =
            tolerant ? ovid_near(ev, judgement->comparison, gap.left, gap.right, &worst)
                     : ovid_near_exactly(ev, gap.left, gap.right, &worst);
        if (!closeness.holds && same_rows(gap.left, gap.right)) {
            ovid_push(ev, &gap.path, ovid_int(worst));
            gap.left = ovid_item_in(&ev->arena, gap.left, worst);
            gap.right = ovid_item_in(&ev->arena, gap.right, worst);
            continue;
        }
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
        gap.size = fabs(ovid_difference(gap.left, gap.right));
        gap.allowed = tolerant && isfinite(gap.size) ? allowance(ev, gap.left, gap.right) : 0;
    }
    return gap;
}
