#include "engine/shrink/outline.h"

#include <stdlib.h>

#include "engine/shrink/order.h"

enum { LONG_RUN = 16 };

static void link_twigs(struct ovid_twig *twigs, const struct ovid_record *record)
{
    size_t open = OVID_NO_PARENT;

    for (size_t at = 0; at < record->count; open = at++) {
        const struct ovid_choice *choice = &record->choices[at];
        for (; open != OVID_NO_PARENT && record->choices[open].depth >= choice->depth;
             open = twigs[open].parent)
            twigs[open].end = at;
        twigs[at] = (struct ovid_twig){
            .end = record->count,
            .parent = open,
            .position = open == OVID_NO_PARENT ? 0 : twigs[open].children++,
            .origin = ovid_is_numeric(choice) ? ovid_choice_origin(choice) : ovid_none()};
    }
}

static void find_pick_origins(struct ovid_twig *twigs, const struct ovid_choice *choices,
                              size_t index)
{
    size_t count = (size_t)twigs[index].children, first_free = 0;
    bool *taken = ovid_alloc(count + 1);

    for (size_t at = index + 1; at <= index + count; at++) {
        while (taken[first_free])
            first_free++;
        twigs[at].origin = ovid_int((int64_t)first_free);
        if (choices[at].value.u < count)
            taken[choices[at].value.u] = true;
    }
    free(taken);
}

static void find_repeats(struct ovid_twig *twigs, const struct ovid_choice *choices, size_t index)
{
    for (size_t at = index + 1, run = 0; at < twigs[index].end; at = twigs[at].end) {
        size_t next = twigs[at].end;
        bool same = next < twigs[index].end && twigs[next].end - next == next - at &&
                    ovid_compare_choices(choices + at, choices + next, next - at) == 0;
        run = same ? run + 1 : 0;
        twigs[at].repeats = run > LONG_RUN;
    }
}

void ovid_outline_draw(struct ovid_outline *outline, const struct ovid_record *record)
{
    OVID_RESERVE(outline->twigs, outline->twig_capacity, record->count);
    OVID_RESERVE(outline->children, outline->child_capacity, record->count);
    struct ovid_twig *twigs = outline->twigs;

    link_twigs(twigs, record);
    for (size_t at = 0, listed = 0; at < record->count; listed += twigs[at++].children) {
        twigs[at].first_child = listed;
        if (twigs[at].parent != OVID_NO_PARENT) {
            const struct ovid_twig *parent = &twigs[twigs[at].parent];
            outline->children[parent->first_child + twigs[at].position] = at;
            twigs[at].repeats |= parent->repeats;
        }
        if (record->choices[at].kind == OVID_CHOICE_PICKS)
            find_pick_origins(twigs, record->choices, at);
        else if (twigs[at].children > LONG_RUN)
            find_repeats(twigs, record->choices, at);
    }
}

void ovid_outline_free(struct ovid_outline *outline)
{
    free(outline->twigs);
    free(outline->children);
}
