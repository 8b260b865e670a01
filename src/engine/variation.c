#include "engine/variation.h"

#include <math.h>

#include "lang/tolerance.h"
#include "value/compare.h"

enum { MOST_CHANGES = 8, STEP_OCTAVES = 10, FINE_OCTAVES = 40, TRIES = 64 };

static bool one_in(struct ovid_random *random, uint64_t count)
{
    return ovid_random_below(random, count) == 0;
}

static bool is_scalar(const struct ovid_choice *choice)
{
    return choice->kind <= OVID_CHOICE_FLOAT;
}

static bool is_free(const struct ovid_choice *choice)
{
    return choice->kind <= OVID_CHOICE_LIST && ovid_order(choice->low, choice->high) == OVID_BELOW;
}

static void move_by(struct ovid_choice *choice, double step)
{
    if (choice->kind == OVID_CHOICE_FLOAT) {
        choice->value.f = fmin(fmax(choice->value.f + step, choice->low.f), choice->high.f);
        return;
    }
    ovid_wide moved =
        ovid_as_wide(choice->value) + (ovid_wide)copysign(fmin(ceil(fabs(step)), 0x1p64), step);
    choice->value = ovid_integer(
        OVID_MIN(OVID_MAX(moved, ovid_as_wide(choice->low)), ovid_as_wide(choice->high)));
}

/* Steps of all sizes, as nothing says how far the violation is. */
static void move(struct ovid_choice *choice, struct ovid_random *random)
{
    double half_range = ovid_as_double(choice->high) / 2 - ovid_as_double(choice->low) / 2;
    double octaves = one_in(random, 4) ? FINE_OCTAVES : STEP_OCTAVES,
           size = fabs(ovid_as_double(choice->value));
    double scale = one_in(random, 4) && size > 0 ? size : half_range;

    if (choice->kind == OVID_CHOICE_INTEGER)
        octaves = fmin(octaves, fmax(log2(scale), 0) + 1);
    move_by(choice,
            (one_in(random, 2) ? scale : -scale) * exp2(-octaves * ovid_random_unit(random)));
}

static size_t child_of(const struct ovid_record *record, size_t parent, uint64_t position)
{
    size_t at = parent + 1;

    while (position--)
        at = ovid_record_end(record, at);
    return at;
}

/* Drops an element, or repeats one at another place. */
static void resize(struct ovid_record *record, size_t list, struct ovid_random *random)
{
    struct ovid_choice *head = &record->choices[list];
    uint64_t length = head->value.u;

    if (!length || ovid_record_end(record, list) == list + 1)
        return;
    size_t from = child_of(record, list, ovid_random_below(random, length)),
           size = ovid_record_end(record, from) - from;
    if (length == head->high.u || (length > head->low.u && one_in(random, 2))) {
        head->value.u--;
        record->count -= size;
        memmove(record->choices + from, record->choices + from + size,
                (record->count - from) * sizeof *head);
        return;
    }
    size_t to = child_of(record, list, ovid_random_below(random, length + 1));
    head->value.u++;
    OVID_RESERVE(record->choices, record->capacity, record->count + size);
    memmove(record->choices + to + size, record->choices + to, (record->count - to) * sizeof *head);
    memmove(record->choices + to, record->choices + from + (from >= to ? size : 0),
            size * sizeof *head);
    record->count += size;
}

/* The index of a choice that could have been another, or the record's count. */
static size_t pick(const struct ovid_record *record, struct ovid_random *random)
{
    for (int tries = 0; record->count && tries < TRIES; tries++) {
        size_t index = ovid_random_below(random, record->count);
        if (is_free(&record->choices[index]))
            return index;
    }
    return record->count;
}

static bool change(struct ovid_record *record, struct ovid_random *random)
{
    size_t index = pick(record, random), other = pick(record, random);

    if (index == record->count)
        return false;
    struct ovid_choice *choice = &record->choices[index];
    if (choice->kind == OVID_CHOICE_LIST)
        resize(record, index, random);
    else if (!is_scalar(choice))
        choice->value =
            ovid_int((int64_t)((choice->value.u + 1 + ovid_random_below(random, choice->high.u)) %
                               (choice->high.u + 1)));
    else if (other != index && other < record->count &&
             record->choices[other].kind == choice->kind && one_in(random, 8))
        choice->value = record->choices[other].value;
    else
        move(choice, random);
    return true;
}

static bool go_on(struct ovid_record *record, const struct ovid_record *before)
{
    for (size_t i = 0; record->count == before->count && i < record->count; i++)
        if (is_scalar(&record->choices[i]) && record->choices[i].kind == before->choices[i].kind)
            move_by(&record->choices[i],
                    2 * ovid_difference(record->choices[i].value, before->choices[i].value));
    return record->count == before->count;
}

bool ovid_vary(const struct ovid_record *parent, const struct ovid_record *before,
               struct ovid_random *random, struct ovid_record *child)
{
    ovid_record_copy(child, parent);
    if (before && go_on(child, before))
        return true;
    bool changed = change(child, random);
    for (int i = 1; i < MOST_CHANGES && one_in(random, 2); i++)
        change(child, random);
    return changed;
}
