/* Passes that bring numbers nearer zero, alone or together with those that they are tied to. */
#include <math.h>

#include "engine/shrink/move.h"
#include "value/compare.h"

enum { PARTNERS = 3, FEWEST_LEVELLED = 3, EXCHANGED = 8 };

static void lower(struct ovid_move move)
{
    if (ovid_try_value(&move, move.origin))
        return;
    if (move.choice.kind == OVID_CHOICE_FLOAT)
        ovid_lower_float(&move);
    else
        ovid_lower_whole(&move);
}

/* A pick can only trade places with another. */
static struct ovid_move alone(struct ovid_shrinker *shrinker, size_t index)
{
    return ovid_move_at(shrinker, index,
                        ovid_is_pick(shrinker, index) ? OVID_EXCHANGE : OVID_NO_TIE);
}

void ovid_lower_number(struct ovid_shrinker *shrinker, size_t index)
{
    if (ovid_can_lower(shrinker, index))
        lower(alone(shrinker, index));
}

static bool can_lead(const struct ovid_shrinker *shrinker, size_t index)
{
    return index < shrinker->best->count && !shrinker->out_of_time &&
           ovid_can_lower(shrinker, index) && !ovid_is_pick(shrinker, index);
}

void ovid_zero_number(struct ovid_shrinker *shrinker, size_t index)
{
    if (!can_lead(shrinker, index))
        return;
    struct ovid_move move = alone(shrinker, index);
    ovid_try_value(&move, move.origin);
}

/* Whether another number is related to this one, and none of those comes before it. */
static bool leads(const struct ovid_shrinker *shrinker, size_t index,
                  bool (*related)(const struct ovid_choice *, const struct ovid_choice *))
{
    const struct ovid_record *best = shrinker->best;

    for (size_t at = 0; at < best->count; at++)
        if (at != index && !ovid_is_pick(shrinker, at) &&
            related(&best->choices[index], &best->choices[at]))
            return at > index;
    return false;
}

void ovid_translate_numbers(struct ovid_shrinker *shrinker, size_t index)
{
    if (can_lead(shrinker, index) && leads(shrinker, index, ovid_same_range))
        lower(ovid_move_at(shrinker, index, OVID_TRANSLATION));
}

void ovid_lower_cluster(struct ovid_shrinker *shrinker, size_t index)
{
    if (can_lead(shrinker, index) && leads(shrinker, index, ovid_in_cluster))
        lower(ovid_move_at(shrinker, index, OVID_CLUSTER));
}

static bool is_peer(const struct ovid_shrinker *shrinker, size_t index, size_t other)
{
    const struct ovid_choice *choices = shrinker->best->choices;

    return ovid_same_range(&choices[index], &choices[other]) && !ovid_is_pick(shrinker, other);
}

/* Where many numbers must each pass one threshold, the least of them will do for all. */
void ovid_level_numbers(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;
    size_t least = index, peers = 0;

    if (!can_lead(shrinker, index))
        return;
    for (size_t at = 0; at < best->count; at++) {
        if (!is_peer(shrinker, index, at) || !ovid_can_lower(shrinker, at))
            continue;
        if (at < index)
            return;
        peers++;
        if (ovid_compare_choices(&best->choices[at], &best->choices[least], 1) < 0)
            least = at;
    }
    if (peers < FEWEST_LEVELLED)
        return;
    struct ovid_choice *choices = ovid_draft(shrinker);
    for (size_t at = index; at < best->count; at++)
        if (is_peer(shrinker, index, at) && ovid_can_lower(shrinker, at))
            choices[at].value = best->choices[least].value;
    ovid_offer(shrinker);
}

/* Gives as much as fits to the last peer that has room. */
static bool pour(struct ovid_shrinker *shrinker, size_t index)
{
    struct ovid_move move = ovid_move_at(shrinker, index, OVID_SUM);
    double amount = ovid_as_double(move.choice.value) - ovid_as_double(move.origin);
    struct ovid_value brim = amount > 0 ? move.choice.high : move.choice.low;

    for (move.partner = shrinker->best->count - 1; move.partner > index; move.partner--) {
        struct ovid_value held = shrinker->best->choices[move.partner].value;
        if (!is_peer(shrinker, index, move.partner) || !ovid_can_lower(shrinker, move.partner) ||
            ovid_equal(held, brim))
            continue;
        if (fabs(ovid_as_double(brim) - ovid_as_double(held)) >= fabs(amount))
            return ovid_try_value(&move, move.origin);
        return held.type == OVID_FLOAT
                   ? ovid_try_value(&move, ovid_float(move.choice.value.f - (brim.f - held.f)))
                   : ovid_try_whole(&move, ovid_as_wide(move.choice.value) -
                                               (ovid_as_wide(brim) - ovid_as_wide(held)));
    }
    return false;
}

/* Where only a total matters, this empties all the elements that it can in linear time. */
void ovid_pour_number(struct ovid_shrinker *shrinker, size_t index)
{
    while (can_lead(shrinker, index) && shrinker->best->choices[index].kind != OVID_CHOICE_INDEX &&
           pour(shrinker, index))
        continue;
}

/* With the next number of its kind, and the next few of its range. */
void ovid_lower_pairs(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;
    enum ovid_choice_kind kind = best->choices[index].kind;

    for (size_t at = index + 1, met = 0; kind != OVID_CHOICE_INDEX && met < PARTNERS &&
                                         at < best->count && can_lead(shrinker, index);
         at++) {
        if (met ? !is_peer(shrinker, index, at) : best->choices[at].kind != kind)
            continue;
        met++;
        for (enum ovid_tie tie = OVID_DIFFERENCE; tie <= OVID_RATIO && can_lead(shrinker, index);
             tie++) {
            struct ovid_move move = ovid_move_at(shrinker, index, tie);
            move.partner = at;
            lower(move);
        }
    }
}

/* Letters and the nodes of a graph are mere names: "bba" fails as "aab" does. */
void ovid_exchange_values(struct ovid_shrinker *shrinker, size_t index)
{
    if (!can_lead(shrinker, index) || shrinker->best->choices[index].kind == OVID_CHOICE_FLOAT)
        return;
    struct ovid_move move = ovid_move_at(shrinker, index, OVID_EXCHANGE);
    ovid_wide origin = ovid_as_wide(move.origin);

    if (move.choice.kind != OVID_CHOICE_INDEX && move.choice.value.u - move.origin.u > EXCHANGED)
        return;
    for (int step = 0; step < EXCHANGED && !ovid_try_whole(&move, origin + step); step++)
        continue;
}

void ovid_scan_number_range(struct ovid_shrinker *shrinker, size_t index)
{
    if (!ovid_can_lower(shrinker, index))
        return;
    struct ovid_move move = alone(shrinker, index);
    if (move.choice.kind == OVID_CHOICE_FLOAT)
        ovid_scan_float(&move);
    else
        ovid_scan_whole(&move);
}
