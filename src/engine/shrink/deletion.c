/* Passes that take elements out of a list, and keep what refers to the list in step. */
#include "engine/shrink/shrinker.h"

#define DELETED UINT32_MAX /* as a depth */

enum { SHORTEST_ZEROED_RUN = 4, FACTORS = 3 };

/* What changes along with the list. */
enum company {
    ALONE,
    WITH_PICKS = 1,   /* shuffles and picks of the list, and loops over it */
    WITH_INDEXES = 2, /* later ints whose bounds are the list's */
    WITH_INTS = 4,    /* all ints from the list on, as any may be an index */
    WITH_LENGTH = 8,  /* the number that gave its length, and other lists as long */
    WITH_COLUMN = 16, /* the same position of each list within it */
    USUAL = WITH_PICKS | WITH_INDEXES,
};

struct cut {
    size_t list;
    int64_t length, from, count;
};

static bool is_list(const struct ovid_choice *choice)
{
    return choice->kind == OVID_CHOICE_LIST || choice->kind == OVID_CHOICE_SERIES;
}

/* The list's length, or 0 if no list is there. */
static int64_t length_at(const struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    return !shrinker->out_of_time && index < best->count && is_list(&best->choices[index])
               ? shrinker->tree[index].children
               : 0;
}

static void delete_children(struct ovid_shrinker *shrinker, size_t index, const struct cut *cut)
{
    size_t end = ovid_child(shrinker, index, cut->from + cut->count);

    for (size_t at = ovid_child(shrinker, index, cut->from); at < end; at++)
        shrinker->draft.choices[at].depth = DELETED;
}

static void renumber(struct ovid_choice *choice, const struct cut *cut)
{
    if (choice->value.type == OVID_INT && choice->value.i >= cut->from + cut->count &&
        choice->value.i <= cut->length)
        choice->value.i -= cut->count;
}

static void follow_picks(struct ovid_shrinker *shrinker, const struct cut *cut)
{
    const struct ovid_record *best = shrinker->best;

    for (size_t at = shrinker->tree[cut->list].end; at < best->count; at++) {
        const struct ovid_choice *choice = &best->choices[at];
        if (choice->kind == OVID_CHOICE_SERIES && shrinker->tree[at].children == cut->length)
            delete_children(shrinker, at, cut);
        else if (choice->kind != OVID_CHOICE_INDEX || !ovid_points_into(choice, cut->length))
            continue;
        else if (ovid_is_pick(shrinker, at) && choice->value.i >= cut->from &&
                 choice->value.i < cut->from + cut->count)
            shrinker->draft.choices[at].depth = DELETED;
        else
            renumber(&shrinker->draft.choices[at], cut);
    }
}

static bool can_give_length(const struct ovid_shrinker *shrinker, size_t index, int64_t less)
{
    const struct ovid_choice *choice = &shrinker->best->choices[index];

    return choice->kind == OVID_CHOICE_INTEGER && choice->value.type == OVID_INT &&
           choice->value.i >= less && choice->value.i - less >= choice->low.i;
}

/* The nearest earlier int outside any list as long, but best of all one that equals the length. */
static size_t find_length(const struct ovid_shrinker *shrinker, const struct cut *cut)
{
    const struct ovid_choice *choices = shrinker->best->choices;
    size_t found = SIZE_MAX;

    for (size_t at = 0; at < cut->list;
         at = length_at(shrinker, at) == cut->length ? shrinker->tree[at].end : at + 1)
        if (can_give_length(shrinker, at, cut->count) &&
            (found == SIZE_MAX || choices[at].value.i == cut->length ||
             choices[found].value.i != cut->length))
            found = at;
    return found;
}

static void follow_length(struct ovid_shrinker *shrinker, const struct cut *cut)
{
    size_t giver = find_length(shrinker, cut);

    for (size_t at = 0; at < shrinker->best->count; at++)
        if (length_at(shrinker, at) == cut->length)
            delete_children(shrinker, at, cut);
    if (giver != SIZE_MAX)
        shrinker->draft.choices[giver].value.i -= cut->count;
}

static bool offer_cut(struct ovid_shrinker *shrinker, const struct cut *cut, unsigned company)
{
    struct ovid_choice *choices = shrinker->draft.choices;
    size_t kept = 0;

    delete_children(shrinker, cut->list, cut);
    if (company & WITH_PICKS)
        follow_picks(shrinker, cut);
    if (company & WITH_LENGTH)
        follow_length(shrinker, cut);
    for (size_t at = cut->list; (company & WITH_COLUMN) && at < shrinker->tree[cut->list].end; at++)
        if (length_at(shrinker, at) >= cut->from + cut->count)
            delete_children(shrinker, at, cut);
    for (size_t at = 0; at < shrinker->draft.count; at++) {
        bool is_index = (company & WITH_INDEXES) && at >= shrinker->tree[cut->list].end &&
                        ovid_points_into(&choices[at], cut->length);
        if (choices[at].kind == OVID_CHOICE_INTEGER &&
            (is_index || ((company & WITH_INTS) && at > cut->list)))
            renumber(&choices[at], cut);
        if (choices[at].depth != DELETED)
            choices[kept++] = choices[at];
    }
    shrinker->draft.count = kept;
    return ovid_offer(shrinker);
}

static void try_cut(struct ovid_shrinker *shrinker, const struct cut *cut, unsigned company)
{
    ovid_draft(shrinker);
    offer_cut(shrinker, cut, company);
}

/* Its length is not a choice of its own. */
static bool is_fixed(const struct ovid_choice *list)
{
    return list->kind == OVID_CHOICE_SERIES || list->low.i == list->high.i;
}

/* The length that the last offer gave the list, or -1 if that is not known. */
static int64_t made_length(const struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *made = shrinker->trial->made;
    int64_t length = 0;

    if (!shrinker->attempted || index >= made->count || !is_list(&made->choices[index]))
        return -1;
    for (size_t at = index + 1, end = ovid_record_end(made, index); at < end;
         at = ovid_record_end(made, at))
        length++;
    return length;
}

/* Cuts `size` elements at every `step`, from the end so that a gain moves nothing still to try. */
static bool delete_runs(struct ovid_shrinker *shrinker, size_t index, int64_t size, int64_t step,
                        unsigned company)
{
    int64_t before = length_at(shrinker, index);

    for (int64_t end = before; end > 0 && end <= length_at(shrinker, index); end -= step) {
        const struct ovid_choice *list = &shrinker->best->choices[index];
        struct cut cut = {index, length_at(shrinker, index), OVID_MAX(end - size, 0),
                          OVID_MIN(size, end)};
        if (shrinker->tree[ovid_child(shrinker, index, cut.from)].repeats &&
            shrinker->tree[ovid_child(shrinker, index, end - 1)].repeats)
            continue;
        if (!is_fixed(list)) {
            if (cut.length - cut.count >= list->low.i)
                try_cut(shrinker, &cut, company);
        } else if (find_length(shrinker, &cut) != SIZE_MAX) {
            try_cut(shrinker, &cut, company | WITH_LENGTH);
            if (made_length(shrinker, index) == cut.length) /* that number does not give it */
                break;
        }
    }
    return length_at(shrinker, index) < before;
}

static void zero_runs(struct ovid_shrinker *shrinker, size_t index, int64_t size)
{
    for (int64_t from = 0; from < length_at(shrinker, index); from += size) {
        size_t end = ovid_child(shrinker, index, OVID_MIN(from + size, length_at(shrinker, index)));
        size_t at = ovid_child(shrinker, index, from);
        while (at < end && !ovid_can_lower(shrinker, at))
            at++;
        if (at == end)
            continue;
        struct ovid_choice *choices = ovid_draft(shrinker);
        for (at = ovid_child(shrinker, index, from); at < end; at++)
            if (ovid_is_numeric(&choices[at]))
                choices[at].value = ovid_choice_origin(&choices[at]);
        ovid_offer(shrinker);
    }
}

/* Runs of elements, halved each turn, as in Zeller and Hildebrandt's delta debugging (2002). What
 * cannot go is zeroed, which also makes many later cuts one and the same draft. */
void ovid_thin_list(struct ovid_shrinker *shrinker, size_t index)
{
    for (int64_t size = length_at(shrinker, index); size > 0;
         size = size > 1 ? (OVID_MIN(size, length_at(shrinker, index)) + 1) / 2 : 0)
        if (!delete_runs(shrinker, index, size, size, USUAL) && size >= SHORTEST_ZEROED_RUN)
            zero_runs(shrinker, index, size);
}

void ovid_delete_elements(struct ovid_shrinker *shrinker, size_t index)
{
    delete_runs(shrinker, index, 1, 1, USUAL);
}

void ovid_delete_with_company(struct ovid_shrinker *shrinker, size_t index)
{
    static const unsigned companies[] = {ALONE, WITH_PICKS, WITH_INTS, USUAL | WITH_LENGTH};

    for (size_t i = 0; i < OVID_COUNT(companies); i++)
        delete_runs(shrinker, index, 1, 1, companies[i]);
}

/* Some elements can only go together, as a pair of brackets or a row with its column. */
void ovid_delete_neighbours(struct ovid_shrinker *shrinker, size_t index)
{
    delete_runs(shrinker, index, 2, 1, USUAL);
    delete_runs(shrinker, index, 1, 1, USUAL | WITH_COLUMN);
}

static bool lower_and_cut(struct ovid_shrinker *shrinker, size_t giver, size_t index)
{
    int64_t length = length_at(shrinker, index);

    ovid_draft(shrinker)[giver].value.i--;
    if (ovid_probe(shrinker))
        return ovid_offer(shrinker);
    int64_t count = length - made_length(shrinker, index);
    for (int64_t from = 0; count > 0 && from + count < length && !shrinker->out_of_time;
         from += count) {
        ovid_draft(shrinker)[giver].value.i--;
        if (offer_cut(shrinker, &(struct cut){index, length, from, count}, USUAL))
            return true;
    }
    return false;
}

/* A length may be computed, as rows times columns is. A probe shows how many elements go when an
 * earlier number goes down by one, and then they can be taken from any place. */
void ovid_lower_length(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    for (size_t at = index, met = 0; at-- > 0 && met < FACTORS && length_at(shrinker, index) > 1 &&
                                     is_fixed(&best->choices[index]);) {
        if (!can_give_length(shrinker, at, 1))
            continue;
        met++;
        while (lower_and_cut(shrinker, at, index) && length_at(shrinker, index) > 1 &&
               can_give_length(shrinker, at, 1))
            continue;
    }
}

/* Picks of a drawn count: that of a sample, or the size of a range that is shuffled. */
void ovid_delete_picks(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    if (best->choices[index].kind != OVID_CHOICE_PICKS)
        return;
    struct cut cut = {index, shrinker->tree[index].children, 0, 1};
    size_t giver = find_length(shrinker, &cut);
    if (giver == SIZE_MAX || best->choices[giver].value.i != cut.length)
        return;
    for (; cut.from < cut.length && !shrinker->out_of_time; cut.from++) {
        struct ovid_choice *choices = ovid_draft(shrinker), *picks = choices + index + 1;
        for (int64_t i = 0; picks->high.i == cut.length - 1 && i < cut.length; i++)
            picks[i].value.i -= picks[i].value.i > best->choices[index + 1 + cut.from].value.i;
        choices[giver].value.i--;
        if (offer_cut(shrinker, &cut, ALONE))
            return;
    }
}
