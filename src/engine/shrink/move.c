#include "engine/shrink/move.h"

#include <math.h>

#include "value/compare.h"

enum { CLUSTER_WIDTH = 16 };
#define CLUSTER_SHARE 1e-3

struct ovid_move ovid_move_at(struct ovid_shrinker *shrinker, size_t index, enum ovid_tie tie)
{
    return (struct ovid_move){.shrinker = shrinker,
                              .index = index,
                              .tie = tie,
                              .choice = shrinker->best->choices[index],
                              .origin = shrinker->tree[index].origin};
}

static ovid_wide magnitude(ovid_wide number)
{
    return number < 0 ? -number : number;
}

bool ovid_same_range(const struct ovid_choice *a, const struct ovid_choice *b)
{
    return a->kind == b->kind && ovid_equal(a->low, b->low) && ovid_equal(a->high, b->high);
}

bool ovid_in_cluster(const struct ovid_choice *a, const struct ovid_choice *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == OVID_CHOICE_INDEX)
        return a->value.i == b->value.i && a->high.i == b->high.i;
    if (a->kind == OVID_CHOICE_FLOAT)
        return fabs(fabs(a->value.f) - fabs(b->value.f)) <= CLUSTER_SHARE * fabs(a->value.f);
    ovid_wide size = magnitude(ovid_as_wide(a->value));
    return magnitude(size - magnitude(ovid_as_wide(b->value))) <= OVID_MIN(size / 4, CLUSTER_WIDTH);
}

/* Moves `other` by as much as the leader, times `sign`. To keep a sum an int wraps around its
 * range, as it would in a subject that overflows. */
static void shift(const struct ovid_move *move, struct ovid_value value, struct ovid_choice *other,
                  int sign)
{
    if (other->kind == OVID_CHOICE_FLOAT) {
        double moved = sign * value.f + (other->value.f - sign * move->choice.value.f);
        other->value.f = fmin(fmax(moved, other->low.f), other->high.f);
        return;
    }
    ovid_wide low = ovid_as_wide(other->low), high = ovid_as_wide(other->high),
              width = high - low + 1;
    ovid_wide moved = ovid_as_wide(other->value) +
                      sign * (ovid_as_wide(value) - ovid_as_wide(move->choice.value));
    other->value = ovid_integer(move->tie == OVID_SUM && low < 0
                                    ? low + ((moved - low) % width + width) % width
                                    : OVID_MIN(OVID_MAX(moved, low), high));
}

static void move_partner(const struct ovid_move *move, struct ovid_value value,
                         struct ovid_choice *partner)
{
    if (partner->kind != move->choice.kind)
        return;
    if (move->tie != OVID_RATIO) {
        shift(move, value, partner, move->tie == OVID_SUM ? -1 : 1);
        return;
    }
    double scaled =
        ovid_as_double(partner->value) / ovid_as_double(move->choice.value) * ovid_as_double(value);
    if (!(fabs(scaled) < fabs(ovid_as_double(partner->value))))
        return;
    partner->value = partner->kind == OVID_CHOICE_FLOAT ? ovid_float(scaled)
                                                        : ovid_integer((ovid_wide)round(scaled));
}

static void move_cluster(const struct ovid_move *move, struct ovid_value value)
{
    struct ovid_record *draft = &move->shrinker->draft;
    bool negative = ovid_as_double(move->choice.value) < 0;

    for (size_t at = move->index + 1; at < draft->count; at++) {
        struct ovid_choice *other = &draft->choices[at];
        if (ovid_in_cluster(&move->choice, other) && !ovid_is_pick(move->shrinker, at))
            shift(move, value, other, (ovid_as_double(other->value) < 0) == negative ? 1 : -1);
    }
}

static void translate(const struct ovid_move *move, struct ovid_value value)
{
    struct ovid_record *draft = &move->shrinker->draft;

    for (size_t at = move->index + 1; at < draft->count; at++)
        if (ovid_same_range(&move->choice, &draft->choices[at]))
            shift(move, value, &draft->choices[at], 1);
}

static void exchange(const struct ovid_move *move, struct ovid_value value)
{
    struct ovid_shrinker *shrinker = move->shrinker;
    size_t parent = shrinker->tree[move->index].parent;
    bool pick = ovid_is_pick(shrinker, move->index);

    for (size_t at = 0; at < shrinker->draft.count; at++) {
        struct ovid_choice *other = &shrinker->draft.choices[at];
        if (!ovid_same_range(&move->choice, other) ||
            (pick ? shrinker->tree[at].parent != parent : ovid_is_pick(shrinker, at)))
            continue;
        if (ovid_equal(other->value, value))
            other->value = move->choice.value;
        else if (ovid_equal(other->value, move->choice.value))
            other->value = value;
    }
}

/* A subject that varies can change what was drawn before the number, and so put another there. */
static bool can_take(const struct ovid_move *move, struct ovid_value value)
{
    const struct ovid_record *best = move->shrinker->best;

    return !move->shrinker->out_of_time && move->index < best->count &&
           best->choices[move->index].kind == move->choice.kind &&
           ovid_order(value, move->choice.low) != OVID_BELOW &&
           ovid_order(value, move->choice.high) != OVID_ABOVE;
}

bool ovid_try_value(struct ovid_move *move, struct ovid_value value)
{
    struct ovid_shrinker *shrinker = move->shrinker;
    struct ovid_choice wanted = move->choice;

    wanted.value = value;
    if (!can_take(move, value) || ovid_compare_choices(&wanted, &move->choice, 1) >= 0)
        return false;
    struct ovid_choice *choices = ovid_draft(shrinker);
    if (move->tie == OVID_CLUSTER)
        move_cluster(move, value);
    else if (move->tie == OVID_EXCHANGE)
        exchange(move, value);
    else if (move->tie == OVID_TRANSLATION)
        translate(move, value);
    else if (move->tie != OVID_NO_TIE && move->partner < shrinker->draft.count)
        move_partner(move, value, &choices[move->partner]);
    choices[move->index].value = value;
    if (!ovid_offer(shrinker))
        return false;
    move->choice = wanted;
    return true;
}

static struct ovid_value whole(const struct ovid_move *move, ovid_wide number)
{
    return move->choice.kind == OVID_CHOICE_FLOAT ? ovid_float((double)number)
                                                  : ovid_integer(number);
}

bool ovid_try_whole(struct ovid_move *move, ovid_wide number)
{
    return ovid_wide_fits(number) && ovid_try_value(move, whole(move, number));
}

bool ovid_fails_with(const struct ovid_move *move, ovid_wide number)
{
    if (!ovid_wide_fits(number) || !can_take(move, whole(move, number)))
        return false;
    ovid_draft(move->shrinker)[move->index].value = whole(move, number);
    return ovid_probe(move->shrinker);
}
