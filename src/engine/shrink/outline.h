/* outline.h: the tree of a record, laid out so that any step in it takes constant time. */
#ifndef OVID_ENGINE_SHRINK_OUTLINE_H
#define OVID_ENGINE_SHRINK_OUTLINE_H

#include "lang/draws/choices.h"

#define OVID_NO_PARENT SIZE_MAX

struct ovid_twig {
    size_t end, parent;
    int64_t position, children;
    size_t first_child; /* in the outline's `children` */
    struct ovid_value
        origin;   /* a number's simplest value; a pick's is the first index still free */
    bool repeats; /* lies inside a long run of equal elements, whose ends can stand for it */
};

struct ovid_outline {
    struct ovid_twig *twigs; /* one for each choice */
    size_t *children;
    size_t twig_capacity, child_capacity;
};

void ovid_outline_draw(struct ovid_outline *outline, const struct ovid_record *record);
void ovid_outline_free(struct ovid_outline *outline);

static inline bool ovid_is_numeric(const struct ovid_choice *choice)
{
    return choice->kind <= OVID_CHOICE_INDEX;
}

#endif
