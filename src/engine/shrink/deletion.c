/* Passes that take elements out of a list, and keep what refers to the list in step. */
#include "engine/shrink/shrinker.h"

#define DELETED UINT32_MAX /* as a depth */

enum company {
    ALONE,
    WITH_PICKS = 1,   /* shuffles and picks of the list, and loops over it */
    WITH_LENGTH = 2,  /* the number that gave its length, and other lists as long */
    WITH_INDEXES = 4, /* ints that may point into it */
};

struct cut {
    size_t list;
    int64_t length, from, count;
};

static int64_t count_children(const struct ovid_record *record, size_t index)
{
    int64_t count = 0;

    for (size_t at = index + 1, end = ovid_record_end(record, index); at < end; at++)
        count += record->choices[at].depth == record->choices[index].depth + 1;
    return count;
}

static void delete_children(struct ovid_shrinker *shrinker, size_t index, const struct cut *cut)
{
    const struct ovid_record *best = shrinker->best;
    int64_t child = -1;

    for (size_t at = index + 1, end = ovid_record_end(best, index); at < end; at++) {
        child += best->choices[at].depth == best->choices[index].depth + 1;
        if (child >= cut->from && child < cut->from + cut->count)
            shrinker->draft.choices[at].depth = DELETED;
    }
}

static void renumber(struct ovid_choice *choice, const struct cut *cut)
{
    if (choice->value.type == OVID_INT && choice->value.i >= cut->from + cut->count &&
        choice->value.i <= cut->length)
        choice->value.i -= cut->count;
}

static bool points_into(const struct ovid_choice *choice, const struct cut *cut)
{
    return choice->low.i == 0 &&
           (choice->high.i == cut->length - 1 ||
            (choice->kind == OVID_CHOICE_INTEGER && choice->high.i == cut->length));
}

static void follow_picks(struct ovid_shrinker *shrinker, const struct cut *cut)
{
    const struct ovid_record *best = shrinker->best;
    size_t picks_end = 0;

    for (size_t at = ovid_record_end(best, cut->list); at < best->count; at++) {
        const struct ovid_choice *choice = &best->choices[at];
        if (choice->kind == OVID_CHOICE_PICKS)
            picks_end = ovid_record_end(best, at);
        else if (choice->kind == OVID_CHOICE_SERIES && count_children(best, at) == cut->length)
            delete_children(shrinker, at, cut);
        else if (choice->kind == OVID_CHOICE_FLOAT || !ovid_is_numeric(choice) ||
                 !points_into(choice, cut))
            continue;
        else if (at < picks_end && choice->value.i >= cut->from &&
                 choice->value.i < cut->from + cut->count)
            shrinker->draft.choices[at].depth = DELETED;
        else
            renumber(&shrinker->draft.choices[at], cut);
    }
}

static void follow_length(struct ovid_shrinker *shrinker, const struct cut *cut)
{
    const struct ovid_record *best = shrinker->best;
    size_t giver = SIZE_MAX, outside = 0;

    for (size_t at = 0; at < best->count; at++) {
        const struct ovid_choice *choice = &best->choices[at];
        bool is_list = choice->kind == OVID_CHOICE_LIST || choice->kind == OVID_CHOICE_SERIES;
        if (is_list && count_children(best, at) == cut->length) {
            delete_children(shrinker, at, cut);
            outside = OVID_MAX(outside, at < cut->list ? ovid_record_end(best, at) : 0);
        }
        /* The nearest earlier int, but best of all one that equals the length. */
        if (at >= outside && at < cut->list && choice->kind == OVID_CHOICE_INTEGER &&
            choice->value.type == OVID_INT && choice->value.i >= cut->count &&
            (giver == SIZE_MAX || choice->value.i == cut->length ||
             best->choices[giver].value.i != cut->length))
            giver = at;
    }
    if (giver != SIZE_MAX)
        shrinker->draft.choices[giver].value.i -= cut->count;
}

static bool try_cut(struct ovid_shrinker *shrinker, const struct cut *cut, unsigned company)
{
    struct ovid_choice *choices = ovid_draft(shrinker);
    size_t kept = 0;

    delete_children(shrinker, cut->list, cut);
    if (company & WITH_PICKS)
        follow_picks(shrinker, cut);
    if (company & WITH_LENGTH)
        follow_length(shrinker, cut);
    for (size_t at = 0; at < shrinker->draft.count; at++) {
        if ((company & WITH_INDEXES) && at > cut->list && choices[at].kind == OVID_CHOICE_INTEGER)
            renumber(&choices[at], cut);
        if (choices[at].depth != DELETED)
            choices[kept++] = choices[at];
    }
    shrinker->draft.count = kept;
    return ovid_offer(shrinker);
}

/* The list's length, or 0 if no list is there. */
static int64_t length_at(const struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    if (shrinker->out_of_time || index >= best->count ||
        (best->choices[index].kind != OVID_CHOICE_LIST &&
         best->choices[index].kind != OVID_CHOICE_SERIES))
        return 0;
    return count_children(best, index);
}

static bool can_shorten(const struct ovid_shrinker *shrinker, const struct cut *cut)
{
    const struct ovid_choice *list = &shrinker->best->choices[cut->list];

    return list->kind == OVID_CHOICE_LIST && cut->length - cut->count >= list->low.i;
}

static bool is_fixed(const struct ovid_shrinker *shrinker, const struct cut *cut)
{
    const struct ovid_choice *list = &shrinker->best->choices[cut->list];

    return list->kind == OVID_CHOICE_SERIES || list->low.i == list->high.i;
}

void ovid_delete_elements(struct ovid_shrinker *shrinker, size_t index)
{
    for (int64_t size = length_at(shrinker, index); size > 0;
         size = size > 1 ? (size + 1) / 2 : 0) {
        /* From the end, so that a gain does not move what is still to be tried. */
        for (int64_t end = length_at(shrinker, index); end > 0; end -= size) {
            struct cut cut = {index, length_at(shrinker, index), OVID_MAX(end - size, 0),
                              OVID_MIN(size, end)};
            if (end > cut.length)
                break;
            if (can_shorten(shrinker, &cut))
                try_cut(shrinker, &cut, WITH_PICKS);
            else if (is_fixed(shrinker, &cut))
                try_cut(shrinker, &cut, WITH_PICKS | WITH_LENGTH);
        }
    }
}

void ovid_delete_with_indexes(struct ovid_shrinker *shrinker, size_t index)
{
    static const unsigned companies[] = {ALONE, WITH_INDEXES, WITH_PICKS | WITH_LENGTH};

    for (int64_t from = length_at(shrinker, index); from-- > 0;) {
        struct cut cut = {index, length_at(shrinker, index), from, 1};
        for (size_t i = 0; from < cut.length && i < OVID_COUNT(companies); i++)
            if ((can_shorten(shrinker, &cut) || (companies[i] & WITH_LENGTH)) &&
                try_cut(shrinker, &cut, companies[i]))
                break;
    }
}
